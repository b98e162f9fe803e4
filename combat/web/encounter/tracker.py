"""The order of actions and the state of each figure."""

from typing import NamedTuple

from django.utils.safestring import SafeString

from combat.engine.state.activity import Action
from combat.engine.state.duration import Moment
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.turn import Turn
from combat.knowledge import visibility
from combat.knowledge.visibility import Audience, Glimpse
from combat.web.common.fragments import fragment, joined
from combat.web.common.memo import once_for
from combat.web.encounter import groups
from combat.web.encounter.states import Tag, tags

# Actions listed in the order strip; a crowd's are only counted.
STRIP = 40


class _Point(NamedTuple):
    """One of a figure's actions."""

    point: int
    state: str


class Row(NamedTuple):
    number: int
    label: str
    side: str
    up: bool
    fallen: bool
    reserve: bool
    points: tuple[_Point, ...]
    weapon: str
    tags: tuple[Tag, ...]


def _holding(figure: Figure) -> str:
    if figure.inanimate:
        return ", ".join(weapon.name for weapon in figure.sheet.weapons) or figure.role
    if weapon := figure.in_hand:
        spares = f" +{weapon.spare}" if weapon.spare and weapon.loaded is not None else ""
        return f"{weapon.name} {weapon.ammunition}{spares}"
    return "bare hands" if figure.acts else figure.role


def _row(fight: Fight, figure: Figure, actions: list[Action], up: tuple[int, int] | None, held: Figure | None) -> Row:
    # An action waiting since the last turn is shown only until it is taken or lost. Kept actions are a tag.
    live = (action for action in actions if action.index >= 0 or action.state in ("waiting", "pending"))
    shown = (action for action in live if not action.kept)
    points = tuple(_Point(action.point, "up" if action.id == up else action.state) for action in shown)
    if not points and figure.acts:
        points = (_Point(figure.sheet.initiative, "pending"),)
    return Row(
        number=figure.number,
        label=figure.label,
        side=figure.effective_side,
        up=any(action.id == up for action in actions),
        fallen=bool(figure.sheet.fallen) or figure.wrecked or figure.gave_up,
        reserve=figure.reserve,
        points=points,
        weapon=_holding(figure),
        tags=tags(fight, figure, actions, held),
    )


def _dealt_point(fight: Fight, figure: Figure, actions: list[Action]) -> int:
    """Where the figure's first action was before anything moved it."""
    first = next((action for action in actions if action.index == 0), None)
    if first is None or first.shift == "waited":
        return figure.sheet.initiative
    if first.shift == "hasty":
        return first.point - fight.book.whole("hasty_lead")
    if first.shift in ("aiming", "aimed", "spoiled"):
        return first.point + fight.book.whole("aim_delay")
    return first.point


def tracker(fight: Fight, turn: Turn) -> SafeString:
    """Figures keep their rows for the whole turn, so that the GM's eye and mouse can find them."""
    running = fight.encounter.running
    dealt: dict[int, list[Action]] = {}
    for action in turn.order() if running else ():
        dealt.setdefault(action.figure, []).append(action)
    held = {figure.held_by: figure for figure in fight.present if figure.held_by}

    def place(figure: Figure) -> tuple[int, tuple[int, ...]]:
        if not figure.acts:
            return 1_000, (figure.number,)
        actions, (dexterity, *arrival) = dealt.get(figure.number, []), figure.tie_order
        rank = next((action.rank for action in actions if action.index == 0), 0)
        return -_dealt_point(fight, figure, actions), (dexterity, rank, *arrival)

    def drawn(figure: Figure) -> SafeString:
        row = _row(fight, figure, dealt.get(figure.number, []), turn.up if running else None, held.get(figure.number))
        return fragment("encounter/figure_row.html", row)

    pieces = [drawn(figure) for figure in sorted(fight.present, key=place) if not figure.reserve]
    pieces += [] if fight.encounter.ended else groups.lines(fight)
    for members in groups.reserve_parties(fight):
        pieces += [groups.reserve_heading(fight, members), *map(drawn, members)]
    return joined(pieces) or fragment("encounter/nobody.html", None)


class _Step(NamedTuple):
    point: int
    number: int
    label: str
    side: str
    hidden: bool
    kept: bool


class _Strip(NamedTuple):
    steps: SafeString
    more: int


def _step(fight: Fight, action: Action) -> SafeString:
    figure = fight.figures[action.figure]
    hidden = figure.unseen or action.shift == "secret"
    step = _Step(action.point, figure.number, figure.label, figure.side, hidden, action.kept)
    return fragment("encounter/step.html" if action.pending else "encounter/step_waiting.html", step)


def strip(fight: Fight, turn: Turn) -> SafeString:
    """Waiting figures are shown beside whoever is up, since any of them may be next."""
    coming = turn.coming() if fight.encounter.running else []
    if not coming:
        return SafeString()
    steps = (_step(fight, action) for action in (coming[0], *turn.waiting(), *coming[1:STRIP]))
    return fragment("encounter/order.html", _Strip(joined(steps), more=len(coming[STRIP:])))


class _SeenStep(NamedTuple):
    """An action without its point, which would reveal an NPC's Coolness."""

    label: str
    side: str
    mine: bool


class Standing(NamedTuple):
    """Where a player's characters are in the turn."""

    turn: int
    ended: bool
    # The name of whoever is up, and whether that figure is the viewer's.
    up: str
    mine: bool
    # Actions before the viewer's next one in this turn, if there is one.
    ahead: int | None
    coming: tuple[_SeenStep, ...]
    waiting: tuple[_SeenStep, ...]
    exploring: bool


class _Seen(NamedTuple):
    """The fight without its hidden figures."""

    now: Moment
    # The figure of each action to come.
    coming: list[int]
    waiting: list[Action]
    glimpses: dict[int, Glimpse]


def _seen(fight: Fight, hidden: frozenset[int]) -> _Seen:
    def work_out() -> _Seen:
        turn, running = visibility.seen_turn(fight, hidden), fight.encounter.running
        coming = [action.figure for action in turn.coming()] if running else []
        return _Seen(turn.now, coming, turn.waiting() if running else [], visibility.glimpses(fight, hidden, turn.now))

    return once_for(fight, ("seen", hidden), work_out)


def glimpses(fight: Fight, audience: Audience) -> dict[int, Glimpse]:
    return _seen(fight, audience.hidden).glimpses


def seen_now(fight: Fight, audience: Audience) -> Moment:
    return _seen(fight, audience.hidden).now


def seen_up(fight: Fight, audience: Audience) -> int | None:
    return next(iter(_seen(fight, audience.hidden).coming), None)


def standing(fight: Fight, audience: Audience) -> Standing:
    seen = _seen(fight, audience.hidden)
    ahead = next((place for place, number in enumerate(seen.coming) if number in audience.own), None)

    def step(number: int) -> _SeenStep:
        glimpse = seen.glimpses[number]
        return _SeenStep(glimpse.label, glimpse.side, mine=number in audience.own)

    coming = tuple(map(step, seen.coming[:STRIP]))
    waiting = tuple(step(action.figure) for action in seen.waiting if visibility.sees_wait(audience, action))
    up = coming[0].label if coming else ""
    exploring = fight.encounter.exploring and fight.encounter.running
    mine = bool(audience.own) if exploring else ahead == 0
    return Standing(seen.now.turn, fight.encounter.ended, up, mine, ahead, coming, waiting, exploring)
