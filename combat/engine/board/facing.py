"""Which way figures face when movement follows the map."""

from functools import partial

from combat.engine.board import fog
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import hexes
from combat.geometry.hexes import Hex

# A change of any of these may change who is somebody's nearest enemy. Wounds come and go by "removed".
_BEARING_ON_IT = {
    *("hex", "hidden", "side", "left", "removed", "conditions", "turned"),
    *("columns", "movement_follows_map", "fog", "sight_m", "revealed", "doors", "terrain"),
}


def concealed(fight: Fight) -> set[int]:
    """Those whom the players do not see. A token that faced one of them would give him away."""
    return {figure.number for figure in fight.present if figure.unseen} | fog.out_of_sight(fight)


def has_enemy_to_face(fight: Fight, figure: Figure) -> bool:
    return bool(_enemies(fight, figure, concealed(fight)))


def _enemies(fight: Fight, figure: Figure, unseen: set[int]) -> list[Hex]:
    seen = (other for other in fight.present if other.number not in unseen)
    return [other.hex for other in seen if other.hex and other.threatens(figure)]


def _toward(fight: Fight, figure: Figure, start: Hex, end: Hex) -> None:
    if start != end:
        fight.set(figure, facing=hexes.direction(start, end))


def turn_toward(fight: Fight, figure: Figure, other: Figure) -> None:
    if other.hex:
        turn_to_hex(fight, figure, other.hex)


def turn_to_hex(fight: Fight, figure: Figure, end: Hex) -> None:
    start = figure.hex
    if start and start != end:
        fight.set(figure, turned=True)
        if figure.facing not in hexes.directions(start, end):
            _toward(fight, figure, start, end)


def face_enemies(fight: Fight) -> None:
    """Those whom nobody has turned face their nearest enemy."""
    if not (fight.encounter.movement_follows_map and fight.encounter.columns):
        return
    if not any(effect.field.partition(".")[0] in _BEARING_ON_IT for effect in fight.effects):
        return
    on_foot = (figure for figure in fight.present if not (figure.inanimate or figure.vehicle))
    unturned = [figure for figure in on_foot if figure.able and not figure.turned]
    unseen = concealed(fight) if unturned else set()
    enemies_of: dict[str, list[Hex]] = {}
    for figure in unturned:
        side, start = figure.side, figure.hex
        if side not in enemies_of:
            enemies_of[side] = _enemies(fight, figure, unseen)
        if start and enemies_of[side]:
            _toward(fight, figure, start, min(enemies_of[side], key=partial(hexes.distance, start)))
