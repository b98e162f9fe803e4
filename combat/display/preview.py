"""The odds, as the roll form shows them."""

from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple, assert_never

from django.utils.safestring import SafeString

from combat.display.fragments import fragment, joined
from combat.display.tags import exact_percent, percent
from combat.rules.dice import D10
from combat.rules.odds import OUTCOMES, Bar, Odds, success_chance
from combat.rules.result import Check, Impact, Modifier
from combat.rules.terms import Kind, Purpose


class _Verdict(NamedTuple):
    """What one roll needs, and why."""

    figure: int
    who: str
    needs: str
    chance: str
    modifiers: tuple[Modifier, ...]
    base: str = ""
    base_origin: str = ""
    exact: str = ""


class _Shown(NamedTuple):
    verdict: _Verdict
    waived: tuple[str, ...]
    rules_url: str
    # One of many, so its modifiers are folded away.
    folded: bool


class _Slice(NamedTuple):
    outcome: str
    label: str
    percent: str
    exact: str
    share: str


def _needs(check: Check) -> str:
    if check.lowest_success >= D10.stop:
        return f"Needs {check.needed}, which no d10 shows"
    if check.needed < check.lowest_success:
        return f"Needs {check.lowest_success}+, as a {check.natural} always fails" if check.natural else "Cannot fail"
    return f"Needs {check.needed}+"


def _check_verdict(odds: Odds, check: Check, who: str, chance: Fraction, aim: str) -> _Verdict:
    base = f"{check.title} {check.difficulty}"
    if odds.band and check.purpose == Purpose.ATTACK:
        base = f"{odds.band} range: {base}"
    shown = f"{percent(chance)} {aim}"
    return _Verdict(check.figure, who, _needs(check), shown, check.modifiers, base, check.origin, exact_percent(chance))


def _impact_verdict(impact: Impact) -> _Verdict:
    effect = "no effect"
    if impact.knock_back >= 0:
        effect = f"down on 00–{impact.knock_down:02d}, back to {impact.knock_back:02d}"
    chance = f"against CR {impact.against}: {effect}"
    return _Verdict(impact.figure, impact.name, f"CR {impact.rating}", chance, impact.modifiers)


def _single_roll(odds: Odds, aim: str) -> list[_Verdict]:
    return [_check_verdict(odds, odds.checks[0], "", success_chance(odds.checks), aim)]


def _exchange(odds: Odds) -> list[_Verdict]:
    if len(odds.checks) == 1:
        return _single_roll(odds, "to hit")
    strike, block = odds.checks
    return [
        _check_verdict(odds, strike, "Strike", success_chance(odds.checks), "to hit, unblocked"),
        _check_verdict(odds, block, "Block", block.chance, "to block"),
    ]


def _verdicts(kind: Kind, odds: Odds) -> list[list[_Verdict]]:
    """For each bar, those that stand above it."""
    match kind:
        case Kind.FIRE:
            return [_single_roll(odds, "to hit")]
        case Kind.BLAST:
            return [_single_roll(odds, "to land on target"), *([] for _ in odds.bars[1:])]
        case Kind.AREA_FIRE | Kind.CROSSING:
            return [[_check_verdict(odds, check, check.name, check.chance, "to hit")] for check in odds.checks]
        case Kind.MELEE | Kind.GRAPPLE:
            return [_exchange(odds)]
        case Kind.COLLISION:
            return [[_impact_verdict(impact)] for impact in odds.impacts]
        case Kind.UNJAM:
            return [_single_roll(odds, "to clear it")]
        case Kind.TASK | Kind.BREAK_FREE | Kind.MORALE | Kind.FIRST_AID:
            return [_single_roll(odds, "to succeed")]
        case _:
            assert_never(kind)


def _bar_html(bar: Bar) -> SafeString:
    slices = (
        _Slice(key, OUTCOMES[key], percent(part), exact_percent(part), f"{float(part):.4f}")
        for key, part in bar.chances.items()
    )
    return fragment("roll/bar.html", tuple(slices))


def odds_html(kind: Kind, odds: Odds, waived: Collection[str], rules_url: str) -> SafeString:
    pieces = []
    for verdicts, bar in zip(_verdicts(kind, odds), odds.bars, strict=True):
        for verdict in verdicts:
            own = tuple(item.key for item in verdict.modifiers if f"{verdict.figure}:{item.key}" in waived)
            pieces.append(fragment("roll/check.html", _Shown(verdict, own, rules_url, folded=len(odds.bars) > 2)))
        pieces.append(_bar_html(bar))
    return joined(pieces)
