"""What a correction or a replay changes, as sentences to compare."""

from typing import NamedTuple

from combat.engine.history.flagged import Replayed
from combat.engine.state.entry import EntryKind, LogEntry
from combat.engine.state.story import Story
from combat.knowledge.visibility import EntryView
from combat.models import Entry
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.web.log.narration import card_for


class Difference(NamedTuple):
    was: str
    now: str


def unlogged(situation: Situation, result: Result) -> EntryView:
    """A result that is in no log, to be told like one that is."""
    story = Story(situation=situation, result=result, names={figure.key: figure.name for figure in situation.figures})
    entry = Entry(number=0, kind=EntryKind.ROLL)
    entry.story = story
    return EntryView.for_gm(entry)


def outcome_of(situation: Situation, result: Result) -> str:
    return str(card_for(unlogged(situation, result)))


def outcome_told(entry: LogEntry) -> str:
    story = entry.story
    assert story.situation is not None
    assert story.result is not None
    return outcome_of(story.situation, story.result)


def _told(entry: LogEntry) -> str:
    """As the log has it, without the note on what it corrects."""
    story = entry.story
    plain = Entry(number=0, kind=entry.kind)
    own = tuple(line for line in story.aftermath if line not in story.since)
    plain.story = story.model_copy(update={"corrects": None, "aftermath": own})
    return str(card_for(EntryView.for_gm(plain)))


def difference_of(replayed: Replayed) -> Difference:
    was = _told(replayed.entry) if replayed.entry else "Nothing."
    if replayed.impossible:
        return Difference(was, f"Struck out, since {replayed.impossible}.")
    now = _told(replayed.replacement) if replayed.replacement else was
    if replayed.replacement and now == was:
        now += " (It changes in a detail that this line leaves out.)"
    return Difference(was, now)
