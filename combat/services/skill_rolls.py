"""Rolls a skill from a sheet between fights. It is a task whose difficulty the GM has not named."""

from campaign.access import Seat
from campaign.models import Character
from campaign.terms import CharacterKind, RefusedError, quoted
from combat.engine.state.sheet import Sheet
from combat.models import Combatant
from combat.rulebook.store import rulebook_for
from combat.rules import dice, task
from combat.rules.result import Check
from combat.rules.situation import Situation
from combat.rules.terms import Kind, Purpose
from combat.rules.values import changed
from combat.services import chat
from combat.store.loading import load_sheet


def _checks(sheet: Sheet, skill: str, face: int) -> list[Check]:
    """The one die against each of the campaign's difficulties, the hardest first."""
    roller, book = sheet.profile(None, {"skill": sheet.skills[skill]}), sheet.book
    tasks = (Situation(kind=Kind.TASK, attacker=roller, difficulty=row.key) for row in book.difficulties)
    checks = (changed(task.plan(situation, book), face=face) for situation in tasks)
    return sorted(checks, key=lambda check: -check.difficulty)


def _verdict(checks: list[Check]) -> str:
    if passed := next((check for check in checks if check.passed), None):
        return f"enough for {passed.title}"
    return f"a natural {checks[0].face} fails" if checks[0].botched else f"short of {checks[-1].title}"


def roll(seat: Seat, character: Character, skill: str) -> str:
    """Posts the roll, and returns it in a sentence. A GM's roll for an NPC is private: the name may be a secret."""
    sheet = load_sheet(character, rulebook_for(seat.campaign))
    if Combatant.fighting(seat.campaign).filter(character=character).exists():
        raise RefusedError(f"{sheet} is in a fight: try a task there")
    if sheet.fallen:
        raise RefusedError(f"{sheet} is {sheet.fallen}")
    if skill not in sheet.skills:
        raise RefusedError(f"{sheet} does not have the skill {quoted(skill)}")
    face = dice.Dice(rng=dice.RNG).roll(Purpose.TASK, dice.D10, skill)
    checks = _checks(sheet, skill, face)
    total, text = face + checks[0].bonus, f"for {sheet}'s {skill}: {_verdict(checks)}"
    working = ", ".join([f"d10 {face}", *(f"{item.label} {item.value:+}" for item in checks[0].modifiers)])
    is_secret = seat.is_gm and character.kind != CharacterKind.PLAYER
    chat.post(seat, text, result=str(total), working=working, to=seat.user if is_secret else None)
    return f"{total} {text}."
