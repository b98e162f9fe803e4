"""The order of actions and the state of each figure."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.safestring import SafeString

from campaign.terms import plain
from combat import visibility
from combat.display.fragments import fragment, joined
from combat.display.memo import once_for
from combat.engine import pace
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.turn import Turn
from combat.rules.initiative import Action
from combat.rules.terms import Movement, Posture, counted, signed
from combat.visibility import Audience, Glimpse

# Actions listed in the order strip; a crowd's are only counted.
STRIP = 40


class Tag(NamedTuple):
    text: str
    tone: str = ""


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
    points: tuple[_Point, ...]
    weapon: str
    tags: tuple[Tag, ...]


def _wound_tags(figure: Figure) -> Iterator[Tag]:
    sheet = figure.sheet
    if not sheet.wounds:
        return
    if sheet.shock:
        yield Tag(f"shock {sheet.shock}/{sheet.life}", "bad")
    if sheet.stun:
        yield Tag(f"stun {sheet.stun}", "warn")
    for location in sheet.wounded:
        yield Tag(location.label, "bad")


def _stance_tags(figure: Figure, movement: Movement | None) -> Iterator[Tag]:
    row = figure.row
    if row.down:
        yield Tag(f"down, {row.down} to get up", "warn")
    elif row.posture != Posture.STANDING:
        yield Tag(row.posture)
    if movement:
        yield Tag(f"{movement.label} {plain(row.speed_m)} m" if row.speed_m else movement.label)


def _weapon_tags(figure: Figure, actions: list[Action]) -> Iterator[Tag]:
    row, weapon = figure.row, figure.weapon
    if weapon and weapon.trouble:
        yield Tag(weapon.trouble, "bad")
    if weapon and weapon.row.dam:
        yield Tag(f"DAM {weapon.row.dam}/MQ {weapon.mq}", "warn")
    for action in actions:
        if action.pending and action.shift in ("hasty", "aiming"):
            yield Tag(action.shift, "info")
        if action.pending and action.shots and weapon:
            left = max(0, weapon.item.rate_of_fire - action.shots)
            yield Tag(f"{counted(left, 'shot')} left", "info")
    grips = {
        "wrong hand": row.wrong_hand,
        "two weapons": row.two_weapons,
        "one hand": row.one_handed,
        "shield": row.shield,
    }
    yield from (Tag(grip) for grip, on in grips.items() if on)


def _condition_tags(figure: Figure) -> Iterator[Tag]:
    if cover := figure.row.cover:
        yield Tag(f"cover {cover['value']}", "info")
    for condition in figure.conditions:
        yield Tag(f"{condition.name} {signed(condition.modifier)}" if condition.modifier else condition.name, "warn")


def _unusual_movement(fight: Fight, figure: Figure) -> Movement | None:
    """Nearly every row would carry the usual one."""
    rests = figure.inanimate or pace.follows_map(fight, figure)
    usual = Movement.STATIONARY if rests else Movement.WALKING
    movement = pace.shown(fight, figure)
    return None if movement == usual else movement


def tags(figure: Figure, actions: list[Action], movement: Movement | None) -> tuple[Tag, ...]:
    hidden = [Tag("hidden", "secret")] if figure.row.hidden else []
    if fallen := figure.sheet.fallen:
        return *hidden, Tag(fallen, "bad")
    return (
        *hidden,
        *_wound_tags(figure),
        *_stance_tags(figure, movement),
        *_weapon_tags(figure, actions),
        *_condition_tags(figure),
    )


def _holding(figure: Figure) -> str:
    if weapon := figure.weapon:
        return f"{weapon.name} {weapon.ammunition}"
    return "bare hands" if figure.acts else figure.row.role


def _row(fight: Fight, figure: Figure, actions: list[Action], up: tuple[int, int] | None) -> Row:
    points = tuple(_Point(action.point, "up" if action.id == up else action.state) for action in actions)
    if not points and figure.acts:
        points = (_Point(figure.sheet.initiative, "pending"),)
    return Row(
        number=figure.number,
        label=figure.label,
        side=figure.row.side,
        up=any(action.id == up for action in actions),
        fallen=bool(figure.sheet.fallen),
        points=points,
        weapon=_holding(figure),
        tags=tags(figure, actions, _unusual_movement(fight, figure)),
    )


def tracker(fight: Fight, turn: Turn) -> SafeString:
    """Figures keep their rows for the whole turn, so that the GM's eye and mouse can find them."""
    running = fight.encounter.running
    dealt: dict[int, list[Action]] = {}
    for action in turn.order() if running else ():
        dealt.setdefault(action.figure, []).append(action)
    rows = [_row(fight, figure, dealt.get(figure.number, []), turn.up if running else None) for figure in fight.present]
    moved = {"": 0, "hasty": -fight.book.whole("hasty_lead")}

    def place(row: Row) -> tuple[int, tuple[int, ...]]:
        if not row.points:
            return 1_000, (row.number,)
        shift = dealt[row.number][0].shift if row.number in dealt else ""
        return -row.points[0].point - moved.get(shift, fight.book.whole("aim_delay")), turn.figures[row.number].tie

    rows.sort(key=place)
    return joined(fragment("encounter/figure_row.html", row) for row in rows) or fragment("encounter/nobody.html", None)


