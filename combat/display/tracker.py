"""The order of actions and the state of each figure."""

from typing import NamedTuple

from django.utils.safestring import SafeString

from campaign.terms import plain
from combat import visibility
from combat.display.fragments import fragment, joined
from combat.display.memo import once_for
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.turn import Turn
from combat.rules.initiative import Action
from combat.rules.terms import Movement, Posture, signed
from combat.visibility import Audience, Glimpse

# Actions listed in the order strip; a crowd's are only counted.
STRIP = 40

# Text and tone.
Tag = tuple[str, str]


class Row(NamedTuple):
    number: int
    label: str
    side: str
    up: bool
    fallen: bool
    # Point and state of each action.
    points: tuple[tuple[int, str], ...]
    weapon: str
    tags: tuple[Tag, ...]


def _hurt(figure: Figure) -> list[Tag]:
    sheet = figure.sheet
    if not sheet.wounds:
        return []
    if fallen := sheet.fallen:
        return [(fallen, "bad")]
    tags = [(f"shock {sheet.shock}/{sheet.life}", "bad")] if sheet.shock else []
    if sheet.stun:
        tags.append((f"stun {sheet.stun}", "warn"))
    return tags + [(location.label, "bad") for location in sheet.wounded]


def tags(figure: Figure, actions: list[Action]) -> tuple[Tag, ...]:
    row, weapon = figure.row, figure.weapon
    found = [("hidden", "secret")] * row.hidden + _hurt(figure)
    if figure.sheet.fallen:
        return tuple(found)
    if row.down:
        found.append((f"down, {row.down} to get up", "warn"))
    elif row.posture != Posture.STANDING:
        found.append((row.posture, ""))
    if row.movement != Movement.WALKING:
        found.append((Movement(row.movement).label + f" {plain(row.speed_m)} m" * bool(row.speed_m), ""))
    if weapon and weapon.trouble:
        found.append((weapon.trouble, "bad"))
    if weapon and weapon.row.dam:
        found.append((f"DAM {weapon.row.dam}/MQ {weapon.mq}", "warn"))
    for action in actions:
        if action.pending and action.shift in ("hasty", "aiming"):
            found.append((action.shift, "info"))
        if action.pending and action.shots and weapon:
            left = max(0, weapon.item.rate_of_fire - action.shots)
            found.append((f"{left} shot{'s' * (left != 1)} left", "info"))
    grips = {
        "wrong hand": row.wrong_hand,
        "two weapons": row.two_weapons,
        "one hand": row.one_handed,
        "shield": row.shield,
    }
    found += [(grip, "") for grip, on in grips.items() if on]
    if row.cover:
        found.append((f"cover {row.cover['value']}", "info"))
    found += [(c.name + f" {signed(c.modifier)}" * bool(c.modifier), "warn") for c in figure.conditions]
    return tuple(found)


def _row(figure: Figure, actions: list[Action], up: tuple[int, int] | None) -> Row:
    weapon = figure.weapon
    points = tuple((action.point, "up" if action.id == up else action.state) for action in actions)
    if weapon:
        holding = f"{weapon.name} {weapon.ammunition}"
    else:
        holding = "bare hands" if figure.acts else figure.row.role
    if not points and figure.acts:
        points = ((figure.sheet.initiative, "pending"),)
    is_up = up is not None and up[0] == figure.number
    return Row(
        figure.number,
        figure.label,
        figure.row.side,
        is_up,
        bool(figure.sheet.fallen),
        points,
        holding,
        tags(figure, actions),
    )


def tracker(fight: Fight, turn: Turn) -> SafeString:
    """Figures keep their rows for the whole turn, so that the GM's eye and mouse can find them."""
    running = fight.encounter.running
    dealt: dict[int, list[Action]] = {}
    for action in turn.order() if running else ():
        dealt.setdefault(action.figure, []).append(action)
    rows = [_row(figure, dealt.get(figure.number, []), turn.up if running else None) for figure in fight.present]
    moved = {"": 0, "hasty": -fight.book.whole("hasty_lead")}

    def place(row: Row) -> tuple[int, tuple[int, ...]]:
        if not row.points:
            return 1_000, (row.number,)
        shift = dealt[row.number][0].shift if row.number in dealt else ""
        return -row.points[0][0] - moved.get(shift, fight.book.whole("aim_delay")), turn.figures[row.number].tie

    rows.sort(key=place)
    return joined(fragment("encounter/figure_row.html", row) for row in rows) or fragment("encounter/nobody.html", None)


def strip(fight: Fight, turn: Turn) -> SafeString:
    coming = turn.coming() if fight.encounter.running else []
    rows = ((action.point, fight.figures[action.figure].row) for action in coming[:STRIP])
    steps = (fragment("encounter/step.html", (point, r.number, r.label, r.side, r.hidden)) for point, r in rows)
    return fragment("encounter/order.html", (joined(steps), len(coming[STRIP:])))


class Standing(NamedTuple):
    """Where a player's characters are in the turn."""

    turn: int
    ended: bool
    # The name of whoever is up, and whether he is the viewer's.
    up: str
    mine: bool
    # Actions before the viewer's next one in this turn, if he has one.
    ahead: int | None
    # Name, side, and whether it is the viewer's. Points are left out: an NPC's would give his Coolness.
    coming: tuple[tuple[str, str, bool], ...]


def _seen(fight: Fight, hidden: frozenset[int]) -> tuple[int, list[int], dict[int, Glimpse]]:
    def work_out() -> tuple[int, list[int], dict[int, Glimpse]]:
        turn = visibility.seen_turn(fight, hidden)
        coming = [action.figure for action in turn.coming()] if fight.encounter.running else []
        return turn.number, coming, visibility.glimpses(fight, hidden)

    return once_for(fight, ("seen", hidden), work_out)


def glimpses(fight: Fight, audience: Audience) -> dict[int, Glimpse]:
    return _seen(fight, audience.hidden)[2]


def seen_up(fight: Fight, audience: Audience) -> int | None:
    return next(iter(_seen(fight, audience.hidden)[1]), None)


def standing(fight: Fight, audience: Audience) -> Standing:
    number, coming, seen = _seen(fight, audience.hidden)
    ahead = next((place for place, figure in enumerate(coming) if figure in audience.own), None)
    steps = tuple((seen[figure].label, seen[figure].side, figure in audience.own) for figure in coming[:STRIP])
    return Standing(number, fight.encounter.ended, steps[0][0] if steps else "", ahead == 0, ahead, steps)
