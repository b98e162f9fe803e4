"""What a viewer may see. Everything that reaches a player passes through here."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from campaign.access import Viewer
from combat.models import Encounter, Entry, Words
from combat.rules.hexes import Hex
from combat.rules.initiative import Turn
from combat.rules.result import Check, Hit, Impact, Modifier, Result
from combat.rules.situation import Situation
from combat.rules.terms import Kind, Posture
from combat.scene.fighter import Fighter
from combat.scene.log import Line
from combat.scene.scene import Scene

UNSEEN = "someone unseen"
# Conditions that anyone at the table would notice. Any other is the GM's own business.
OBVIOUS = ("held", "surrendered", "fled")

# Modifiers that follow from the roller's own sheet and choices, or from what he can plainly see.
_OWN_MODIFIERS = frozenset(
    (
        *("skill", "unskilled", "hasty", "blind", "careful_aim", "called", "crowd", "bursts", "dam"),
        *("wounded", "weapon_arm_wounded", "leg_wounded", "wrong_hand", "two_weapons", "one_handed", "shield"),
        *("higher", "behind", "surprise", "full_rigid_armour", "long_in_close_combat"),
        *("strength", "balance", "speed", "firer_running", "firer_vehicle", "firer_vehicle_evading"),
        *("eyesight_blind", "eyesight_poor", "eyesight_exceptional"),
    )
)


def sees_encounter(viewer: Viewer, encounter: Encounter) -> bool:
    return viewer.is_gm or not (encounter.rehearsal or encounter.status == Encounter.Status.PLANNED)


def plays(viewer: Viewer, fighter: Fighter) -> bool:
    return not viewer.is_gm and fighter.sheet.character.owner_id == viewer.user


def sees_fighter(viewer: Viewer, fighter: Fighter) -> bool:
    return viewer.is_gm or not fighter.row.hidden or plays(viewer, fighter)


@dataclass(frozen=True)
class Sight:
    """A viewer's relation to one scene. Viewers with equal sights are one audience."""

    is_gm: bool
    own: frozenset[int] = frozenset()
    hidden: frozenset[int] = frozenset()


def sight(viewer: Viewer, scene: Scene) -> Sight:
    fighters = scene.fighters.values()
    return Sight(
        viewer.is_gm,
        own=frozenset(fighter.number for fighter in fighters if plays(viewer, fighter)),
        hidden=frozenset(fighter.number for fighter in fighters if not sees_fighter(viewer, fighter)),
    )


def seen_turn(scene: Scene, hidden: frozenset[int]) -> Turn:
    """The turn as it would stand if the hidden figures did not exist."""
    turn = scene.turn()
    turn.actors = {number: actor for number, actor in turn.actors.items() if number not in hidden}
    turn.actions = [action for action in turn.actions if action.figure not in hidden]
    if scene.encounter.running and hidden:
        turn.settle()
    return turn


@dataclass(frozen=True)
class Glimpse:
    """What anyone in the room can tell about a figure."""

    label: str
    side: str
    fallen: str
    states: tuple[str, ...]
    lying: bool
    inanimate: bool
    hex: Hex | None
    facing: int


def glimpse(fighter: Fighter) -> Glimpse:
    row, fallen = fighter.row, fighter.sheet.fallen
    states = [condition.name for condition in fighter.conditions if condition.name in OBVIOUS]
    if row.posture != Posture.STANDING:
        states.insert(0, row.posture)
    lying = fighter.posture == Posture.LYING
    return Glimpse(
        row.label, row.side, fallen, () if fallen else tuple(states), lying, fighter.inanimate, fighter.hex, row.facing
    )


def glimpses(scene: Scene, hidden: frozenset[int]) -> dict[int, Glimpse]:
    return {fighter.number: glimpse(fighter) for fighter in scene.present if fighter.number not in hidden}


@dataclass(frozen=True)
class OwnRoll:
    """A player's own die and modifiers. The total and the target would give the other side's numbers away."""

    name: str
    face: str
    modifiers: tuple[Modifier, ...]


@dataclass(frozen=True)
class Telling:
    """A log entry as one audience may have it."""

    line: Line
    is_gm: bool
    unseen: frozenset[int]
    own: frozenset[int]

    def name(self, figure: int) -> str:
        return UNSEEN if figure in self.unseen else self.line.story.names.get(figure, "someone")

    def sees(self, figure: int) -> bool:
        return figure not in self.unseen

    def knows(self, figure: int) -> bool:
        """Whether the audience may have this figure's numbers."""
        return self.is_gm or figure in self.own

    def hits(self, result: Result) -> list[Hit]:
        return [hit for hit in result.hits if self.sees(hit.figure)]

    def aftermath(self) -> list[Words]:
        return [words for words in self.line.story.aftermath if not self.unseen.intersection(words)]

    def own_rolls(self, situation: Situation, result: Result) -> list[OwnRoll]:
        rolls: Iterable[Check | Impact] = (*result.checks, *result.impacts)
        area = situation.kind == Kind.AREA_FIRE
        return [
            OwnRoll(
                self.name(roll.figure),
                f"{roll.purpose} d10 {roll.face}" if isinstance(roll, Check) else f"percentile {roll.face:02d}",
                tuple(item for item in roll.modifiers if item.key in _OWN_MODIFIERS and not item.cancelled),
            )
            for roll in rolls
            if roll.face is not None
            and self.sees(roll.figure)
            and (situation.attacker.key if area else roll.figure) in self.own
        ]


def readable(entries: QuerySet[Entry], is_gm: bool) -> QuerySet[Entry]:
    """A first, coarse filter. `telling` has the last word."""
    return entries if is_gm else entries.filter(secret=False)


def telling(line: Line, audience: Sight) -> Telling | None:
    if audience.is_gm:
        return Telling(line, True, frozenset(), frozenset())
    story = line.story
    own = audience.own.intersection(story.names)
    # Hidden then or hidden now: a reveal does not rewrite the past, and hiding again covers it.
    unseen = audience.hidden.union(story.unseen).intersection(story.names) - own
    if line.secret:
        return None
    if story.situation and story.result:
        situation = story.situation
        aimed_at = (situation.attacker, *([situation.target] if situation.target else situation.targets))
        if unseen.issuperset([*(figure.key for figure in aimed_at), *(hit.figure for hit in story.result.hits)]):
            return None
    elif unseen:
        return None
    return Telling(line, False, unseen, own)
