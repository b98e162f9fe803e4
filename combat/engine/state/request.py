"""Something that waits for a person: a player's act for the GM, or a blow for the player who may block it."""

from zlib import crc32

from pydantic import JsonValue

from combat.rules.terms import Frozen


class Request(Frozen):
    # The figure who acts. Each has one request at most.
    actor: int
    # A fingerprint of how things stood for that figure. The request lapses when it changes.
    moment: str
    # Dice that are already thrown, by `Die.field`.
    faces: dict[str, int] = {}

    # For a player's act: the `Choice`.
    choice: dict[str, JsonValue] = {}
    author: str = ""
    # The words that follow "asks to". They are stored because a lapsed request can no longer be worked out.
    words: str = ""
    # Either closes the request. It stays only to tell the player, who dismisses it or acts again.
    declined: bool = False
    lapsed: bool = False

    # For a blow: the strike, as `Intent.stored` gives it, and whom it is aimed at.
    strike: dict[str, JsonValue] = {}
    blocker: int | None = None

    @property
    def key(self) -> str:
        """An answer names this, so that it cannot land on a request that the GM has not seen."""
        return f"{self.actor}-{crc32(self.model_dump_json().encode())}"
