"""The log's sentences. A figure is named only when one is shown, since its name depends on who looks."""

from collections.abc import Sequence

from pydantic import StrictInt

from combat.engine.state.figure import Figure

# Text, and the numbers of figures.
Words = tuple[str | StrictInt, ...]
# As `words` takes them.
Part = str | int | Figure


def words(*parts: Part) -> Words:
    return tuple(part.number if isinstance(part, Figure) else part for part in parts)


def listing(figures: Sequence[int]) -> Words:
    """Such as "Guard 1, Guard 2 and Guard 3"."""
    listed: list[str | int] = [part for figure in figures for part in (", ", figure)]
    if len(figures) > 1:
        listed[-2] = " and "
    return tuple(listed[1:])


def being(figures: Sequence[int], state: str) -> Words:
    """Such as "Guard 1 and Guard 2 are in reserve."; `state` is all that follows the verb."""
    return *listing(figures), f" {'are' if len(figures) > 1 else 'is'} {state}"


def joining(figures: Sequence[int], verb: str = "join") -> Words:
    """`verb` is "arrive" for reserves."""
    return *listing(figures), f" {verb}." if len(figures) > 1 else f" {verb}s."


def is_joining(words: Sequence[str | int]) -> bool:
    return len(words) > 1 and words[-1] in (" join.", " arrive.")


def listed(figures: Sequence[Figure]) -> list[Part]:
    return list(listing([figure.number for figure in figures]))
