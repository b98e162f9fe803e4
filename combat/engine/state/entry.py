"""One item of the log. What it says and did never changes; only its marks do."""

from dataclasses import dataclass, field

from campaign.terms import Term
from combat.engine.state.entity import Effect, Entity
from combat.engine.state.story import Story


class EntryKind(Term):
    ROLL = "roll"
    CHANGE = "change"
    TURN = "turn"
    SHEET = "sheet"
    NOTE = "note"
    END = "end"
    UNDO = "undo"
    REDO = "redo"
    # Tells of a change made outside the encounter, which is taken back where it was made.
    NOTICE = "notice"
    # Edits the map. It can be undone, but no log shows it.
    MAP = "map"
    # Sums up the folded entries before it, and is their one Undo.
    SUMMARY = "summary"


REWINDS = (EntryKind.UNDO, EntryKind.REDO)
# Undo passes over these, and they neither move the turn nor clear what can be redone.
ASIDES = (*REWINDS, EntryKind.NOTICE)


@dataclass(slots=True, eq=False)
class LogEntry(Entity):
    KIND = "entry"
    TRACKED = ("struck", "flagged", "remark")

    kind: EntryKind
    story: Story
    turn: int = 0
    effects: list[Effect] = field(default_factory=list)
    # For the GM alone.
    secret: bool = False
    struck: bool = False
    # It would have gone differently after the correction of an earlier roll.
    flagged: bool = False
    # For the GM: why it is flagged, or what a summary says now that its entries have been corrected.
    remark: str = ""
    # The GM's log shows it inside the summary that follows. No log shows a folded undo or redo: it is of a map's edit.
    folded: bool = False
    author: str = ""
    # The idempotency key of the write that made it.
    token: str = ""
    number: int = 0
    removed: bool = False

    @property
    def stands(self) -> bool:
        """Whether it is part of the fight as it now is."""
        return not self.struck and self.kind not in REWINDS

    @property
    def first_rolled(self) -> int:
        return self.story.corrects or self.number

    @property
    def position(self) -> tuple[int, int]:
        """Its place in the order of play. A correction has the place of what it corrects."""
        step = self.story.step
        return (step.first, step.index) if step else (self.first_rolled, 0)
