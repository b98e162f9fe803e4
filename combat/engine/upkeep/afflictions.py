"""Giving and ending conditions, the harm that they do, and the words for it."""

from campaign.locations import Location
from campaign.terms import WoundLevel
from combat.engine.state.belongings import Wound
from combat.engine.state.conditions import MAX_CONDITIONS, Condition
from combat.engine.state.duration import Moment
from combat.engine.state.encounter import EncounterState
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.wording import Words, words
from combat.rules.terms import Posture, signed
from combat.rules.values import changed

Bearer = Figure | EncounterState

# A player reads the wounds on his own sheet.
_SECRET_CAUSE = "an unknown cause"
_DEEDS = ("fled", "surrendered")


def is_same(first: Condition, second: Condition) -> bool:
    return first.state == second.state or first.name.casefold() == second.name.casefold()


def begun(condition: Condition, now: Moment) -> Condition:
    return changed(condition, until=now.after(condition.turns), turns=None) if condition.turns else condition


def _longer(new: Condition, old: Condition, now: Moment) -> Condition:
    """The new one's values, to the later of the two ends."""
    ends = begun(new, now).until, begun(old, now).until
    if ends[0] and not (ends[1] and ends[0].has_reached(ends[1])):
        return changed(new, until=old.until, turns=old.turns)
    return new


def give(fight: Fight, bearer: Bearer, condition: Condition, now: Moment | None = None) -> Condition:
    """Returns it as the bearer now has it. Before the start, or in reserve, its time does not run yet."""
    now = now or fight.encounter.now
    if fight.encounter.running and not (isinstance(bearer, Figure) and bearer.reserve):
        condition = begun(condition, now)
    others = [other for other in bearer.conditions if not is_same(condition, other)]
    for old in bearer.conditions:
        if old not in others:
            condition = _longer(condition, old, now)
    fight.set(bearer, conditions=(*others[: MAX_CONDITIONS - 1], condition))
    return condition


def take_off(fight: Fight, bearer: Bearer, condition: Condition) -> None:
    fight.set(bearer, conditions=tuple(other for other in bearer.conditions if other != condition))


def is_told(bearer: Bearer, condition: Condition) -> bool:
    """Whether the players' log has it. An obvious state may still have a secret modifier."""
    return not condition.secret or (isinstance(bearer, Figure) and condition.is_seen and not condition.modifier)


def _subject(bearer: Bearer) -> Figure | str:
    return bearer if isinstance(bearer, Figure) else "The scene"


def _reads_as_a_state(bearer: Bearer, condition: Condition) -> bool:
    """A one-off's name may be any words, such as "Darkness"."""
    return bool(condition.key) or (condition.secret and is_told(bearer, condition))


def beginning(bearer: Bearer, condition: Condition, now: Moment) -> Words:
    lasting = f" for {condition.time_left(now)}" if condition.is_timed else ""
    if _reads_as_a_state(bearer, condition):
        return words(_subject(bearer), f" {'has' if condition.name in _DEEDS else 'is'} {condition.name}{lasting}.")
    modifier = f" {signed(condition.modifier)}" if condition.modifier else ""
    return words(_subject(bearer), f": {condition.name}{modifier}{lasting}.")


def ending(bearer: Bearer, condition: Condition, verb: str = "ends") -> Words:
    if _reads_as_a_state(bearer, condition) and condition.name not in _DEEDS:
        return words(_subject(bearer), f" is no longer {condition.name}.")
    return words(_subject(bearer), f": {condition.name} {verb}.")


def do_damage(fight: Fight, figure: Figure, condition: Condition) -> None:
    """All that one condition does to a figure is one wound, which grows."""
    sheet, cause = figure.sheet, _SECRET_CAUSE if condition.secret else condition.name
    was = sheet.fallen
    if wound := next((wound for wound in sheet.wounds if wound.cause == cause), None):
        fight.set(wound, shock=wound.shock + condition.damage)
    else:
        fight.add_wound(figure, Wound(Location.UPPER_TORSO, WoundLevel.NONE, shock=condition.damage, cause=cause))
    fight.note_lapse(figure, f" takes {condition.damage} shock from {condition.name}.", secret=condition.secret)
    if sheet.fallen != was:
        fight.set(figure, posture=Posture.LYING, down=max(figure.down, fight.book.whole("wound_recovery")))
        fight.note_lapse(figure, f" is {sheet.fallen}.")


def stop_cause(fight: Fight, figure: Figure, wound: Wound) -> list[Words]:
    """First aid on the harm that a condition has done ends the condition, unless nobody knows what it is."""
    causes = [one for one in figure.conditions if one.damage and one.name == wound.cause and not one.secret]
    for condition in causes:
        take_off(fight, figure, condition)
    return [ending(figure, condition) for condition in causes]
