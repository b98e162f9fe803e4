"""What a log entry says. It is stored as JSON and never rewritten."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, JsonValue

from combat.engine.state.entity import Effect
from combat.engine.state.wording import Words, is_joining
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.terms import Frozen


class Score(Frozen):
    """One figure's line in the summary of an ended encounter."""

    figure: int
    name: str
    shots: int = 0
    strikes: int = 0
    hits: int = 0
    wounds_dealt: int = 0
    wounds_taken: int = 0
    fallen: Annotated[str, Field(pattern="^(dead|unconscious)?$")] = ""
    # How the figure was out of the fight, before stun cleared.
    fate: Annotated[str, Field(pattern="^(dead|unconscious|fled|surrendered|over the edge|wrecked)?$")] = ""

    @property
    def state(self) -> str:
        return self.fallen or ("knocked out" if self.fate == "unconscious" else self.fate)


class Credit(Frozen):
    """The player whose act an entry is. It may have been the GM who sent it, by approving."""

    player: str
    # The player typed some of the dice.
    typed: bool = False
    # The player rolled only the block.
    block: bool = False

    def __str__(self) -> str:
        by = f"block by {self.player}" if self.block else f"by {self.player}"
        return f"{by}, dice typed" if self.typed else by


class Subjects(NamedTuple):
    """Whom an entry is about, which decides who may read it. A bystander whom nothing hit is not among them."""

    figures: tuple[int, ...]
    # Everyone in the entry who was hidden at the time.
    unseen: tuple[int, ...]
    # A roll, or a group's joining, can be told with some of its figures left out.
    divisible: bool

    @classmethod
    def of(cls, words: Sequence[str | int], parties: Sequence[int], unseen: Sequence[int]) -> "Subjects":
        """`parties` made a roll, were aimed at or were hit. Any other entry has none."""
        if parties:
            return cls(tuple(dict.fromkeys(parties)), tuple(unseen), divisible=True)
        return cls(tuple(part for part in words if isinstance(part, int)), tuple(unseen), is_joining(words))

    def concern(self, figure: int) -> bool:
        """Whether the entry belongs in the history of a figure whom it names."""
        return figure in self.figures or not self.divisible


class Step(Frozen):
    """An entry's place among the steps of one intent, such as a move under fire or a tactic's action."""

    # That intent, as `Intent.stored` gives it. Empty for a plain edit.
    of: dict[str, JsonValue] = {}
    # The number of the entry with which it began.
    first: int
    index: int
    # What the intent led to here, if the GM's correction has put something else in its place.
    replaces: dict[str, JsonValue] = {}


class Story(Frozen):
    version: Literal[1] = 1
    words: Words = ()
    names: dict[int, str] = {}
    # The figures who were hidden at the time.
    unseen: tuple[int, ...] = ()
    # Unseen figures who alone had actions left, so that the players' marker was already in the next turn.
    stragglers: tuple[int, ...] = ()
    # Labels that changed, as (former, new), such as a copy's on coming into sight. For the GM alone.
    renamed: tuple[tuple[str, str], ...] = ()
    summary: tuple[Score, ...] = ()
    # What was chosen, as `Intent.stored` gives it. A change without one is replayed by its effects.
    intent: dict[str, JsonValue] = {}
    # Why the figure's tactic chose that. For the GM alone.
    reason: str = ""
    credit: Credit | None = None
    step: Step | None = None
    # It tells of what time did, such as ending a condition. The effects are in the entry that moved the count.
    lapse: bool = False
    # Of an edit that led to such things: how many of its effects are its own. A replay leaves the rest to upkeep.
    own_effects: int | None = None

    # The rest is for rolls.
    situation: Situation | None = None
    result: Result | None = None
    aftermath: tuple[Words, ...] = ()
    # In a correction: the lines of the aftermath that tell of the present, and not of the roll.
    since: tuple[Words, ...] = ()
    # The effects that made or treated its wounds.
    consequences: tuple[Effect, ...] = ()
    # In a correction, and in its undo or redo: the number of the entry as first made.
    corrects: int | None = None

    @property
    def is_reaction(self) -> bool:
        return self.situation is not None and self.situation.kind.is_reaction

    @property
    def subjects(self) -> Subjects:
        parties = []
        if self.situation and self.result:
            parties = [profile.key for profile in (self.situation.attacker, *self.situation.aimed_at)]
            parties += [hit.figure for hit in self.result.hits]
        return Subjects.of(self.words, parties, self.unseen)
