"""Moves rounds in and out of a magazine whose size has changed, so that none is lost."""

from typing import Any, NamedTuple

from campaign.terms import MAX_SPARE


class Ammunition(NamedTuple):
    """The fields of a carried weapon that count its rounds."""

    rounds: int
    unloaded: int
    spare: int | None

    def _unloading(self, count: int) -> "Ammunition":
        """A negative count puts rounds back, as far as they have not been spent."""
        count = max(count, -self.unloaded, -self.unloaded if self.spare is None else -self.spare)
        spare = None if self.spare is None else min(self.spare + count, MAX_SPARE)
        return Ammunition(self.rounds - count, min(self.unloaded + count, MAX_SPARE), spare)

    def fitted(self, magazine: int) -> "Ammunition":
        return self._unloading(self.rounds - magazine)

    def moved(self, before: Any, after: Any, magazine: int | None) -> "Ammunition":
        """Applies an effect on the rounds, which may date from a larger magazine. They move by the same number."""
        moved = self._replace(rounds=self.rounds + int(after - before))
        if moved.rounds < 0:
            return moved._unloading(moved.rounds)._replace(rounds=0)
        if magazine is None or moved.rounds <= magazine:
            return moved
        has_shrunk = self.unloaded or after > magazine
        return moved.fitted(magazine) if has_shrunk else moved._replace(rounds=magazine)
