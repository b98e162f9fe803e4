"""The odds and dangers of what a player has chosen, in a few words."""

from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

from campaign.terms import plain
from combat.engine.actions.charge import in_brief
from combat.engine.kinds import roll_of
from combat.engine.play import Assessment
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.rules import fire
from combat.rules.odds import Odds, success_chance
from combat.rules.result import Check, Modifier
from combat.rules.situation import Profile, Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Knock, Option, Outcome, signed
from combat.web.board import routes
from combat.web.characters.traits import gives
from combat.web.common.body import Covered, covered
from combat.web.common.tags import percent

_KEPT_UNDER_FIRE = "Whoever enters it before your next action is fired at, friend or foe."
# More names than this would push the button off a phone.
_NAMED = 5


class Chance(NamedTuple):
    """It has no odds of a wound, which would give armour away."""

    percent: str
    of: str
    facts: str = ""
    # The other figure's numbers matter, and ordinary ones stood in for them.
    estimate: bool = False
    # Each one whom a blast may hit.
    caught: str = ""
    cover: Covered | None = None
    # The chance of a hit that misses the cover.
    clear: str = ""
    # What else the weapon does.
    gives: str = ""


def _modifiers(modifiers: tuple[Modifier, ...]) -> list[str]:
    return [
        f"{item.label}\N{NO-BREAK SPACE}{signed(item.value)}" for item in modifiers if item.value and not item.cancelled
    ]


def chance_of_check(check: Check, of: str, estimate: bool = False, lead: str = "") -> Chance:
    needs = f"Needs {check.lowest_success}+" if check.chance else "No d10 will do"
    facts = " · ".join(filter(None, [needs, lead, *_modifiers(check.modifiers)]))
    return Chance(percent(check.chance), of, facts, estimate)


def _caught(situation: Situation, odds: Odds) -> list[tuple[Profile, Fraction]]:
    """Each one's chance of being hit in an area or a blast, misses allowed for. The likeliest come first."""
    found = []
    if situation.traits.per_target and not situation.kind.is_reaction:
        found = [(target, check.chance) for target, check in zip(situation.targets, odds.checks, strict=True)]
    elif situation.is_at_a_hex:
        there = fire.may_be_hit(situation)
        found = [(figure, odds.checks[0].chance / len(there)) for figure in there]
    for bar in odds.bars:
        if bar.exposed is not None:
            found.append((situation.exposed[bar.exposed], 1 - bar.chances.get(Outcome.MISS, Fraction(0))))
    return sorted((pair for pair in found if pair[1]), key=lambda pair: -pair[1])


def _listed(caught: list[tuple[Profile, Fraction]]) -> str:
    named = ", ".join(f"{figure.name}\N{NO-BREAK SPACE}{percent(chance)}" for figure, chance in caught[:_NAMED])
    return f"{named} and {len(caught) - _NAMED} more" if len(caught) > _NAMED else named


def spared_by(fight: Fight, actor: Figure) -> set[int]:
    """The figures that a player would rather not hit: the actor, its vehicle, and anyone who is no enemy."""
    others = (other.number for other in fight.present if not (actor.opposes(other) or other.inanimate))
    return {actor.number, actor.vehicle, *others}


def danger(fight: Fight, actor: Figure, assessment: Assessment) -> str:
    if assessment.route:
        return routes.fire_warning(fight, actor, assessment.route.path)
    if assessment.situation is None or assessment.odds is None:
        return ""
    spared = spared_by(fight, actor)
    at_risk = [pair for pair in _caught(assessment.situation, assessment.odds) if pair[0].key in spared]
    return f"In danger: {_listed(at_risk)}." if at_risk else ""


def _with_cover(chance: Chance, assessment: Assessment, on_a_map: bool, book: Rulebook) -> Chance:
    """Only of a target whom the attacker sees. What else lies on the way may be unexplored."""
    situation, odds = assessment.situation, assessment.odds
    assert situation is not None
    assert odds is not None
    target = None if situation.traits.scatters or situation.is_at_a_hex else next(iter(situation.aimed_at), None)
    if target is None or target.inanimate or any(item.about == "wall" for item in assessment.objections):
        return chance
    if not (target.cover or (on_a_map and situation.traits.ranged)):
        return chance
    return chance._replace(cover=covered(target, book), clear=percent(odds.bars[0].clear))


def with_condition(chance: Chance | None, assessment: Assessment, book: Rulebook) -> Chance | None:
    """Its chance is that of a hit, or else that of a wound, which would give armour away."""
    if chance is None or assessment.situation is None:
        return chance
    weapon = assessment.situation.attacker.weapon
    condition = gives(weapon.condition, weapon.turns, book, is_gm=False)
    traits, action = assessment.situation.traits, roll_of(assessment.situation.kind)
    is_used = (traits.ranged or traits.blockable) and not action.harmless
    if not (condition and is_used):
        return chance
    return chance._replace(gives=f"Whoever it {'wounds' if weapon.only_on_a_wound else 'hits'} is {condition}.")


def chance_of(
    assessment: Assessment, book: Rulebook, spared: Collection[int] = (), on_a_map: bool = False
) -> Chance | None:
    """Of those in a blast, it leaves the `spared` to `danger`."""
    situation, odds = assessment.situation, assessment.odds
    if situation is None or odds is None:
        return None
    traits, aim = situation.traits, roll_of(situation.kind).players_aim
    if odds.impacts:
        own, others = (percent(bar.chances.get(Knock.DOWN, Fraction(0))) for bar in odds.bars)
        facts = f"{situation.attacker.name} goes down {own}"
        if assessment.route and assessment.route.steps:
            facts += f" · A charge of {plain(assessment.route.metres)} m"
        return Chance(
            others, aim(situation), " · ".join([facts, *roll_of(situation.kind).hints(situation)]), estimate=True
        )
    if not odds.checks:
        return Chance("", "Nobody is in the area now.", _KEPT_UNDER_FIRE)
    distance = f"{plain(situation.distance)} m, {odds.band.lower()} range" if traits.ranged else ""
    if Option.CHARGE in situation.options:
        distance = in_brief(book, assessment.route)
    estimate = situation.kind.task.opposed or traits.blockable or situation.is_at_a_hex
    chance = _with_cover(
        chance_of_check(odds.checks[0], aim(situation), estimate, distance), assessment, on_a_map, book
    )
    if traits.per_target:
        others = ", ".join(f"{check.name} {percent(check.chance)}" for check in odds.checks[1:])
        return chance._replace(of="; also ".join(filter(None, [chance.of, others])))
    enemies = [pair for pair in _caught(situation, odds) if pair[0].key not in spared]
    return chance._replace(percent=percent(success_chance(odds.checks)), caught=_listed(enemies))
