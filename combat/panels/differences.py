"""What a correction or a replay changes, as sentences to compare."""

from typing import NamedTuple

from combat.display.narration import card_for
from combat.engine.corrections import Replayed
from combat.models import Entry, Story
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.visibility import Telling


class Difference(NamedTuple):
    was: str
    now: str


def unlogged(situation: Situation, result: Result) -> Telling:
    """A result that is in no log, to be told like one that is."""
    story = Story(situation=situation, result=result, names={figure.key: figure.name for figure in situation.figures})
    entry = Entry(number=0, kind=Entry.Kind.ROLL)
    entry.story = story
    return Telling.for_gm(entry)


def outcome_of(situation: Situation, result: Result) -> str:
    return str(card_for(unlogged(situation, result)))


def outcome_told(entry: Entry) -> str:
    story = entry.story
    assert story.situation is not None
    assert story.result is not None
    return outcome_of(story.situation, story.result)


def difference_of(replayed: Replayed) -> Difference:
    was = outcome_told(replayed.entry)
    if replayed.correction:
        return Difference(was, outcome_told(replayed.correction))
    if replayed.impossible:
        return Difference(was, f"Struck out, since {replayed.impossible}.")
    if replayed.undecided:
        return Difference(was, f"Stays flagged for you to correct, since {replayed.undecided}.")
    return Difference(was, was)
