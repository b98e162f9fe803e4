"""What a viewer may see. Everything that reaches a player passes through here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from django.db.models import QuerySet

from campaign.access import Viewer
from combat.engine.board import fog, pace
from combat.engine.state.activity import Action
from combat.engine.state.battle_map import BattleMap, Withheld
from combat.engine.state.conditions import Condition
from combat.engine.state.disguise import disguised, has_secrets
from combat.engine.state.duration import Moment
from combat.engine.state.encounter import EncounterState, Status
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.story import Subjects
from combat.engine.state.turn import Turn
from combat.engine.state.wording import Words, is_joining, joining
from combat.geometry.hexes import Hex
from combat.models import Encounter, Entry
from combat.rules.result import Check, Hit, Impact, Modifier, Result
from combat.rules.situation import Situation
from combat.rules.terms import Posture
from combat.rules.values import changed

UNSEEN = "someone unseen"

# Modifiers that follow from the roller's own sheet, state and choices.
_OWN_MODIFIERS = frozenset(
    (
        *("skill", "unskilled", "hasty", "blind", "careful_aim", "called", "crowd", "bursts", "dam"),
        *("wounded", "weapon_arm_wounded", "leg_wounded", "wrong_hand", "two_weapons", "one_handed", "shield"),
        *("higher", "grounded", "behind", "surprise", "full_rigid_armour", "long_in_close_combat"),
        *("strength", "balance", "heavy", "speed", "firer_running", "firer_vehicle", "firer_vehicle_evading"),
        *("guarding", "charged"),
        *("eyesight_blind", "eyesight_poor", "eyesight_exceptional"),
        *("heading_forward", "heading_oblique", "heading_backward", "hit_standing", "hit_kneeling"),
    )
)
# Modifiers that follow from what is visible of the other figure. Dexterity is secret, so it is not here.
_PLAIN_MODIFIERS = frozenset(
    (
        *("target_kneeling", "target_lying", "target_stationary", "target_running", "target_size", "target_speed"),
        *("target_dim", "other_heavy", "other_four_legs"),
        *("other_standing", "other_kneeling", "other_unaware", "hits_front", "hits_side", "hits_rear"),
    )
)


def sees_encounter(viewer: Viewer, encounter: Encounter | EncounterState) -> bool:
    return viewer.is_gm or not (encounter.rehearsal or encounter.status == Status.PLANNED)


def plays(viewer: Viewer, figure: Figure) -> bool:
    return not viewer.is_gm and figure.sheet.owner_id == viewer.user


def sees_figure(viewer: Viewer, figure: Figure) -> bool:
    return viewer.is_gm or not figure.unseen or plays(viewer, figure)


@dataclass(frozen=True)
class Audience:
    """What a viewer may see of one fight. Viewers with equal audiences are sent the same HTML."""

    is_gm: bool
    own: frozenset[int] = frozenset()
    hidden: frozenset[int] = frozenset()
    # The hidden figures whom only the fog hides. What was seen of them earlier stays in the log.
    fogged: frozenset[int] = frozenset()

    @property
    def without_figures(self) -> "Audience":
        """The audience with no figures of its own, for rendering once what all the players share."""
        return Audience(self.is_gm, frozenset(), self.hidden, self.fogged)


def audience_of(viewer: Viewer, fight: Fight) -> Audience:
    figures = fight.figures.values()
    hidden = frozenset(figure.number for figure in figures if not sees_figure(viewer, figure))
    kept_unseen = {figure.number for figure in fog.kept_unseen(fight)}
    fogged = frozenset() if viewer.is_gm else (fog.out_of_sight(fight) - hidden) | (hidden & kept_unseen)
    return Audience(
        viewer.is_gm,
        own=frozenset(figure.number for figure in figures if plays(viewer, figure)),
        hidden=hidden | fogged,
        fogged=fogged,
    )


def players_map(encounter: EncounterState, map: BattleMap) -> BattleMap:
    """Without its secrets, and if the encounter has ended, without anything that may have been drawn since."""
    if has_secrets(map.lines):
        map = changed(map, lines=disguised(map.lines))
    if not map.withheld:
        return map
    painted = {name: kind for name, kind in map.terrain.items() if name in encounter.terrain}
    return changed(map, lines=(), terrain=painted, pictured=None if map.withheld == Withheld.ALL else map.pictured)


def seen_turn(fight: Fight, hidden: frozenset[int]) -> Turn:
    """The turn as it would stand if the hidden figures did not exist."""
    turn = fight.turn()
    turn.figures = {number: actor for number, actor in turn.figures.items() if number not in hidden}
    if fight.encounter.running and hidden:
        turn.settle()
    return turn


def sees_wait(audience: Audience, action: Action) -> bool:
    """Whether the audience may know that this action is being held."""
    return action.shift != "secret" or action.figure in audience.own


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
    # Each one's name and turns left. They are among the states too.
    conditions: tuple[tuple[str, int | None], ...]
    # The digest of its picture, if it has one.
    portrait: str = ""


def seen_conditions(figure: Figure, now: Moment) -> list[Condition]:
    """`now` is by the players' count."""
    return [condition for condition in figure.conditions if condition.is_seen and not condition.is_over(now)]


