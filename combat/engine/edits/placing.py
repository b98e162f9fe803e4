"""The GM's dragging and turning of tokens, alone or in groups, and the "movement follows the map" setting."""

from collections.abc import Iterator, Sequence

from campaign.terms import RefusedError
from combat.engine.actions import notice
from combat.engine.actions.drive import Drive, is_driven
from combat.engine.actions.intent import Intent
from combat.engine.actions.move import ChangePosture, Move, go
from combat.engine.actions.place import Place, put, require_not_fled
from combat.engine.board import pace, room, routes, watching
from combat.engine.board.ground import Ground
from combat.engine.edits import boarding, by_hand
from combat.engine.state.activity import Stride
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.wording import being
from combat.engine.upkeep import settling
from combat.geometry import hexes, hexsets, paths
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from combat.rules.terms import Posture

_COMPASS = ("north", "north-east", "south-east", "south", "south-west", "north-west")


def dragged(fight: Fight, figure: Figure, place: Hex | None, reposition: bool = False) -> Intent:
    """The intent for a drag: the figure's own move if it may move now, and otherwise only a change of place."""
    if vehicle := boarding.vehicle_at(fight, [figure], place):
        return boarding.onto(fight, figure, vehicle, reposition)
    if place and figure.riding_in:
        return boarding.off(fight, figure, place, reposition)
    if place and not reposition and pace.may_move(fight, figure):
        return Move(actor=figure.number, place=place, overrule=True)
    if place and not reposition and is_driven(fight, figure):
        return Drive(actor=figure.number, place=place, overrule=True)
    return Place(actor=figure.number, place=place, spared=reposition)


def posed(fight: Fight, figure: Figure, posture: Posture) -> Intent:
    if pace.may_move(fight, figure) and not figure.down:
        return ChangePosture(actor=figure.number, posture=posture, overrule=True)
    return by_hand.SetPosture(actor=figure.number, posture=posture)


def _shifted(place: Hex, start: Hex, end: Hex) -> Hex:
    (q, r, _), (start_q, start_r, _), (end_q, end_r, _) = place.cube, start.cube, end.cube
    return Hex.at(q + end_q - start_q, r + end_r - start_r)


def _fits(fight: Fight, figure: Figure, place: Hex, taken: set[Hex]) -> bool:
    return taken.isdisjoint(room.hexes_at(fight, figure, place)) and not room.ground_in_the_way(fight, figure, place)


def _free_near(fight: Fight, figure: Figure, place: Hex, taken: set[Hex]) -> Hex | None:
    near = (spot for ring in paths.rings(fight.site.layout, place) for spot in hexsets.members(ring))
    return next((spot for spot in near if _fits(fight, figure, spot, taken)), None)


def _require_room(fight: Fight, figure: Figure, place: Hex, group: Sequence[Figure]) -> int:
    """Returns its facing there."""
    require_not_fled(figure)
    facing = room.facing_at(fight, figure, place, group)
    room.require(fight, figure, place, facing, group)
    return facing


def _on_their_own(figures: Sequence[Figure]) -> list[Figure]:
    """Leaves out riders whose vehicle is also among the figures."""
    return [figure for figure in figures if figure.riding_in not in figures]


def formation(fight: Fight, figures: Sequence[Figure], place: Hex) -> dict[int, Hex]:
    """The first figure goes to `place`. The others keep their offsets from it, or else take the nearest free hexes."""
    if vehicle := figures[0].riding_in:
        figures = sorted(figures, key=lambda figure: figure is not vehicle)
    figures = _on_their_own([figure for figure in figures if not figure.fled] or figures)
    ground, leader = Ground(fight), figures[0]
    facing = _require_room(fight, leader, place, figures)
    others = (other for other in fight.present if other not in figures and not other.vehicle)
    taken = {*room.hexes_at(fight, leader, place, facing), *(at for other in others for at in fight.hexes_of(other))}
    places = {leader.number: place}
    for figure in figures[1:]:
        if leader.hex and figure.hex:
            spot = _shifted(figure.hex, leader.hex, place)
            walled_off = ground.layout.blocked(place, spot) and not ground.wall_between(leader, figure)
            if _fits(fight, figure, spot, taken) and not walled_off:
                places[figure.number] = spot
                taken.update(room.hexes_at(fight, figure, spot))
    for figure in figures:
        if figure.number not in places:
            free = _free_near(fight, figure, place, taken)
            if free is None:
                raise RefusedError(f"there is no room for {figure.label} there")
            places[figure.number] = free
            taken.update(room.hexes_at(fight, figure, free))
    return places


