"""The odds, as the roll form shows them."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple

from django.utils.safestring import SafeString

from combat.engine.kinds import roll_of
from combat.rules.blast import caught_check
from combat.rules.dice import D10
from combat.rules.odds import OUTCOMES, Bar, Odds, success_chance
from combat.rules.result import Check, Impact, Modifier
from combat.rules.situation import Landing, Profile, Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Knock, Outcome, Purpose, Ring, counted
from combat.web.common.body import Covered, covered
from combat.web.common.fragments import fragment, joined
from combat.web.common.tags import exact_percent, percent

# In a blast, those who are less likely than this to be hit fold away.
_SLIGHT = Fraction(2, 100)
_OF_A_THROW = {
    **OUTCOMES,
    "hit": "On target",
    "miss": "Wide",
    "fumble_no_effect": "Fumble, wide",
    "fumble_jammed": "Dud, jam",
    "fumble_broken": "Dud, broken",
}


class OddsView(NamedTuple):
    """What the odds are of, and how to show them."""

    situation: Situation
    book: Rulebook
    waived: Collection[str]
    rules_url: str
    # A word for each figure whom the attacker would not wish to hit, such as "friend".
    company: Mapping[int, str]
    # A shot's target is then drawn even when nothing covers it.
    on_a_map: bool = False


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
    # For a collision: the ratings, and the table's entries.
    table: str = ""


class _Shown(NamedTuple):
    verdict: _Verdict
    waived: tuple[str, ...]
    rules_url: str
    # One of many, so its modifiers are folded away.
    folded: bool
    company: str
    cover: Covered | None


class _Slice(NamedTuple):
    outcome: str
    label: str
    percent: str
    exact: str
    share: str


class _Exposed(NamedTuple):
    """One figure's chances in a blast."""

    figure: int
    name: str
    company: str
    where: str
    chance: str
    exact: str
    slices: tuple[_Slice, ...]
    # The roll for this figure, in the ring where it is most likely to be caught.
    roll: _Shown
    # Such as "stunned 40%".
    afflicted: str


class _Blast(NamedTuple):
    likely: tuple[_Exposed, ...]
    slight: tuple[_Exposed, ...]
    slight_summary: str
    touches_nobody: bool
    # Follows "being hit".
    gives: str


def _needs(check: Check) -> str:
    if check.lowest_success >= D10.stop:
        return f"Needs {check.needed}, which no d10 shows"
    if check.needed < check.lowest_success:
        return f"Needs {check.lowest_success}+, as a {check.natural} always fails" if check.natural else "Cannot fail"
    return f"Needs {check.needed}+"


def _counting(modifiers: tuple[Modifier, ...]) -> tuple[Modifier, ...]:
    return tuple(item for item in modifiers if item.value)


def _check_verdict(odds: Odds, check: Check, who: str, chance: Fraction, aim: str) -> _Verdict:
    base = f"{check.title} {check.difficulty}"
    if odds.band and check.purpose == Purpose.ATTACK:
        base = f"{odds.band} range: {base}"
    shown = f"{percent(chance)} {aim}"
    return _Verdict(
        check.figure, who, _needs(check), shown, _counting(check.modifiers), base, check.origin, exact_percent(chance)
    )


def _impact_verdict(impact: Impact, bar: Bar) -> _Verdict:
    """Leads with the worst that may happen to the figure. The bar has the rest."""
    worst = next((knock for knock in (Knock.DOWN, Knock.BACK) if bar.chances.get(knock)), None)
    happens = f"{percent(bar.chances[worst])} {worst.label}" if worst else "stands"
    table = f"CR {impact.rating}, hit by CR {impact.against}"
    if impact.knock_down >= 0:
        table += f": down on 00–{impact.knock_down:02d}"
    if impact.knock_back > impact.knock_down:
        table += f"{',' if impact.knock_down >= 0 else ':'} back on {impact.knock_down + 1:02d}–{impact.knock_back:02d}"
    return _Verdict(impact.figure, impact.name, happens, "", _counting(impact.modifiers), table=table)


def _verdicts(situation: Situation, odds: Odds) -> list[list[_Verdict]]:
    """For each bar, those that stand above it."""
    action = roll_of(situation.kind)
    if odds.impacts:
        return [[_impact_verdict(*pair)] for pair in zip(odds.impacts, odds.bars, strict=True)]
    if situation.traits.per_target:
        return [[_check_verdict(odds, check, check.name, check.chance, action.aim)] for check in odds.checks]
    aim, chance = action.aim, success_chance(odds.checks)
    if len(odds.checks) == 1:
        return [[_check_verdict(odds, odds.checks[0], "", chance, aim)]]
    attack, block = odds.checks
    return [
        [
            _check_verdict(odds, attack, action.tab.label, chance, f"{aim}, unblocked"),
            _check_verdict(odds, block, "Block", block.chance, "to block"),
        ]
    ]


