"""The order of actions and the state of each figure."""

from typing import NamedTuple

from django.utils.safestring import SafeString

from campaign.terms import plain
from combat import visibility
from combat.display.fragments import fragment, joined
from combat.rules.initiative import Action, Turn
from combat.rules.terms import Movement, Posture, signed
from combat.scene.fighter import Fighter
from combat.scene.scene import Scene
from combat.visibility import Glimpse, Sight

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


def _hurt(fighter: Fighter) -> list[Tag]:
    sheet = fighter.sheet
    if not sheet.wounds:
        return []
    if fallen := sheet.fallen:
        return [(fallen, "bad")]
    tags = [(f"shock {sheet.shock}/{sheet.life}", "bad")] if sheet.shock else []
    if sheet.stun:
        tags.append((f"stun {sheet.stun}", "warn"))
    return tags + [(location.label, "bad") for location in sheet.wounded]


def tags(fighter: Fighter, actions: list[Action]) -> tuple[Tag, ...]:
    row, arm = fighter.row, fighter.arm
    found = [("hidden", "secret")] * row.hidden + _hurt(fighter)
    if fighter.sheet.fallen:
        return tuple(found)
    if row.down:
        found.append((f"down, {row.down} to get up", "warn"))
    elif row.posture != Posture.STANDING:
        found.append((row.posture, ""))
    if row.movement != Movement.WALKING:
        found.append((Movement(row.movement).label + f" {plain(row.speed_m)} m" * bool(row.speed_m), ""))
    if arm and arm.trouble:
        found.append((arm.trouble, "bad"))
    if arm and arm.row.dam:
        found.append((f"DAM {arm.row.dam}/MQ {arm.mq}", "warn"))
    for action in actions:
        if action.pending and action.shift in ("hasty", "aiming"):
            found.append((action.shift, "info"))
        if action.pending and action.shots and arm:
            left = max(0, arm.row.weapon.rate_of_fire - action.shots)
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
    found += [(c.name + f" {signed(c.modifier)}" * bool(c.modifier), "warn") for c in fighter.conditions]
    return tuple(found)


def _row(fighter: Fighter, actions: list[Action], up: tuple[int, int] | None) -> Row:
    arm = fighter.arm
    points = tuple((action.point, "up" if action.id == up else action.state) for action in actions)
    weapon = f"{arm.name} {arm.ammunition}" if arm else "bare hands" if fighter.acts else fighter.row.role
    if not points and fighter.acts:
        points = ((fighter.sheet.initiative, "pending"),)
    is_up = up is not None and up[0] == fighter.number
    return Row(
        fighter.number,
        fighter.label,
        fighter.row.side,
        is_up,
        bool(fighter.sheet.fallen),
        points,
        weapon,
        tags(fighter, actions),
    )


def tracker(scene: Scene, turn: Turn) -> SafeString:
    """Figures keep their rows for the whole turn, so that the GM's eye and mouse can find them."""
    running = scene.encounter.running
    dealt: dict[int, list[Action]] = {}
    for action in turn.order() if running else ():
        dealt.setdefault(action.figure, []).append(action)
    rows = [_row(fighter, dealt.get(fighter.number, []), turn.up if running else None) for fighter in scene.present]
    moved = {"": 0, "hasty": -scene.book.whole("hasty_lead")}

    def place(row: Row) -> tuple[int, tuple[int, ...]]:
        if not row.points:
            return 1_000, (row.number,)
        shift = dealt[row.number][0].shift if row.number in dealt else ""
        return -row.points[0][0] - moved.get(shift, scene.book.whole("aim_delay")), turn.actors[row.number].tie

    rows.sort(key=place)
    return joined(fragment("encounter/figure_row.html", row) for row in rows) or fragment("encounter/nobody.html", None)


def strip(scene: Scene, turn: Turn) -> SafeString:
    coming = turn.coming() if scene.encounter.running else []
    rows = ((action.point, scene.fighters[action.figure].row) for action in coming[:STRIP])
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


def _seen(scene: Scene, hidden: frozenset[int]) -> tuple[int, list[int], dict[int, Glimpse]]:
    if (key := ("seen", hidden)) not in scene.rendered:
        turn = visibility.seen_turn(scene, hidden)
        coming = [action.figure for action in turn.coming()] if scene.encounter.running else []
        scene.rendered[key] = turn.number, coming, visibility.glimpses(scene, hidden)
    seen: tuple[int, list[int], dict[int, Glimpse]] = scene.rendered[key]
    return seen


def glimpses(scene: Scene, sight: Sight) -> dict[int, Glimpse]:
    return _seen(scene, sight.hidden)[2]


def seen_up(scene: Scene, sight: Sight) -> int | None:
    return next(iter(_seen(scene, sight.hidden)[1]), None)


def standing(scene: Scene, sight: Sight) -> Standing:
    number, coming, seen = _seen(scene, sight.hidden)
    ahead = next((place for place, figure in enumerate(coming) if figure in sight.own), None)
    steps = tuple((seen[figure].label, seen[figure].side, figure in sight.own) for figure in coming[:STRIP])
    return Standing(number, scene.encounter.ended, steps[0][0] if steps else "", ahead == 0, ahead, steps)
