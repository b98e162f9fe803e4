"""How each figure counts as moving: by what it did on the map, or else by what the GM declared."""

from typing import Any

from combat.engine.board import fog
from combat.engine.board.ground import Ground
from combat.engine.state.activity import Stride
from combat.engine.state.answers import per_arrangement
from combat.engine.state.fight import Fight
from combat.engine.state.figure import DRIVEN, Figure
from combat.engine.state.turn import Turn
from combat.geometry import hexes
from combat.rules.terms import Movement
from combat.rules.values import changed, changed_by


def follows_map(fight: Fight, figure: Figure) -> bool:
    """An object, and whoever rides in a vehicle, moves as the GM says."""
    encounter = fight.encounter
    if not (encounter.movement_follows_map and encounter.columns and figure.hex):
        return False
    return not (figure.inanimate or figure.vehicle or figure.movement in DRIVEN)


def record(fight: Fight, figure: Figure, **changes: Any) -> None:
    fight.set(figure, stride=changed_by(figure.stride, changes))


def _stride_in(figure: Figure, turn: int, index: int) -> Stride:
    stride = figure.stride
    return stride if stride.turn == turn and stride.index == index else Stride(turn, index)


def in_next_action(fight: Fight, figure: Figure) -> Stride:
    """What the figure has done in the action that it would spend now, or with none left in its latest."""
    action = figure.next_action
    if action:
        return _stride_in(figure, fight.encounter.turn, action.index)
    # While the party explores, each move is an action of its own.
    return Stride() if fight.encounter.exploring else figure.stride


def is_up(fight: Fight, figure: Figure) -> bool:
    """The marker stays on an action that is over until the change is closed, so that is checked too."""
    action, encounter = figure.next_action, fight.encounter
    if action is None:
        return encounter.exploring and fight.is_turn_of(figure)
    return (figure.number, action.index) == encounter.up and encounter.running


def current(fight: Fight, figure: Figure) -> Stride:
    return in_next_action(fight, figure) if is_up(fight, figure) else figure.stride


def may_move(fight: Fight, figure: Figure) -> bool:
    """The figure is up, or its attack has passed the marker on and nobody has acted since."""
    if not (fight.encounter.running and follows_map(fight, figure) and figure.able):
        return False
    return is_up(fight, figure) or figure.stride.lingers


def _unnoticed_by(fight: Fight, figure: Figure, other: Figure) -> bool:
    """A player who lost the chance to walk would know that someone unseen had acted."""
    if other.sheet.owner_id is None or figure.sheet.owner_id == other.sheet.owner_id:
        return False
    return figure.unseen or figure.number in fog.out_of_sight(fight)


def _take_over(fight: Fight, figure: Figure, stride: Stride) -> None:
    for other in fight.figures.values():
        if other.stride.lingers and other is not figure and not _unnoticed_by(fight, figure, other):
            record(fight, other, lingers=False)
    if stride is not figure.stride:
        fight.set(figure, stride=stride)


def is_on_guard(figure: Figure) -> bool:
    return figure.stride.guarding and not figure.down and figure.able


def _affects_blocks(stride: Stride) -> bool:
    return stride.guarding or stride.charged


def begin(fight: Fight, figure: Figure) -> None:
    """Starts the figure's next action, if it is not under way, so the last one's movement no longer counts."""
    if fight.encounter.movement_follows_map or _affects_blocks(figure.stride):
        _take_over(fight, figure, in_next_action(fight, figure))


def note_action(fight: Fight, turn: Turn, attacks: bool = False) -> None:
    """After an action, or one shot of it, has been taken in `turn`."""
    if turn.taken is None:
        return
    figure = fight.figures[turn.taken.figure]
    if not (fight.encounter.movement_follows_map or _affects_blocks(figure.stride)):
        return
    stride = _stride_in(figure, turn.number, turn.taken.index)
    if attacks and not stride.attacked:
        stride = changed(stride, attacked=True, moved_first=bool(stride.steps), lingers=True)
    _take_over(fight, figure, stride)


def note_charge(fight: Fight, figure: Figure) -> None:
    """After the strike has been paid for. With a weapon in each hand, its action is still under way."""
    stride = in_next_action(fight, figure) if figure.shots_fired else figure.stride
    fight.set(figure, stride=changed(stride, charged=True, moved_first=True, movement=Movement.RUNNING))


def declare(fight: Fight, figure: Figure, movement: Movement) -> None:
    """Sets the movement by hand, until the figure's next action begins."""
    fight.set(figure, movement=movement)
    if fight.encounter.movement_follows_map:
        stride = changed(current(fight, figure), movement=movement, by_hand=movement != Movement.STATIONARY)
        fight.set(figure, stride=(Stride() if figure.riding else stride))


def latest(fight: Fight, figure: Figure) -> Movement:
    return figure.at_most(figure.stride.movement if follows_map(fight, figure) else figure.movement)


def shown(fight: Fight, figure: Figure) -> Movement:
    """For the figure's line in the tracker, and the buttons that set it."""
    return figure.at_most(current(fight, figure).movement if follows_map(fight, figure) else figure.movement)


def as_actor(fight: Fight, figure: Figure) -> Movement:
    movement = in_next_action(fight, figure).movement if follows_map(fight, figure) else figure.movement
    return figure.at_most(movement) if figure.conditions else movement


def as_target(fight: Fight, figure: Figure) -> Movement:
    """The latest action counts even once the figure is up, for anyone who cuts in ahead."""
    if not follows_map(fight, figure) or figure.shift == "aiming" or figure.sheet.fallen:
        return figure.effective_movement
    return figure.at_most(figure.stride.movement) if figure.conditions else figure.stride.movement


def under_fire(fight: Fight, figure: Figure) -> Movement:
    movement = as_target(fight, figure)
    if movement == Movement.STATIONARY and follows_map(fight, figure) and is_engaged(fight, figure):
        return figure.at_most(Movement.WALKING)
    return movement


@per_arrangement
def is_engaged(fight: Fight, figure: Figure) -> bool:
    """Next to an able enemy. A hidden enemy does not count, since the lost modifier would give it away."""
    place = figure.hex
    if place is None or figure.sheet.fallen or figure.unaware:
        return False
    near = Ground(fight).next_to(figure) if figure in fight.shapes else map(fight.placed.get, hexes.neighbours(place))
    for other in filter(None, near):
        if (
            other.threatens(figure)
            and not (other.hidden or other.unaware)
            and Ground(fight).within_reach(figure, other)
        ):
            return True
    return False