def _slices(bar: Bar, labels: Mapping[str, str] = OUTCOMES) -> tuple[_Slice, ...]:
    return tuple(
        _Slice(key, labels[key], percent(part), exact_percent(part), f"{float(part):.4f}")
        for key, part in bar.chances.items()
    )


def _shown(
    verdict: _Verdict, view: OddsView, target: Profile | None = None, folded: bool = False, company: str = ""
) -> _Shown:
    own = tuple(item.key for item in verdict.modifiers if f"{verdict.figure}:{item.key}" in view.waived)
    is_drawn = target and not target.inanimate and (target.cover or (view.on_a_map and view.situation.traits.ranged))
    return _Shown(
        verdict, own, view.rules_url, folded, company, covered(target, view.book) if target and is_drawn else None
    )


def _chance_of_hit(bar: Bar) -> Fraction:
    return 1 - bar.chances.get(Outcome.MISS, Fraction(0))


def _afflicted(bar: Bar, view: OddsView) -> str:
    """The chance of the weapon's condition, if it has one."""
    row = view.book.condition_called(view.situation.attacker.weapon.condition) if bar.afflicted else None
    return f"{row.name} {percent(bar.afflicted)}" if row else ""


def _likeliest_landing(view: OddsView, exposed: int) -> Landing:
    """The spot that is aimed at, or for a figure whom that does not reach, the nearest miss that does."""
    reaching = (landing for landing in view.situation.landings if exposed in (*landing.inner, *landing.outer))
    return next(reaching, Landing())


def _exposed(odds: Odds, bar: Bar, view: OddsView) -> _Exposed:
    assert bar.exposed is not None
    figure, chance = view.situation.exposed[bar.exposed], _chance_of_hit(bar)
    ring = figure.ring or Ring.OUTER
    check = caught_check(figure, ring, view.book)
    verdict = _check_verdict(odds, check, "", check.chance, f"to be hit in the {ring} ring")
    roll = _shown(verdict, view, view.situation.caught_by(_likeliest_landing(view, bar.exposed), bar.exposed))
    where = f"{ring} ring" if figure.ring else "if it misses"
    if roll.cover and roll.cover.shelters and not roll.cover.waived:
        where += " · " + ", ".join(dict.fromkeys(shelter.name.lower() for shelter in roll.cover.shelters))
    company = view.company.get(figure.key, "")
    return _Exposed(
        figure.key,
        figure.name,
        company,
        where,
        percent(chance),
        exact_percent(chance),
        _slices(bar),
        roll,
        _afflicted(bar, view),
    )


def _blast_html(odds: Odds, view: OddsView) -> SafeString:
    """The throw, then everyone whom it may hit: friends first, and the likeliest first."""
    ((verdict,),) = _verdicts(view.situation, odds)
    likely: list[_Exposed] = []
    slight: list[_Exposed] = []
    for bar in sorted(filter(_chance_of_hit, odds.bars[1:]), key=_chance_of_hit, reverse=True):
        (likely if _chance_of_hit(bar) >= _SLIGHT else slight).append(_exposed(odds, bar, view))
    likely.sort(key=lambda figure: not figure.company)
    summary = f"{counted(len(slight), 'other' if likely else 'figure')} under {percent(_SLIGHT)}"
    if spared := [figure.name for figure in slight if figure.company]:
        summary += f", including {', '.join(spared)}"
    weapon, gives = view.situation.attacker.weapon, ""
    if row := view.book.condition_called(weapon.condition):
        gives = f" (and {row.name}, if wounded)" if weapon.only_on_a_wound else f" and {row.name}"
    return joined(
        [
            fragment("roll/check.html", _shown(verdict, view)),
            fragment("roll/bar.html", _slices(odds.bars[0], _OF_A_THROW)),
            fragment(
                "roll/blast.html",
                _Blast(tuple(likely), tuple(slight), summary, weapon.touches_nobody, gives),
            ),
        ]
    )


def odds_html(odds: Odds, view: OddsView) -> SafeString:
    if view.situation.traits.scatters:
        return _blast_html(odds, view)
    pieces = []
    is_attack = view.situation.traits.ranged or view.situation.traits.blockable
    targets = view.situation.aimed_at if is_attack else ()
    for verdicts, bar, target in zip_longest(_verdicts(view.situation, odds), odds.bars, targets):
        for verdict in verdicts:
            shown = _shown(
                verdict,
                view,
                target if verdict is verdicts[0] else None,
                len(odds.bars) > 2 or (bool(odds.impacts) and view.on_a_map),
                view.company.get(verdict.figure, ""),
            )
            pieces.append(fragment("roll/check.html", shown))
        pieces.append(fragment("roll/bar.html", _slices(bar)))
        if afflicted := _afflicted(bar, view):
            pieces.append(fragment("roll/afflicted.html", afflicted))
    return joined(pieces)