def driven_with(fight: Fight, figures: Sequence[Figure]) -> Figure | None:
    """The vehicle that a drag of these drives: one that is alone, or with only its own riders."""
    first, *others = _on_their_own(figures)
    return first if not others and is_driven(fight, first) else None


def whose_move(fight: Fight, figures: Sequence[Figure]) -> Figure | None:
    """The figure in a group for whom the drag counts as a move: whoever is up, or else one who has just attacked."""
    movers = (figure for figure in figures if pace.may_move(fight, figure) and not figure.in_a_hold)
    return min(movers, key=lambda figure: figure is not fight.up, default=None)


class PlaceGroup(Intent):
    """Places several figures at once. For whoever is up, it counts as a move."""

    kind = "place_group"

    # By figure. None takes the figure off the map.
    places: dict[int, Hex | None]
    # Only a change of place, which counts as nobody's move.
    reposition: bool = False
    # As `Place.spared`.
    spared: bool = False

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        figures = fight.among(self.places)
        for figure in figures:
            if place := self.places[figure.number]:
                _require_room(fight, figure, place, figures)

    def steps(self, fight: Fight) -> Iterator[Intent]:
        """The figure whose move it is draws fire on the way. If it falls, the others still go on."""
        for figure in fight.among(self.places) if watching.sentries(fight) and not self.reposition else ():
            if (end := self.places[figure.number]) and pace.may_move(fight, figure):
                yield from notice.past_sentries(fight, figure, routes.to_hex(fight, figure, end).path, halts=False)
        mover = None if self.reposition else whose_move(fight, fight.among(self.places))
        place = self.places[mover.number] if mover else None
        if mover is None or place is None or (yield from Move(actor=mover.number, place=place).under_fire(fight)):
            yield self
            return
        others = {number: spot for number, spot in self.places.items() if number != mover.number and spot != mover.hex}
        yield PlaceGroup(places=others, reposition=True)

    def repeat(self, fight: Fight) -> None:
        # The placing stands. Any figure that a corrected roll threw there gives way.
        self.carry_out(fight, Dice())

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        figures = [
            figure for figure in _on_their_own(fight.among(self.places)) if figure.hex != self.places[figure.number]
        ]
        if not figures:
            return
        done = "moved" if all(figure.hex for figure in figures) else "placed on the map"
        if not any(self.places.values()):
            done = "taken off the map"
        aftermath, others = [], figures
        mover = None if self.reposition else whose_move(fight, figures)
        if mover and (place := self.places[mover.number]):
            aftermath = go(fight, mover, routes.to_hex(fight, mover, place).path)
            others = [figure for figure in figures if figure is not mover]
        for figure in others:
            if figure.riding_in:
                settling.set_on_foot(fight, figure)
            put(fight, figure, self.places[figure.number], self.spared, figures)
        self.say(fight, *being([figure.number for figure in figures], f"{done}."), secret=True, aftermath=aftermath)


class TurnFigure(Intent):
    kind = "face"

    actor: int
    facing: int

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        if self.facing not in hexes.DIRECTIONS:
            raise RefusedError("a facing is a number from 0 to 5", "facing")
        figure = fight.figure(self.actor)
        swings = figure.inanimate and len(fight.hexes_of(figure)) > 1
        if swings and figure.hex and (what := room.obstacle(fight, figure, figure.hex, self.facing)):
            raise RefusedError(f"{figure.label} has no room to turn: {room.in_words(what)}")

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        figure = fight.figure(self.actor)
        fight.set(figure, facing=self.facing, turned=True)
        self.say(fight, figure, f" faces {_COMPASS[self.facing]}.", secret=True)


class FollowMap(Intent):
    """Switches the encounter's "movement follows the map" setting."""

    kind = "follow_map"

    on: bool

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        if self.on == fight.encounter.movement_follows_map:
            return
        fight.set(fight.encounter, movement_follows_map=self.on)
        for figure in fight.present:
            fight.set(figure, stride=Stride(guarding=figure.stride.guarding, charged=figure.stride.charged))
            # Figures start facing north, so any other facing was chosen.
            if self.on and figure.facing:
                fight.set(figure, turned=True)
        self.say(fight, "Movement follows the map." if self.on else "Movement is set by hand.", secret=True)
