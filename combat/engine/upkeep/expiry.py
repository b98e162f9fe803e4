"""What time does: it starts and ends whatever lasts for some turns, and conditions do their damage."""

from collections.abc import Callable

from combat.engine.state.answers import per_roster
from combat.engine.state.conditions import Condition
from combat.engine.state.duration import Moment
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.recovery import will_recover
from combat.engine.upkeep import afflictions, residues
from combat.engine.upkeep.afflictions import Bearer


@per_roster
def _bearers(fight: Fight) -> list[Bearer]:
    """Those who have left count too, since they may come back."""
    everyone: list[Bearer] = [fight.encounter, *(figure for figure in fight.figures.values() if not figure.removed)]
    return [one for one in everyone if one.conditions and any(own.is_timed or own.damage for own in one.conditions)]


@per_roster
def is_needed(fight: Fight) -> bool:
    """Whether anything in the fight is timed. An ordinary fight pays for this test alone."""
    return bool(_bearers(fight) or fight.encounter.sources)


def _is_gone(bearer: Bearer) -> bool:
    return isinstance(bearer, Figure) and (bearer.left or bearer.sheet.fallen == "dead")


def _end(fight: Fight, bearer: Bearer, condition: Condition) -> None:
    afflictions.take_off(fight, bearer, condition)
    if _is_gone(bearer):
        fight.note_lapse()
        return
    fight.note_lapse(*afflictions.ending(bearer, condition), secret=not afflictions.is_told(bearer, condition))
    if condition.until and (row := fight.book.condition(condition.then)):
        following = afflictions.give(fight, bearer, Condition.of(row), condition.until)
        fight.note_lapse(*afflictions.beginning(bearer, following, condition.until), secret=following.secret)


def _end_conditions(fight: Fight, is_past: Callable[[Moment], bool]) -> None:
    for bearer in _bearers(fight):
        while due := next((one for one in bearer.conditions if one.until and is_past(one.until)), None):
            _end(fight, bearer, due)


def _start_clocks(fight: Fight, now: Moment) -> None:
    for bearer in _bearers(fight):
        waits = isinstance(bearer, Figure) and (bearer.unaware or bearer.reserve)
        if not waits and any(condition.turns for condition in bearer.conditions):
            fight.set(bearer, conditions=tuple(afflictions.begun(condition, now) for condition in bearer.conditions))
            fight.note_lapse()


def end_due(fight: Fight) -> None:
    """Upkeep calls it before and after each move of the marker."""
    now = fight.encounter.now
    residues.end_due(fight)
    _start_clocks(fight, now)
    _end_conditions(fight, now.has_reached)


def begin_turn(fight: Fight, turn: int) -> None:
    """Once for each turn, before its actions are dealt. A condition of N turns does its damage N times."""
    top = Moment(turn)
    _end_conditions(fight, lambda end: end.turn < turn)
    for figure in _bearers(fight):
        if isinstance(figure, Figure) and not (figure.inanimate or figure.reserve):
            for condition in figure.conditions:
                if condition.damage and not (condition.turns or _is_gone(figure)):
                    afflictions.do_damage(fight, figure, condition)
    _end_conditions(fight, top.has_reached)
    _start_clocks(fight, top)


def all_are_waiting(fight: Fight) -> bool:
    """Whether nobody can act, but somebody will when enough turns have passed."""
    actors = [figure for figure in fight.actors.values() if not figure.unaware]
    if fight.encounter.exploring or any(figure.able for figure in actors):
        return False
    return any(will_recover(one) and all(own.until for own in one.conditions if own.skips) for one in actors)


def end_with_the_encounter(fight: Fight) -> None:
    for bearer in _bearers(fight):
        fight.set(bearer, conditions=tuple(condition for condition in bearer.conditions if not condition.is_timed))
