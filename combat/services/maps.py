"""Drawing the map and moving figures on it."""

from collections.abc import Collection
from decimal import Decimal

from campaign.terms import RefusedError, plain
from combat.rules import hexes
from combat.rules.hexes import Hex, Terrain
from combat.rules.terms import Movement
from combat.scene.fighter import Fighter
from combat.scene.ground import Ground
from combat.services.fight import Fight, words

_COMPASS = ("north", "north-east", "south-east", "south", "south-west", "north-west")


def _count(number: int) -> str:
    return f"{number} hex{'' if number == 1 else 'es'}"


def lay_out(fight: Fight, columns: int, rows: int, hex_m: Decimal) -> None:
    """Terrain beyond a shrunken edge is kept for when the map grows again; figures there leave the map."""
    fight.set(fight.encounter, columns=columns, rows=rows, hex_m=hex_m)
    ground = Ground(fight.scene)
    outside = [fighter for place, fighter in ground.figures.items() if not ground.inside(place)]
    for fighter in outside:
        fight.set(fighter.row, hex=None)
    aftermath = [words(fighter, " is now off the map.") for fighter in outside]
    fight.say(f"The map is {columns} × {rows} hexes of {plain(hex_m)} m.", secret=True, aftermath=aftermath)


def put_away(fight: Fight) -> None:
    fight.set(fight.encounter, columns=0)
    fight.say("The map is put away.", secret=True)


def paint(fight: Fight, places: Collection[Hex], terrain: Terrain | None) -> None:
    """Hexes that hold a figure are left as they are."""
    ground, before = Ground(fight.scene), len(fight.effects)
    for place in places:
        if ground.inside(place) and not (terrain and place in ground.figures):
            fight.set(fight.encounter, **{f"terrain.{place.name}": terrain and terrain.value})
    if painted := len(fight.effects) - before:
        fight.say(f"{_count(painted)} {f'painted as {terrain.label}' if terrain else 'cleared'}.", secret=True)


def swing_door(fight: Fight, place: Hex) -> None:
    terrain = fight.encounter.terrain.get(place.name)
    if terrain not in (Terrain.DOOR, Terrain.OPEN_DOOR):
        raise RefusedError("there is no door there")
    if blocker := Ground(fight.scene).figures.get(place):
        raise RefusedError(f"{blocker.label} is in the doorway")
    opens = terrain == Terrain.DOOR
    fight.set(fight.encounter, **{f"terrain.{place.name}": (Terrain.OPEN_DOOR if opens else Terrain.DOOR).value})
    fight.say("A door opens." if opens else "A door closes.")


def place_figure(fight: Fight, fighter: Fighter, place: Hex | None) -> None:
    start = fighter.hex
    if place == start:
        return
    if place and (obstacle := Ground(fight.scene).obstacle(place)):
        what = obstacle.label if isinstance(obstacle, Fighter) else obstacle
        raise RefusedError(f"{fighter.label} cannot go there: {what} is in the way")
    fight.set(fighter.row, hex=place and list(place))
    if not (start and place):
        fight.say(fighter, " is placed on the map." if place else " is taken off the map.", secret=True)
        return
    if fight.encounter.running and fighter.row.movement == Movement.STATIONARY and not fighter.inanimate:
        fight.set(fighter.row, movement=Movement.WALKING)
    spoiled = ", which spoils the aim" if fight.spoil_aim(fighter) else ""
    steps = hexes.distance(start, place)
    fight.say(fighter, f" moves {_count(steps)} ({plain(steps * fight.encounter.hex_m)} m){spoiled}.", secret=True)


def turn_figure(fight: Fight, fighter: Fighter, facing: int) -> None:
    fight.set(fighter.row, facing=facing)
    fight.say(fighter, f" faces {_COMPASS[facing]}.", secret=True)
