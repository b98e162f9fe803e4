"""Exact odds, worked out stage by stage from the same plans that `resolve` rolls."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import assert_never

from campaign.terms import WoundLevel
from combat.rules import area_fire, collision, fire, fumble, melee, task
from combat.rules.dice import D10, PERCENTILE
from combat.rules.result import Check, Impact
from combat.rules.situation import Profile, Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import FumbleEffect, Kind, Knock, Outcome
from combat.rules.wounds import Blow, force_of, location_at, shifted

FACE = Fraction(1, len(D10))

# Every outcome, in the order that a bar shows them.
OUTCOMES = {
    "kill": "Kill",
    "serious": "Serious",
    "light": "Light",
    "graze": "Graze",
    "none": "No wound",
    "hit": "Hit",
    "cleared": "Cleared",
    "success": "Success",
    "knocked_down": "Knocked down",
    "knocked_back": "Knocked back",
    "bystander": "Bystander hit",
    "blocked": "Blocked",
    "stands": "Stands",
    "miss": "Miss",
    "jammed": "Still jammed",
    "failure": "Failure",
    "fumble_no_effect": "Fumble, no effect",
    "fumble_stray": "Fumble, stray",
    "fumble_jammed": "Fumble, jam",
    "fumble_broken": "Fumble, broken",
}


@dataclass(frozen=True)
class Bar:
    """The chances of what happens to one figure. They add up to 1."""

    name: str
    chances: dict[str, Fraction]


@dataclass(frozen=True)
class Odds:
    bars: tuple[Bar, ...]
    checks: tuple[Check, ...] = ()
    impacts: tuple[Impact, ...] = ()
    band: str = ""


class _Chances(defaultdict[str, Fraction]):
    def __init__(self, situation: Situation, book: Rulebook) -> None:
        super().__init__(Fraction)
        self.situation = situation
        self.book = book

    def wounds(self, chance: Fraction, victim: Profile, blow: Blow) -> None:
        if victim.inanimate:
            self[Outcome.HIT] += chance
            return
        # Counted in whole hundredths, as (location face, wound face) pairs.
        pairs: dict[str, int] = defaultdict(int)
        for face in D10:
            force = force_of(blow, victim, location_at(shifted(face, blow, self.book), self.book), self.book)
            keeps = len(D10) if force.keeps_on is None else min(force.keeps_on, len(D10))
            pairs[force.level] += keeps
            pairs[force.level.shifted(-1)] += len(D10) - keeps
        for level, count in pairs.items():
            self[level] += chance * count * FACE * FACE

    def fumbles(self, check: Check) -> Fraction:
        """Adds the fumbles, and returns the chance of an ordinary miss."""
        chance = check.natural * FACE
        if self.book.ruling("fumble_rule") == "simple":
            self[f"fumble_{FumbleEffect.STRAY}"] += chance
        else:
            for face in D10:
                self[f"fumble_{fumble.on_table(face, self.situation.attacker, self.book).effect}"] += chance * FACE
        return 1 - chance - check.chance

    def bar(self, name: str) -> Bar:
        return Bar(name, {outcome: self[outcome] for outcome in OUTCOMES if self.get(outcome)})


def _fire(situation: Situation, book: Rulebook) -> Odds:
    shot, chances = fire.plan(situation, book), _Chances(situation, book)
    on_target = shot.check.chance / len(fire.may_be_hit(situation))
    chances.wounds(on_target, situation.opponent, shot.blow)
    miss = chances.fumbles(shot.check)
    strays = Fraction(0)
    if fire.may_stray(situation):
        strays = miss * Fraction(book.whole("crowd_chance"), len(PERCENTILE))
    chances["bystander"] = shot.check.chance - on_target + strays
    chances[Outcome.MISS] = miss - strays
    return Odds((chances.bar(situation.opponent.name),), (shot.check,), band=shot.band.label)


def _area_fire(situation: Situation, book: Rulebook) -> Odds:
    volley = area_fire.plan(situation, book)
    bars: list[Bar] = []
    for target, check in zip(situation.targets, volley.checks, strict=True):
        chances = _Chances(situation, book)
        chances.wounds(check.chance, target, volley.blow)
        chances[Outcome.MISS] = 1 - check.chance if bars else chances.fumbles(check)
        bars.append(chances.bar(target.name))
    return Odds(tuple(bars), volley.checks, band=volley.band.label)


def _melee(situation: Situation, book: Rulebook) -> Odds:
    exchange, chances = melee.plan(situation, book), _Chances(situation, book)
    strike, block = exchange.strike, exchange.block
    chances[Outcome.BLOCKED] = strike.chance * (block.chance if block else 0)
    chances.wounds(strike.chance - chances[Outcome.BLOCKED], situation.opponent, exchange.blow)
    chances[Outcome.MISS] = chances.fumbles(strike)
    return Odds((chances.bar(situation.opponent.name),), (strike, block) if block else (strike,))


def _collision(situation: Situation, book: Rulebook) -> Odds:
    impacts = collision.plan(situation, book)
    bars = []
    for impact in impacts:
        chances = _Chances(situation, book)
        down, back = (Fraction(entry + 1, len(PERCENTILE)) for entry in (impact.knock_down, impact.knock_back))
        chances.update({Knock.DOWN: down, Knock.BACK: back - down, Knock.STANDS: 1 - back})
        bars.append(chances.bar(impact.name))
    return Odds(tuple(bars), impacts=tuple(impacts))


def _plain_roll(situation: Situation, book: Rulebook, check: Check, passed: Outcome, failed: Outcome) -> Odds:
    chances = _Chances(situation, book)
    chances.update({passed: check.chance, failed: 1 - check.chance})
    return Odds((chances.bar(check.name),), (check,))


def odds(situation: Situation, book: Rulebook) -> Odds:
    match situation.kind:
        case Kind.FIRE:
            return _fire(situation, book)
        case Kind.AREA_FIRE:
            return _area_fire(situation, book)
        case Kind.MELEE:
            return _melee(situation, book)
        case Kind.COLLISION:
            return _collision(situation, book)
        case Kind.UNJAM:
            return _plain_roll(situation, book, fumble.plan_unjam(situation, book), Outcome.CLEARED, Outcome.JAMMED)
        case Kind.TASK:
            return _plain_roll(situation, book, task.plan(situation, book), Outcome.SUCCESS, Outcome.FAILURE)
        case _:
            assert_never(situation.kind)


def success_chance(checks: tuple[Check, ...]) -> Fraction:
    """That the first roll succeeds and a block, if there is one, fails."""
    attack, *block = checks
    return attack.chance * (1 - block[0].chance if block else 1)


def wound_chances(situation: Situation, victim: Profile, blow: Blow, book: Rulebook) -> dict[WoundLevel, Fraction]:
    """For a blow that has hit."""
    chances = _Chances(situation, book)
    chances.wounds(Fraction(1), victim, blow)
    return {level: chances[level] for level in WoundLevel}
