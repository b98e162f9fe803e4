"""What a fight notes about the change in hand, until `upkeep.log.close` makes an entry of it."""

from typing import Any, NamedTuple

from combat.engine.state.entry import EntryKind
from combat.engine.state.wording import Words


class Said(NamedTuple):
    """What the log will say of the change in hand."""

    words: Words
    kind: EntryKind
    secret: bool
    folded: bool
    # Why the entry is flagged, if it is.
    flag: str
    # The other fields of its story.
    story: dict[str, Any]


class Lapse(NamedTuple):
    """Something that the passing of time has done. With no words, the log does not tell of it."""

    words: Words
    secret: bool


class Before(NamedTuple):
    """How things stood for the players when the change in hand began."""

    turn: int = 0
    # The figures whom the fog did not hide.
    in_sight: frozenset[int] = frozenset()
    # The figures who had actions left in the turn, if the players saw none of them.
    stragglers: frozenset[int] = frozenset()
