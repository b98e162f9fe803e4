"""Getting on and off a vehicle: as an action, or by the GM's hand."""

from campaign.terms import RefusedError
from combat.engine.actions import consequences
from combat.engine.actions.intent import Act, Intent, Offer
from combat.engine.actions.place import require_not_fled
from combat.engine.board import room, zones
from combat.engine.board.ground import Ground
from combat.engine.state.activity import Stride
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.engine.upkeep import settling
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice


def _require_seat(rider: Figure, vehicle: Figure) -> None:
    if not vehicle.inanimate:
        raise RefusedError(f"{vehicle.label} is not a vehicle")
    if rider.inanimate:
        raise RefusedError(f"{rider.label} is an object, and cannot ride")
    require_not_fled(rider)
    if vehicle.reserve and not rider.reserve:
        raise RefusedError(f"{vehicle.label} is in reserve, and {rider.label} is not")
    if rider.vehicle == vehicle.number:
        raise RefusedError(f"{rider.label} is already in {vehicle.label}")


def seat(fight: Fight, rider: Figure, vehicle: Figure) -> None:
    if rider.vehicle:
        settling.set_on_foot(fight, rider)
    fight.set(rider, vehicle=vehicle.number, stride=Stride(), cover=None if rider.hex else rider.cover)


def _require_ground(fight: Fight, rider: Figure, place: Hex | None) -> None:
    if rider.riding_in is None:
        raise RefusedError(f"{rider.label} is not riding in anything")
    if place and isinstance(obstacle := Ground(fight).obstacle(place), str):
        raise RefusedError(f"{rider.label} cannot get off there: {obstacle} is in the way")


def _set_down(fight: Fight, rider: Figure, place: Hex | None) -> Figure:
    """On `place` or the nearest free hex. Returns the vehicle."""
    vehicle = rider.riding_in
    assert vehicle is not None
    if near := place or rider.hex:
        # Stepping around a hidden figure would show the players where it is.
        lurkers = [other for other in fight.present if other.hidden and other is not vehicle and not rider.unseen]
        if free := room.nearest_free(fight, rider, near, giving_way=lurkers):
            consequences.push_into(fight, rider, free)
        else:
            fight.set(rider, hex=None)
    settling.set_on_foot(fight, rider)
    return vehicle


class GetOn(Act):
    kind = "get_on"

    vehicle: int

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        """Off the map every vehicle is within reach, so the offer would stand under every attack."""
        if figure.vehicle:
            return []
        ground, offers = Ground(fight), []
        on_the_map = fight.encounter.columns and figure.hex
        for other in fight.present:
            is_open = other.is_vehicle and not (other.wrecked or other.reserve)
            if is_open and ground.within_reach(figure, other) and (other.hex or not on_the_map):
                getting_on, is_beside = cls(actor=figure.number, vehicle=other.number), ground.ends(figure, other)
                offers.append(Offer(other.label, getting_on, "Get on", timely=is_beside is not None))
        return offers

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        actor = fight.figure(self.actor)
        _require_seat(actor, fight.figure(self.vehicle))
        self.require_free_to_move(fight)
        self.require_whole_action(fight)

    def objections(self, fight: Fight) -> list[Objection]:
        actor, vehicle = fight.figure(self.actor), fight.figure(self.vehicle)
        if actor.down:
            return [Objection("down", f"{actor.label} is knocked down, and must get up first.")]
        if not Ground(fight).within_reach(actor, vehicle):
            return [Objection("reach", f"{actor.label} is not beside {vehicle.label}.")]
        return []

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        actor, vehicle = fight.figure(self.actor), fight.figure(self.vehicle)
        self.spend(fight)
        seat(fight, actor, vehicle)
        self.say(fight, actor, " gets on ", vehicle, ".")


class GetOff(Act):
    kind = "get_off"

    place: Hex | None = None

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        return [Offer("Get off", cls(actor=figure.number))] if figure.vehicle else []

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        _require_ground(fight, fight.figure(self.actor), self.place)
        self.require_free_to_move(fight)
        self.require_whole_action(fight)

    def objections(self, fight: Fight) -> list[Objection]:
        rider = fight.figure(self.actor)
        aboard = fight.hexes_of(rider)
        beside = {near for place in aboard for near in (place, *fight.site.layout.neighbours(place))}
        if aboard and self.place and beside.isdisjoint(room.hexes_at(fight, rider, self.place)):
            return [Objection("reach", "That hex is not beside the vehicle.")]
        return []

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        actor = fight.figure(self.actor)
        self.spend(fight)
        self.say(fight, actor, " gets off ", _set_down(fight, actor, self.place), ".")


class Seat(Intent):
    """The GM puts a figure aboard, or with no vehicle sets it down. It takes no action, and works before Start."""

    kind = "seat"

    actor: int
    vehicle: int = 0
    place: Hex | None = None
    # As for `Place`.
    spared: bool = False

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        if self.vehicle:
            _require_seat(fight.figure(self.actor), fight.figure(self.vehicle))
        else:
            _require_ground(fight, fight.figure(self.actor), self.place)

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        actor = fight.figure(self.actor)
        if self.spared:
            zones.moved(fight, actor, spared=True)
        if self.vehicle:
            seat(fight, actor, fight.figure(self.vehicle))
            self.say(fight, actor, " is put aboard ", self.vehicle, ".", secret=True)
        else:
            self.say(fight, actor, " is set down from ", _set_down(fight, actor, self.place), ".", secret=True)


class Expose(Intent):
    """A rider leans out of the vehicle's armour, or ducks back. It is free."""

    kind = "expose"

    actor: int
    exposed: bool

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        if figure.riding_in is None or not figure.riding_in.sheet.hull or figure.sheet.fallen:
            return []
        label = "Duck inside" if figure.exposed else "Lean out"
        return [Offer(label, cls(actor=figure.number, exposed=not figure.exposed))]

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        _require_ground(fight, fight.figure(self.actor), None)

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        fight.set(fight.figure(self.actor), exposed=self.exposed)
        self.say(fight, self.actor, " is exposed." if self.exposed else " is behind the vehicle's armour.")
