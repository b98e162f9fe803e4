"""The odds, as the roll form shows them."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from django.utils.safestring import SafeString

from combat.display.fragments import fragment, joined
from combat.display.tags import percent
from combat.rules.dice import D10
from combat.rules.odds import OUTCOMES, Bar, Odds, success_chance
from combat.rules.result import Check, Impact, Modifier
from combat.rules.terms import Kind, Purpose


@dataclass(frozen=True)
class _Roll:
    figure: int
    who: str
    base: str
    base_origin: str
    modifiers: tuple[Modifier, ...]
    waived: tuple[str, ...]
    needs: str
    chance: str
    rules_url: str
    # One of many, so its modifiers are folded away.
    folded: bool


def _needs(check: Check) -> str:
    if check.lowest_success >= D10.stop:
        return f"Needs {check.needed}, which no d10 shows"
    if check.needed < check.lowest_success:
        return f"Needs {check.lowest_success}+, as a {check.natural} always fails" if check.natural else "Cannot fail"
    return f"Needs {check.needed}+"


def _bar(bar: Bar) -> SafeString:
    slices = tuple((key, OUTCOMES[key], percent(chance), f"{float(chance):.4f}") for key, chance in bar.chances.items())
    return fragment("roll/bar.html", slices)


def odds_html(kind: Kind, odds: Odds, waived: Collection[str], rules_url: str) -> SafeString:
    def roll(part: Check | Impact, who: str, base: str, origin: str, needs: str, chance: str) -> SafeString:
        own = tuple(item.key for item in part.modifiers if f"{part.figure}:{item.key}" in waived)
        shown = _Roll(part.figure, who, base, origin, part.modifiers, own, needs, chance, rules_url, len(odds.bars) > 2)
        return fragment("roll/check.html", shown)

    def check(part: Check, who: str, chance: Fraction, of: str) -> SafeString:
        band = f"{odds.band} range: " if odds.band and part.purpose == Purpose.ATTACK else ""
        return roll(
            part, who, f"{band}{part.title} {part.difficulty}", part.origin, _needs(part), f"{percent(chance)} {of}"
        )

    pieces = []
    if kind == Kind.COLLISION:
        for impact, bar in zip(odds.impacts, odds.bars, strict=True):
            entries = f"down on 00–{impact.knock_down:02d}, back to {impact.knock_back:02d}"
            chance = f"against CR {impact.against}: {entries if impact.knock_back >= 0 else 'no effect'}"
            pieces += [roll(impact, impact.name, "", "", f"CR {impact.rating}", chance), _bar(bar)]
    elif kind == Kind.AREA_FIRE:
        for part, bar in zip(odds.checks, odds.bars, strict=True):
            pieces += [check(part, part.name, part.chance, "to hit"), _bar(bar)]
    else:
        attack, *block = odds.checks
        of = {Kind.UNJAM: "to clear it", Kind.TASK: "to succeed"}.get(kind, "to hit, unblocked" if block else "to hit")
        pieces.append(check(attack, "Strike" * bool(block), success_chance(odds.checks), of))
        pieces += [check(part, "Block", part.chance, "to block") for part in block]
        pieces.append(_bar(odds.bars[0]))
    return joined(pieces)