def _obvious_states(figure: Figure, hidden: frozenset[int], held: Figure | None, now: Moment) -> Iterator[str]:
    """Visible states, such as "kneeling". None of them names a figure whom the viewer does not see."""
    if figure.unaware:
        yield "unaware"
    if figure.posture != Posture.STANDING:
        yield figure.posture
    yield from (condition.with_time(now) for condition in seen_conditions(figure, now))
    if pace.is_on_guard(figure):
        yield "on guard"
    if figure.held_by and not figure.has_condition("held"):
        yield "held"
    if held and held.number not in hidden:
        yield f"holding {held.label}"
    if figure.riding_in and figure.riding_in.number not in hidden:
        yield f"in {figure.riding_in.label}"
    if any(not zone.secret for zone in figure.zones):
        yield "covering an area"
    if figure.wrecked:
        yield "wrecked"


def glimpse(figure: Figure, hidden: frozenset[int], held: Figure | None, now: Moment) -> Glimpse:
    """`held` is the figure that this one is holding."""
    fallen = figure.sheet.fallen
    states = () if fallen else tuple(_obvious_states(figure, hidden, held, now))
    lying = figure.effective_posture == Posture.LYING
    conditions = tuple((condition.name, condition.turns_left(now)) for condition in seen_conditions(figure, now))
    return Glimpse(
        figure.label,
        figure.effective_side,
        fallen,
        states,
        lying,
        figure.inanimate,
        figure.hex,
        figure.facing,
        conditions,
        portrait=figure.sheet.portrait,
    )


def glimpses(fight: Fight, hidden: frozenset[int], now: Moment) -> dict[int, Glimpse]:
    held = {figure.held_by: figure for figure in fight.present if figure.held_by}
    seen = (figure for figure in fight.present if figure.number not in hidden)
    return {figure.number: glimpse(figure, hidden, held.get(figure.number), now) for figure in seen}


def _public_extras(
    situation: Situation, roller: int, roll: Check | Impact, unseen: frozenset[int]
) -> tuple[Modifier, ...]:
    """The GM's public modifiers on a roll. They are matched by value too, since a secret one may have the same name."""
    extras = [extra for profile in situation.figures if profile.key == roller for extra in profile.extras]
    if roller == situation.attacker.key:
        attacked = (profile for profile in situation.aimed_at if roll.figure in (roller, profile.key))
        extras += [extra for profile in attacked if profile.key not in unseen for extra in profile.against]
    counted = {(item.key, item.value): item for item in roll.modifiers if not item.cancelled}
    public = ((f"extra:{extra.label}", extra.value) for extra in extras if extra.public)
    return tuple(counted[key] for key in public if key in counted)


@dataclass(frozen=True)
class OwnRoll:
    """A player's own die and modifiers. The total and the target would give the other side's numbers away."""

    name: str
    face: str
    modifiers: tuple[Modifier, ...]