class _Step(NamedTuple):
    point: int
    number: int
    label: str
    side: str
    hidden: bool


class _Strip(NamedTuple):
    steps: SafeString
    more: int


def strip(fight: Fight, turn: Turn) -> SafeString:
    coming = turn.coming() if fight.encounter.running else []
    if not coming:
        return SafeString()
    steps = []
    for action in coming[:STRIP]:
        row = fight.figures[action.figure].row
        steps.append(fragment("encounter/step.html", _Step(action.point, row.number, row.label, row.side, row.hidden)))
    return fragment("encounter/order.html", _Strip(joined(steps), more=len(coming[STRIP:])))


class _SeenStep(NamedTuple):
    """Its point is left out: an NPC's would give his Coolness."""

    label: str
    side: str
    mine: bool


class Standing(NamedTuple):
    """Where a player's characters are in the turn."""

    turn: int
    ended: bool
    # The name of whoever is up, and whether he is the viewer's.
    up: str
    mine: bool
    # Actions before the viewer's next one in this turn, if he has one.
    ahead: int | None
    coming: tuple[_SeenStep, ...]


class _Seen(NamedTuple):
    """The fight without its hidden figures."""

    turn: int
    # The figure of each action to come.
    coming: list[int]
    glimpses: dict[int, Glimpse]


def _seen(fight: Fight, hidden: frozenset[int]) -> _Seen:
    def work_out() -> _Seen:
        turn = visibility.seen_turn(fight, hidden)
        coming = [action.figure for action in turn.coming()] if fight.encounter.running else []
        return _Seen(turn.number, coming, visibility.glimpses(fight, hidden))

    return once_for(fight, ("seen", hidden), work_out)


def glimpses(fight: Fight, audience: Audience) -> dict[int, Glimpse]:
    return _seen(fight, audience.hidden).glimpses


def seen_up(fight: Fight, audience: Audience) -> int | None:
    return next(iter(_seen(fight, audience.hidden).coming), None)


def standing(fight: Fight, audience: Audience) -> Standing:
    seen = _seen(fight, audience.hidden)
    ahead = next((place for place, number in enumerate(seen.coming) if number in audience.own), None)
    steps = []
    for number in seen.coming[:STRIP]:
        glimpse = seen.glimpses[number]
        steps.append(_SeenStep(glimpse.label, glimpse.side, mine=number in audience.own))
    up = steps[0].label if steps else ""
    return Standing(seen.turn, fight.encounter.ended, up, mine=ahead == 0, ahead=ahead, coming=tuple(steps))
