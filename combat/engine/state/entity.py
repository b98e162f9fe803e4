"""What a ledger can change, and the record of one change."""

from typing import Any, ClassVar, NamedTuple


class Entity:
    """Something with a number in its campaign. Change it only through a `Ledger`."""

    __slots__ = ()

    # Starts its key, which logs store.
    KIND: ClassVar[str]
    # The fields whose changes are effects, and so can be undone.
    TRACKED: ClassVar[tuple[str, ...]]

    number: int
    # Nothing is ever really deleted, so creating and removing are changes of this field.
    removed: bool

    @property
    def key(self) -> str:
        return f"{self.KIND}:{self.number}"


class Effect(NamedTuple):
    key: str
    # "terrain.3,4" is one key of a dictionary, whose value is None when it is absent.
    field: str
    before: Any
    after: Any
