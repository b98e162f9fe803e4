"""Conditions as the GM's dialogs list them."""

from typing import NamedTuple

from combat.engine.state.conditions import OVER_THE_EDGE, Condition
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.rules.terms import Pace, counted, signed

_APPLIES = {"rolls": "every d10", "against": "attacks against"}


class Listed(NamedTuple):
    name: str
    # What it does, and for how long.
    facts: str
    key: str = ""
    time_left: str = ""


def _facts(condition: Condition) -> list[str]:
    modifiers = [(condition.applies, condition.modifier), *condition.modifiers, ("initiative", condition.initiative)]
    facts = [f"{_APPLIES.get(kind, kind)} {signed(amount)}" for kind, amount in modifiers if amount]
    if condition.skips:
        facts.append("skips actions")
    if condition.pace != Pace.RUN:
        facts.append("cannot move" if condition.pace == Pace.STILL else f"a {condition.pace} at most")
    if condition.damage:
        facts.append(f"{condition.damage} shock a turn")
    return facts if condition.is_seen and not (condition.secret and condition.modifier) else [*facts, "secret"]


def _ends(fight: Fight, condition: Condition) -> list[str]:
    if until := condition.until:
        return [
            f"ends as turn {until.turn} begins"
            if until.point is None
            else f"ends in turn {until.turn} at point {until.point}"
        ]
    if condition.turns:
        return ["its time runs once he is in the fight and alert" if fight.encounter.running else "from the start"]
    return []


def borne(fight: Fight, conditions: tuple[Condition, ...]) -> list[Listed]:
    now = fight.encounter.now
    return [
        Listed(one.name, ", ".join([*_facts(one), *_ends(fight, one)]), time_left=one.time_left(now))
        for one in conditions
    ]


def on_offer(fight: Fight, figure: Figure) -> list[Listed]:
    """A timed one can be given again. Only a fall takes anyone over the edge."""
    lasting = {condition.state for condition in figure.conditions if not condition.is_timed}
    offers = []
    for row in () if figure.inanimate else fight.book.conditions:
        if row.key != OVER_THE_EDGE and row.key not in lasting:
            usual = f"usually {counted(row.turns, 'turn')}" if row.turns else "until cleared"
            offers.append(Listed(row.name, ", ".join([*_facts(Condition.of(row)), usual]), row.key))
    return offers
