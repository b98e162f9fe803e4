"""Something that waits for a person: a player's act for the GM, or a blow for the player who may block it."""

from zlib import crc32

from pydantic import JsonValue

from combat.rules.terms import Frozen


class Request(Frozen):
    # The figure who acts. He has one request at most.
    actor: int
    # How things stood for him. It lapses when they no longer do.
    moment: str
    # Dice that are already thrown, by `Die.field`.
    faces: dict[str, int] = {}

    # For a player's act: his `Choice`.
    choice: dict[str, JsonValue] = {}
    author: str = ""
    # What he asked, to follow "asks to". It is kept because a request that has lapsed can no longer be worked out.
    words: str = ""
    # Either of these closes it. It stays only to tell the player so, until he acts again or dismisses it.
    declined: bool = False
    lapsed: bool = False

    # For a blow: the strike, as `Intent.stored` gives it, and whom it is aimed at.
    strike: dict[str, JsonValue] = {}
    blocker: int | None = None

    @property
    def key(self) -> str:
        """An answer names this, so that it cannot land on a request that the GM has not seen."""
        return f"{self.actor}-{crc32(self.model_dump_json().encode())}"
