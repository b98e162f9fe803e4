"""Opening and closing doors, by a figure or by the GM's hand."""

from campaign.terms import RefusedError
from combat.engine.actions.move import FreeAct
from combat.engine.board import fog, room
from combat.engine.board.ground import Ground
from combat.engine.state.drawing import LineKind
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.engine.state.wording import Words, words
from combat.geometry import hexes, hexsets
from combat.geometry.hexes import Hex, Terrain
from combat.geometry.hexsets import HexSet
from combat.geometry.plane import Segment, centre
from combat.rules.dice import Dice


def holds_parted(fight: Fight) -> list[Words]:
    """Tells of each hold that a door has just closed on. Upkeep ends it."""
    pairs = ((figure.holder, figure) for figure in fight.present if figure.held_by)
    parted = [(holder, held) for holder, held in pairs if holder and not Ground(fight).within_reach(holder, held)]
    return [words(holder, " loses hold of ", held, ".") for holder, held in parted]


def _swing(fight: Fight, field: str, value: str | bool, opens: bool, beside: HexSet) -> None:
    """The players hear of it only if they see the door, before or after."""
    lit = fog.view(fight).lit
    fight.write(fight.encounter, {field: value})
    seen = not fog.is_on(fight) or beside & (lit | fog.view(fight).lit)
    fight.say("A door opens." if opens else "A door closes.", secret=not seen, aftermath=holds_parted(fight))


def _astride(fight: Fight, door: int) -> Figure | None:
    """A large figure who has a part on each side of a thin door."""
    line, hex_m = fight.site.doors[door].ends, fight.encounter.hex_m
    for figure, places in fight.filled.items():
        steps = (Segment(*centre(one, hex_m), *centre(other, hex_m)) for one, other in room.next_to_each_other(places))
        if not figure.reserve and any(map(line.crosses, steps)):
            return figure
    return None


def swing_thin_door(fight: Fight, door: int) -> None:
    found = fight.site.doors.get(door)
    if found is None:
        raise RefusedError("there is no door there")
    if found.open and (blocker := _astride(fight, door)):
        raise RefusedError(f"{blocker.label} is in the doorway")
    opens = not found.open
    _swing(fight, f"doors.{door}", opens, opens, fight.site.beside(found))


def swing_door(fight: Fight, place: Hex) -> None:
    """The door that is painted on a hex, or else a thin one beside it."""
    terrain = fight.site.painted(place)
    if terrain not in (Terrain.DOOR, Terrain.OPEN_DOOR):
        thin = fight.site.door_beside(place)
        if thin is None:
            raise RefusedError("there is no door there")
        swing_thin_door(fight, thin.id)
        return
    if blocker := Ground(fight).figures.get(place):
        raise RefusedError(f"{blocker.label} is in the doorway")
    opens = terrain == Terrain.DOOR
    swung = Terrain.OPEN_DOOR if opens else Terrain.DOOR
    _swing(fight, f"terrain.{place.name}", swung, opens, hexsets.of([place]))


class WorkDoor(FreeAct):
    """Opening or closing a door beside the actor."""

    kind = "door"
    needs_hands = True

    # A thin door's id, or the hex of a painted one.
    door: int | Hex
    open: bool = True

    def _is_open(self, fight: Fight) -> bool:
        if isinstance(self.door, Hex):
            if (painted := fight.site.painted(self.door)) in (Terrain.DOOR, Terrain.OPEN_DOOR):
                return painted == Terrain.OPEN_DOOR
        elif self.door in fight.site.doors:
            return fight.site.doors[self.door].open
        raise RefusedError("there is no door there")

    def _is_beside(self, fight: Fight, place: Hex) -> bool:
        if isinstance(self.door, Hex):
            return hexes.distance(place, self.door) == 1 and not Ground(fight).barrier(place, self.door)
        return hexsets.has(fight.site.beside(fight.site.doors[self.door]), place)

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        if self._is_open(fight) == self.open:
            raise RefusedError(f"that door is already {'open' if self.open else 'closed'}")

    def objections(self, fight: Fight) -> list[Objection]:
        figure, objections = fight.figure(self.actor), super().objections(fight)
        if not any(self._is_beside(fight, place) for place in fight.hexes_of(figure)):
            objections.append(Objection("reach", f"{figure.label} is not beside that door."))
        if not figure.sheet.anatomy.has_hands:
            objections.append(Objection("reach", f"{figure.label} has no hands to work a door with."))
        return objections

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        blocker = fight.placed.get(self.door) if isinstance(self.door, Hex) else _astride(fight, self.door)
        if blocker and blocker.hidden and not self.open:
            raise RefusedError("something keeps that door from closing")
        if isinstance(self.door, Hex):
            swing_door(fight, self.door)
        elif fight.site.doors[self.door].kind != LineKind.DOOR:
            self.say(fight, self.actor, " tries a door, and finds it locked.")
            return
        else:
            swing_thin_door(fight, self.door)
        self.say(fight, self.actor, " opens a door." if self.open else " closes a door.", aftermath=holds_parted(fight))

    def request_words(self, fight: Fight) -> str:
        return "open a door" if self.open else "close a door"
