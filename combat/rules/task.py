"""Tasks: one d10 against a difficulty."""

from campaign.terms import Eyesight
from combat.rules.dice import Dice
from combat.rules.modifiers import Modifiers, rolled
from combat.rules.result import Check, Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Hindrance, Origin, Outcome, Purpose

_HINDRANCES = {Hindrance.DIM: "Dim light", Hindrance.LOW: "Lying or covered", Hindrance.FAR: "Far off"}


def _strength(modifiers: Modifiers, situation: Situation) -> None:
    divisor = int(modifiers.book.ruling("attribute_divisor"))
    own, holders = situation.attacker.strength // divisor, situation.opponent.strength // divisor
    if own != holders:
        why = f"{own} against {holders}"
        modifiers.add("strength", "Strength", own - holders, Origin.HOUSE, why, row="rulings-attribute_divisor")


def _notice(situation: Situation, book: Rulebook) -> Check:
    sentry, prowler = situation.attacker, situation.opponent
    modifiers = Modifiers(book, sentry, "fire_modifiers")
    if sentry.eyesight not in (Eyesight.AVERAGE, Eyesight.EXCELLENT):
        modifiers.row(f"eyesight_{sentry.eyesight}", f"{sentry.name}'s eyesight")
    # The roll is Simple already, so having no Stealth is no worse than level 0.
    if prowler.skill:
        modifiers.add("stealth", "Stealth", -prowler.skill, Origin.HOUSE, f"{prowler.name}'s level")
    for hindrance in situation.hindrances:
        modifiers.harder(f"notice_{hindrance}", _HINDRANCES[hindrance], Origin.HOUSE)
    modifiers.own()
    # A campaign may have removed Simple from its difficulties, and then its easiest serves.
    row = min(book.difficulties, key=lambda row: (row.key != situation.kind.task.difficulty, row.target))
    return modifiers.task(Purpose.TASK, row.key)


def plan(situation: Situation, book: Rulebook) -> Check:
    figure, rule = situation.attacker, situation.kind.task
    if rule.notices:
        return _notice(situation, book)
    modifiers = Modifiers(book, figure)
    if rule.coolness:
        modifiers.add("coolness", "Coolness", figure.coolness, Origin.HOUSE, f"{figure.name}'s score")
    else:
        modifiers.skill()
    if rule.opposed:
        _strength(modifiers, situation)
    modifiers.own()
    return modifiers.task(Purpose.TASK, rule.difficulty or situation.difficulty)


def resolve(situation: Situation, book: Rulebook, dice: Dice) -> Result:
    check = rolled(plan(situation, book), dice, f"{situation.kind.label.capitalize()} roll")
    return Result(outcome=Outcome.SUCCESS if check.passed else Outcome.FAILURE, checks=(check,))
