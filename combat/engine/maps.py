"""Drawing the map."""

from collections.abc import Collection, Sequence
from decimal import Decimal

from campaign.terms import RefusedError, plain
from combat.engine import consequences
from combat.engine.fight import Fight, words
from combat.engine.figure import Figure
from combat.engine.ground import Ground
from combat.models import Entry, Words
from combat.rules.hexes import Hex, Terrain
from combat.rules.terms import counted

_COMPASS = ("north", "north-east", "south-east", "south", "south-west", "north-west")


def say_edited(fight: Fight, what: str, aftermath: Sequence[Words] = ()) -> None:
    """An edit of the map stays out of the log, unless it did something to a figure that the GM must be told."""
    kind = Entry.Kind.CHANGE if aftermath else Entry.Kind.MAP
    fight.say(what, kind=kind, secret=True, aftermath=aftermath)


def lay_out(fight: Fight, columns: int, rows: int, hex_m: Decimal) -> None:
    """Terrain beyond a shrunken edge is kept for when the map grows again; figures there leave the map."""
    fight.set(fight.encounter, columns=columns, rows=rows, hex_m=hex_m)
    ground = Ground(fight)
    outside = [figure for place, figure in ground.figures.items() if not ground.inside(place)]
    for figure in outside:
        fight.set(figure.row, hex=None)
    aftermath = [words(figure, " is now off the map.") for figure in outside]
    say_edited(fight, f"The map is {columns} × {rows} hexes of {plain(hex_m)} m.", aftermath)


def put_away(fight: Fight) -> None:
    fight.set(fight.encounter, columns=0)
    say_edited(fight, "The map is put away.")


def paint(fight: Fight, places: Collection[Hex], terrain: Terrain | None) -> None:
    """A hex that holds a figure is left as it is, unless he is hidden: the gap would show where he stands."""
    ground, before = Ground(fight), len(fight.effects)
    seen = {place for place, figure in ground.figures.items() if not figure.row.hidden} if terrain else set()
    paintable = [place for place in places if ground.inside(place) and place not in seen]
    fight.set(fight.encounter, **{f"terrain.{place.name}": terrain.value if terrain else None for place in paintable})
    painted = len(fight.effects) - before
    if painted:
        buried = [(place, figure) for place, figure in ground.figures.items() if ground.blocks(place)]
        aftermath = [consequences.step_aside(fight, figure, place) for place, figure in buried]
        done = f"painted as {terrain.label}" if terrain else "cleared"
        say_edited(fight, f"{counted(painted, 'hex', 'hexes')} {done}.", aftermath)


def swing_door(fight: Fight, place: Hex) -> None:
    terrain = fight.encounter.terrain.get(place.name)
    if terrain not in (Terrain.DOOR, Terrain.OPEN_DOOR):
        raise RefusedError("there is no door there")
    if blocker := Ground(fight).figures.get(place):
        raise RefusedError(f"{blocker.label} is in the doorway")
    opens = terrain == Terrain.DOOR
    fight.set(fight.encounter, **{f"terrain.{place.name}": (Terrain.OPEN_DOOR if opens else Terrain.DOOR).value})
    fight.say("A door opens." if opens else "A door closes.")


def turn_figure(fight: Fight, figure: Figure, facing: int) -> None:
    fight.set(figure.row, facing=facing)
    fight.say(figure, f" faces {_COMPASS[facing]}.", secret=True)
