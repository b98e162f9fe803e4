"""A roll in the log, with only what one reader may know of it. Actions make their sentences from this."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from campaign.terms import plain
from combat.rules.result import Hit, Result
from combat.rules.situation import Profile, Situation
from combat.rules.terms import Option, counted

_MANNER = {Option.CAREFUL_AIM: "aimed", Option.HASTY: "hasty", Option.BLIND: "blind", Option.CROWD: "into a crowd"}


class Reader(Protocol):
    @property
    def is_gm(self) -> bool: ...

    def name(self, figure: int) -> str: ...

    def sees(self, figure: int) -> bool: ...

    def knows(self, figure: int) -> bool:
        """Whether the reader may have the figure's numbers."""


@dataclass(frozen=True)
class Report:
    reader: Reader
    situation: Situation
    result: Result
    # The intent as it was stored.
    chosen: Mapping[str, object]

    @property
    def target(self) -> str:
        return self.reader.name(self.situation.target.key) if self.situation.target else ""

    @property
    def hits(self) -> list[Hit]:
        return [hit for hit in self.result.hits if self.reader.sees(hit.figure)]

    @property
    def tally(self) -> str:
        aimed = [hit for hit in self.hits if not (hit.stray or hit.stopped)]
        return counted(len(aimed), "hit") if aimed else "no hits"

    def seen(self, figures: Iterable[Profile]) -> list[str]:
        return [self.reader.name(figure.key) for figure in figures if self.reader.sees(figure.key)]

    @property
    def means(self) -> str:
        """Such as " (Rifle, 10 m, close range, hasty)"."""
        reader, situation, attacker = self.reader, self.situation, self.situation.attacker
        if not reader.sees(attacker.key):
            return ""
        facts = [attacker.weapon.name]
        if reader.knows(attacker.key):
            if situation.traits.per_target:
                facts.append(counted(situation.bursts, "burst"))
            # The range would place a hidden target. Among seen targets, leaving it out would betray the hidden one.
            if self.result.band and (reader.is_gm or self.seen(situation.aimed_at)):
                facts.append(f"{plain(situation.distance)} m, {self.result.band.lower()} range")
            facts += [manner for option, manner in _MANNER.items() if option in situation.options]
        return f" ({', '.join(filter(None, facts))})" if any(facts) else ""
