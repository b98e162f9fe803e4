"""How well lit a hex or a figure is, to one pair of eyes."""

from campaign.terms import Light
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry.hexes import Hex

_AMBIENT = {"day": Light.BRIGHT, "dusk": Light.DIM, "night": Light.DARK}
_BY_NIGHT_SIGHT = {Light.BRIGHT: Light.BRIGHT, Light.DIM: Light.BRIGHT, Light.DARK: Light.DIM}


def has_night_sight(figure: Figure) -> bool:
    weapon = figure.in_hand
    return figure.sheet.sees_at_night or (weapon is not None and weapon.item.remote_sight)


def on(fight: Fight, viewer: Figure, figure: Figure | None, place: Hex | None) -> Light:
    """The light on a figure in that place, or on the hex itself, as the viewer has it."""
    light = _AMBIENT[fight.encounter.time_of_day]
    return _BY_NIGHT_SIGHT[light] if has_night_sight(viewer) else light
