"""Who shot, struck and was wounded, for the summary of an encounter."""

from collections import Counter, defaultdict
from collections.abc import Container

from campaign.terms import WoundLevel
from combat.engine.edits.by_hand import Injure
from combat.engine.state.conditions import OVER_THE_EDGE
from combat.engine.state.entry import EntryKind, LogEntry
from combat.engine.state.figure import Figure
from combat.engine.state.story import Score, Story
from combat.rules.terms import Outcome

COUNTED = (EntryKind.ROLL, EntryKind.CHANGE)


def fate_of(figure: Figure) -> str:
    """How the figure is out of the fight, in the words of `Score.fate`. Empty if it is not."""
    if figure.wrecked:
        return "wrecked"
    state = next(filter(figure.has_condition, ("surrendered", "fled", OVER_THE_EDGE)), "")
    return figure.sheet.fallen or state.replace("_", " ")


def score_in(end: Story, figure: Figure) -> Score:
    """A figure's line in the ending. Its sheet cannot tell, since it may have been healed or hurt since."""
    for score in end.summary:
        if score.figure == figure.number:
            return score
    return Score(figure=figure.number, name=figure.label)


class Scoreboard:
    def __init__(self) -> None:
        self._counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
        # The latest logged label of each figure that has been counted.
        self.names: dict[int, str] = {}

    def count(self, entry: LogEntry, unseen: Container[int] = (), known: Container[int] | None = None) -> None:
        """For a player, `unseen` figures are left out, and bursts count as one shot unless the firer is `known`."""
        story = entry.story
        if entry.kind == EntryKind.ROLL:
            self._count_roll(story, unseen, known)
        elif story.intent.get("kind") == Injure.kind and isinstance(wounded := story.intent.get("actor"), int):
            self._of(wounded, story, unseen)["wounds_taken"] += 1

    def score(self, figure: int, name: str, fallen: str, fate: str) -> Score:
        return Score(figure=figure, name=name, fallen=fallen, fate=fate, **self._counts.get(figure, Counter()))

    def _of(self, figure: int, story: Story, unseen: Container[int]) -> Counter[str]:
        if figure in unseen:
            return Counter()
        self.names[figure] = story.names.get(figure, "someone")
        return self._counts[figure]

    def _count_roll(self, story: Story, unseen: Container[int], known: Container[int] | None) -> None:
        assert story.situation is not None
        assert story.result is not None
        attacker = story.situation.attacker.key
        own = self._of(attacker, story, unseen)
        # Fire at someone who crosses an area is the same bursts again, so only its hits count.
        if (column := story.situation.traits.counts_as) and not story.situation.kind.is_reaction:
            own[column] += story.situation.bursts if known is None or attacker in known else 1
        own["hits"] += story.result.outcome == Outcome.HELD
        for hit in story.result.hits:
            if hit.figure in unseen or hit.stopped:
                continue
            own["hits"] += 1
            if hit.wound != WoundLevel.NONE:
                own["wounds_dealt"] += 1
                self._of(hit.figure, story, unseen)["wounds_taken"] += 1
