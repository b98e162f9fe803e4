"""Whether a logged entry would come out differently on a replayed fight, and the words for why."""

import random
from decimal import Decimal

from campaign.terms import RefusedError
from combat.engine.actions.crossing import Crossing
from combat.engine.actions.exploring import Explore, StartCount
from combat.engine.actions.intent import Intent
from combat.engine.actions.move import Move
from combat.engine.actions.notice import Notice
from combat.engine.actions.roll import Roll
from combat.engine.history.history import LoggedStep, Play
from combat.engine.history.replay import Replay, Rolled, StepOutcome
from combat.engine.state.entry import EntryKind, LogEntry
from combat.rules.dice import BadFaceError, Dice
from combat.rules.resolution import resolve
from combat.rules.situation import Situation
from combat.rules.terms import Kind
from combat.rules.values import changed


def with_own_dice(replay: Replay, situation: Situation, entry: LogEntry | None, rng: random.Random | None) -> Rolled:
    """Resolves with the entry's dice. `rng` rolls any that is missing or out of range; with no `rng`, this raises."""
    faces = entry.story.result.faces if entry and entry.story.result else {}
    while True:
        try:
            return Rolled(situation, resolve(situation, replay.book, Dice(rng=rng, named=faces)))
        except BadFaceError as unfit:
            if rng is None:
                raise
            del faces[unfit.die.field]


def net_result(rolled: Rolled | None) -> list[object]:
    """What a roll did, without its arithmetic."""
    if rolled is None:
        return []
    situation, result = rolled
    parties = [(profile.key, bool(profile.speed)) for profile in (situation.attacker, *situation.aimed_at)]
    hits = [changed(hit, name="", steps=(), damage=Decimal(0)) for hit in result.hits]
    knocks = [(impact.figure, impact.knock, impact.phases) for impact in result.impacts]
    fumble = (result.fumble.effect, result.fumble.dam) if result.fumble else None
    landing = result.landing.place if result.landing else None
    return [parties, situation.label, result.outcome, hits, knocks, fumble, landing]


def facts_differ(now: Replay, was: Replay, roll: Roll) -> bool:
    """Whether the roll would be made on other facts in one replay than in the other."""

    def facts(replay: Replay) -> Situation | str:
        try:
            return replay.situation_of(roll)
        except RefusedError as refusal:
            return str(refusal)

    return facts(now) != facts(was)


def reads_differently(entry: LogEntry, now: StepOutcome, was: StepOutcome) -> bool:
    """Whether a correction has made the entry's text untrue. Entries that only move the turn are ignored."""
    if entry.kind == EntryKind.TURN or now.told is None or not (entry.flagged or now.told != was.told):
        return False
    story = entry.story
    aftermath = [line for line in story.aftermath if line not in story.since]
    return now.told != (() if story.situation else story.words, aftermath)


def is_prevented(replay: Replay, roll: Roll, refusal: RefusedError) -> bool:
    """Whether the figure's or the weapon's state forbids the roll. Other refusals may be due to a rule change."""
    if refusal.field in ("actor", "wound"):
        return True
    weapon = roll.carried(replay) if replay.among([roll.actor]) else None
    if weapon is None:
        # For example, a weapon taken from a figure who, after the correction, had not fallen.
        return f"carriedweapon:{roll.weapon}" in replay.moved
    if refusal.field not in ("weapon", "bursts"):
        return False
    return bool(weapon.trouble) or refusal.field == "bursts" or roll.kind == Kind.UNJAM


def _is_under_fire(step: Intent | None) -> bool:
    return isinstance(step, Crossing) or bool(getattr(step, "first_steps", None))


def _of_sentries(replay: Replay, logged: Intent | None, step: Intent | None) -> str:
    """Empty unless it is they who make the difference."""
    if isinstance(step, Notice):
        return f"{replay.figures[step.actor].label} would roll to notice {replay.figures[step.target or 0].label}"
    if isinstance(step, Move) and isinstance(logged, Move) and replay.encounter.exploring:
        return f"{replay.figures[step.actor].label} would {'be noticed on the way' if step.first_steps else 'go on'}"
    if isinstance(step, StartCount | Explore):
        return "the party would explore" if isinstance(step, Explore) else "the count would start"
    is_theirs = any(one and (one.automatic or isinstance(one, Notice)) for one in (logged, step))
    return "the sentries would have done otherwise" if is_theirs else ""


def why_diverged(replay: Replay, play: Play, logged: LoggedStep | None, step: Intent | None) -> str:
    """A clause on why the intent now leads to `step` in place of the logged entry."""
    try:
        if logged:
            logged.intent.completed(replay).require_possible(replay)
    except RefusedError as refusal:
        return str(refusal)
    if why := _of_sentries(replay, logged.intent if logged else None, step):
        return why
    if isinstance(step, Crossing):
        return f"{replay.figures[step.target or 0].label} would come under fire"
    who = replay.figures[play.timing.actor].label if play.timing else "the figure"
    if step and step.reason:
        return f"{who}'s tactic would {'choose otherwise' if logged else 'go on'}: {step.reason}"
    if _is_under_fire(step):
        return f"{who} would come under fire"
    if step is None:
        return f"{who} would have stopped before this"
    if logged is None:
        return f"{who} would have gone on"
    if _is_under_fire(logged.intent):
        return f"{who} would not come under that fire"
    return f"{who} would have turned to another target"
