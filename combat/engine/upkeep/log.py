"""Closes a change as a log entry, which records whom the players could see at the time."""

from combat.engine.board import facing, fog
from combat.engine.state.answers import per_arrangement
from combat.engine.state.change import Before
from combat.engine.state.encounter import Status
from combat.engine.state.entity import Effect
from combat.engine.state.entry import ASIDES, EntryKind, LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.story import Story
from combat.engine.state.unsettled import Unsettled
from combat.engine.upkeep import labels, reserves
from combat.engine.upkeep.settling import settle


@per_arrangement
def _in_sight(fight: Fight) -> frozenset[int]:
    return frozenset(fight.figures) - fog.out_of_sight(fight)


@per_arrangement
def _able_and_seen(fight: Fight) -> list[Figure]:
    unseen = facing.concealed(fight)
    return [figure for number, figure in fight.actors.items() if number not in unseen and figure.able]


def _stragglers(fight: Fight, in_sight: frozenset[int]) -> frozenset[int]:
    if fight.up is None or (fight.up.number in in_sight and not fight.up.unseen):
        return frozenset()
    seen = _able_and_seen(fight)
    if not seen or any(figure.next_action for figure in seen):
        return frozenset()
    return frozenset(number for number, figure in fight.actors.items() if figure.next_action and figure.able)


def mark(fight: Fight) -> None:
    """Notes how things stand for the players as a change begins. Whoever builds a fight calls it once."""
    in_sight = _in_sight(fight)
    fight.unsettled = Unsettled()
    fight.before = Before(fight.encounter.turn, in_sight, _stragglers(fight, in_sight))


def missed(fight: Fight) -> frozenset[int]:
    """Those whom the fog hid both before the change in hand and after it."""
    return fog.out_of_sight(fight) - fight.before.in_sight


def look(fight: Fight) -> None:
    """Ends a change for the players, who take in what is now in view."""
    fog.look(fight)
    mark(fight)
    labels.number_the_seen(fight, fight.before.in_sight)


def draft(fight: Fight, story: Story, kind: EntryKind, secret: bool, past: bool = False) -> LogEntry:
    """An entry that is not yet in the log, naming its figures as they are now.

    The story of a `past` step says for itself whom the fog hid then.
    """
    mentioned = [part for line in (story.words, *story.aftermath) for part in line if isinstance(part, int)]
    if story.situation:
        mentioned += [profile.key for profile in story.situation.figures]
    figures = [fight.figures[number] for number in dict.fromkeys(mentioned)]
    unseen = {*story.unseen, *(figure.number for figure in figures if figure.unseen)}
    fogged = fog.out_of_sight(fight).intersection(mentioned) - fight.before.in_sight
    # A corrected roll says for itself who was seen at its time.
    if story.corrects and story.situation:
        fogged -= {profile.key for profile in story.situation.figures}
    elif past:
        fogged = frozenset()
    unseen |= fogged
    names = {figure.number: figure.label for figure in figures}
    # A straggler who comes into view takes the players' marker back to its turn.
    is_shown = not fight.before.stragglers.isdisjoint(names.keys() - unseen)
    stragglers = () if is_shown else tuple(sorted(fight.before.stragglers))
    story = story.model_copy(update={"names": names, "unseen": tuple(sorted(unseen)), "stragglers": stragglers})
    return LogEntry(kind, story, fight.before.turn, secret=secret)


def append(fight: Fight, entry: LogEntry) -> LogEntry:
    # A figure who has come into sight since the entry was drafted has a number by now.
    names = {number: fight.figures[number].label for number in entry.story.names}
    if names != entry.story.names:
        entry.story = entry.story.model_copy(update={"names": names})
    fight.take_number(entry)
    fight.created.append(entry)
    fight.entries.append(entry)
    return entry


def gather(fight: Fight, entry: LogEntry) -> None:
    """Makes a logged entry part of the next one to be closed, so that one Undo takes back both."""
    fight.effects.append(Effect(entry.key, "struck", True, False))


def close(fight: Fight) -> LogEntry | None:
    """Logs what was last said, with every effect since the entry before."""
    said, encounter = fight.said, fight.encounter
    if not fight.keeps_log:
        settle(fight)
        if fight.unsettled.rearranged:
            fight.unsettled = Unsettled()
        fight.arrived = []
    if said is None:
        return None
    entry = draft(fight, Story(words=said.words, **said.story), said.kind, said.secret)
    entry.folded, entry.flagged, entry.remark = said.folded, bool(said.flag), said.flag
    if entry.kind not in ASIDES:
        own_effects = len(fight.effects)
        settle(fight)
        fight.set(encounter, redo=())
        if fight.lapses and not entry.story.intent:
            entry.story = entry.story.model_copy(update={"own_effects": own_effects})
    look(fight)
    fight.set(encounter, revision=encounter.revision + 1)
    entry.turn = entry.turn or encounter.turn
    entry.secret |= encounter.status == Status.PLANNED
    if encounter.running and (renamed := labels.changes_in(fight.effects)):
        entry.story = entry.story.model_copy(update={"renamed": renamed})
    entry.effects, fight.effects, fight.said = fight.effects, [], None
    append(fight, entry)
    if fight.arrived or fight.lapses:
        _tell_what_followed(fight, entry)
    return entry


def _tell_what_followed(fight: Fight, cause: LogEntry) -> None:
    """Arrivals and lapses get entries of their own, since the one that moved the count may be secret."""
    told = [(Story(words=lapse.words, lapse=True), lapse.secret) for lapse in fight.lapses if lapse.words]
    if fight.arrived:
        told.append((Story(words=reserves.arriving(fight.arrived)), False))
    fight.arrived, fight.lapses = [], []
    if not told:
        return
    gather(fight, cause)
    *earlier, (last, is_secret) = told
    for story, secret in earlier:
        gather(fight, append(fight, draft(fight, story, EntryKind.CHANGE, secret)))
        fight.set(fight.encounter, revision=fight.encounter.revision + 1)
    fight.say(*last.words, secret=is_secret, lapse=last.lapse)
    close(fight)
