"""What a player has chosen, and its odds, in a few words."""

from fractions import Fraction
from typing import NamedTuple, assert_never

from campaign.terms import plain
from combat.display.tags import percent
from combat.engine.actions.move import WorkDoor
from combat.engine.actions.take_aim import TakeAim
from combat.engine.actions.task import NO_SKILL_NEEDED
from combat.engine.choice import Choice, Deed
from combat.engine.figure import Figure
from combat.engine.intent import Intent
from combat.engine.play import Assessment
from combat.rules.odds import success_chance
from combat.rules.result import Check, Modifier
from combat.rules.terms import Kind, Knock, Posture, counted, signed

POSTURES = {Posture.STANDING: "stand up", Posture.KNEELING: "kneel", Posture.LYING: "lie down"}


class Chance(NamedTuple):
    """It has no odds of a wound, which would give armour away."""

    percent: str
    of: str
    facts: str = ""
    # The other figure's numbers matter, and ordinary ones stood in for them.
    estimate: bool = False


def _modifiers(modifiers: tuple[Modifier, ...]) -> list[str]:
    return [f"{item.label} {signed(item.value)}" for item in modifiers if item.value and not item.cancelled]


def chance_of_check(check: Check, of: str, estimate: bool = False, lead: str = "") -> Chance:
    needs = f"Needs {check.lowest_success}+" if check.chance else "No d10 will do"
    facts = " · ".join(filter(None, [needs, lead, *_modifiers(check.modifiers)]))
    return Chance(percent(check.chance), of, facts, estimate)


def chance_of(assessment: Assessment) -> Chance | None:
    situation, odds = assessment.situation, assessment.odds
    if situation is None or odds is None:
        return None
    match situation.kind:
        case Kind.FIRE | Kind.AREA_FIRE | Kind.CROSSING:
            first = situation.aimed_at[0]
            distance = f"{plain(situation.distance)} m, {odds.band.lower()} range"
            chance = chance_of_check(odds.checks[0], "to hit", first.inanimate, distance)
            others = ", ".join(f"{check.name} {percent(check.chance)}" for check in odds.checks[1:])
            return chance._replace(of=f"to hit {first.name}; also {others}") if others else chance
        case Kind.BLAST:
            return chance_of_check(odds.checks[0], "to land on target")
        case Kind.MELEE | Kind.GRAPPLE:
            chance = chance_of_check(odds.checks[0], "to hit, unblocked", estimate=True)
            return chance._replace(percent=percent(success_chance(odds.checks)))
        case Kind.COLLISION:
            own, others = (percent(bar.chances.get(Knock.DOWN, Fraction(0))) for bar in odds.bars)
            facts = f"{situation.attacker.name} goes down {own}"
            if assessment.route and assessment.route.steps:
                facts += f" · A charge of {plain(assessment.route.metres)} m"
            return Chance(others, "to knock down", facts, estimate=True)
        case Kind.UNJAM:
            return chance_of_check(odds.checks[0], "to clear it")
        case Kind.TASK | Kind.BREAK_FREE | Kind.MORALE | Kind.FIRST_AID:
            return chance_of_check(odds.checks[0], "to succeed")
        case _:
            assert_never(situation.kind)


def _attack(choice: Choice, verb: str, weapon: str) -> str:
    manner = [weapon]
    if choice.deed == Deed.AREA_FIRE:
        manner.append(counted(choice.bursts, "burst"))
    if choice.hasty:
        manner.append("hasty")
    if choice.called and choice.deed == Deed.FIRE:
        manner.append(f"called: {choice.called.label}")
    if choice.all_shots:
        manner.append("all shots")
    return f"{verb} {choice.target} ({', '.join(manner)})"


def in_words(actor: Figure, choice: Choice, intent: Intent, assessment: Assessment) -> str:
    """To follow "asks to"."""
    weapons = actor.sheet.weapons
    weapon = weapons[choice.weapon - 1].name if 0 < choice.weapon <= len(weapons) else "bare hands"
    match choice.deed:
        case Deed.FIRE:
            return _attack(choice, "take aim at" if isinstance(intent, TakeAim) else "fire at", weapon)
        case Deed.AREA_FIRE:
            return _attack(choice, "spray the area round", weapon)
        case Deed.STRIKE:
            return _attack(choice, "strike", weapon)
        case Deed.TACKLE:
            return f"tackle {choice.target}"
        case Deed.UNJAM:
            return f"unjam the {weapon}"
        case Deed.TASK:
            skill = "" if choice.skill == NO_SKILL_NEEDED else f" ({choice.skill})"
            return f"try “{choice.label}”{skill}" if choice.label else f"try a task{skill}"
        case Deed.MOVE:
            assert assessment.route is not None
            return f"{assessment.route.gait} {plain(assessment.route.metres)} m"
        case Deed.PACE:
            return f"count as {choice.movement}"
        case Deed.POSTURE:
            return POSTURES[choice.posture]
        case Deed.DRAW:
            return f"ready the {weapon}" if choice.weapon else "go bare-handed"
        case Deed.RELOAD:
            return f"reload the {weapon}"
        case Deed.GET_UP:
            return "get up"
        case Deed.DOOR:
            return "open a door" if isinstance(intent, WorkDoor) and intent.open else "close a door"
        case Deed.HASTEN:
            return "attack hastily"
        case Deed.END:
            return "end the action"
        case _:
            assert_never(choice.deed)