@dataclass(frozen=True)
class EntryView:
    """One audience's view of a log entry."""

    entry: Entry
    is_gm: bool
    unseen: frozenset[int]
    own: frozenset[int]
    # The turn number that the audience saw at the time.
    turn: int

    @classmethod
    def for_gm(cls, entry: Entry) -> Self:
        return cls(entry, is_gm=True, unseen=frozenset(), own=frozenset(), turn=entry.turn)

    def name(self, figure: int) -> str:
        return UNSEEN if figure in self.unseen else self.entry.story.names.get(figure, "someone")

    def sees(self, figure: int) -> bool:
        return figure not in self.unseen

    def knows(self, figure: int) -> bool:
        """Whether the audience may see this figure's numbers."""
        return self.is_gm or figure in self.own

    def hits(self, result: Result) -> list[Hit]:
        return [hit for hit in result.hits if self.sees(hit.figure)]

    def words(self) -> Words:
        words = self.entry.story.words
        if self.unseen and is_joining(words):
            seen = [part for part in words if isinstance(part, int) and self.sees(part)]
            return joining(seen, verb=str(words[-1]).strip(" ."))
        return words

    def aftermath(self) -> list[Words]:
        return [words for words in self.entry.story.aftermath if not self.unseen.intersection(words)]

    def own_rolls(self, situation: Situation, result: Result) -> list[OwnRoll]:
        shown = _OWN_MODIFIERS
        if situation.target is None or (self.sees(situation.attacker.key) and self.sees(situation.target.key)):
            shown |= _PLAIN_MODIFIERS
        if situation.kind.task.opposed:
            # In an opposed task, this modifier is the difference in Strength, which would reveal the opponent's.
            shown -= {"strength"}
        rolls: Iterable[Check | Impact] = (*result.checks, *result.impacts)
        own = []
        for roll in rolls:
            # In area fire, a roll's `figure` is its target.
            roller = situation.attacker.key if situation.traits.per_target else roll.figure
            if roll.face is None or roller not in self.own or not self.sees(roll.figure):
                continue
            face = f"{roll.purpose} d10 {roll.face}" if isinstance(roll, Check) else f"percentile {roll.face:02d}"
            modifiers = tuple(item for item in roll.modifiers if item.key in shown and not item.cancelled)
            modifiers += _public_extras(situation, roller, roll, self.unseen)
            own.append(OwnRoll(self.name(roll.figure), face, modifiers))
        return own


def readable(entries: QuerySet[Entry], is_gm: bool) -> QuerySet[Entry]:
    """A coarse filter in the database. `may_read` makes the final decision."""
    return entries if is_gm else entries.filter(secret=False)


def _unseen(figures: Iterable[int], subjects: Subjects, audience: Audience) -> frozenset[int]:
    """The figures that were hidden then or are hidden now: a reveal does not uncover old entries, but hiding covers
    them.
    """
    return (audience.hidden - audience.fogged).union(subjects.unseen).intersection(figures) - audience.own


def in_view(entry: Entry, audience: Audience) -> set[int]:
    """The figures of an entry whom the audience saw at the time. Turn 0 is the set-up, of which players see nothing."""
    named = set(entry.story.names if entry.turn else ())
    return named - _unseen(named, entry.subjects, audience)


def may_read(subjects: Subjects, audience: Audience) -> bool:
    """For an entry that is not secret. It does not need the parsed story, so a long log can be paged quickly."""
    if audience.is_gm:
        return True
    unseen = _unseen(subjects.figures, subjects, audience)
    if subjects.divisible:
        return not unseen.issuperset(subjects.figures)
    return not unseen


def entry_view(entry: Entry, audience: Audience) -> EntryView | None:
    if audience.is_gm:
        return EntryView.for_gm(entry)
    if entry.secret or not may_read(entry.subjects, audience):
        return None
    named = entry.story.names
    unseen = _unseen(named, entry.subjects, audience)
    turn, stragglers = entry.turn, entry.story.stragglers
    if stragglers and audience.own.isdisjoint(stragglers):
        turn += 1
    return EntryView(entry, is_gm=False, unseen=unseen, own=audience.own.intersection(named), turn=turn)
