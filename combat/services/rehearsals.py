"""One run of a forecast, opened as a rehearsal and played a step at a time with that run's dice."""

from campaign.services.writing import writing
from campaign.terms import RefusedError, Tactic
from combat.engine.actions.intent import Intent
from combat.engine.edits import duplication, lifetime
from combat.engine.forecast import forecast, raids
from combat.engine.forecast.runs import toss_for
from combat.engine.play import play
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.tactics import interrupting
from combat.models import Encounter
from combat.services.fights import StaleError, Submission, commit, created_once, service
from combat.services.forecasts import SEED
from combat.store.loading import load_fight
from combat.store.log import entries_of
from combat.store.saving import save, save_encounter


def open_rehearsal(submission: Submission, run: int, party: Tactic) -> int:
    """Makes a running copy, where that run of the forecast begins. Returns its number."""
    return created_once(submission.idempotency_key, lambda: _running_copy(submission, run, party).number)


def _running_copy(submission: Submission, run: int, party: Tactic) -> Encounter:
    with writing(submission.campaign) as locked:
        source = load_fight(locked, Encounter.objects.get(campaign=locked, number=submission.encounter))
        if submission.revision != source.encounter.revision:
            raise StaleError
        forecast.require_contest(source)
        source = forecast.detached(source)
        forecast.give_party_tactic(source, party)
        encounter = save_encounter(locked, duplication.planned_like(source.encounter, rehearse=True))
        fight = load_fight(locked, encounter)
        duplication.bring_figures(fight, source, rehearse=True)
        save(fight)
        # Afresh, so that the first entry is the start alone.
        fight = load_fight(locked, Encounter.objects.get(pk=encounter.pk))
        if source.encounter.running:
            duplication.take_up(fight, source)
        else:
            lifetime.start(fight, toss_for(run))
        commit(fight, submission.author)
    return encounter


@service
def step(fight: Fight, run: int) -> None:
    """Plays whatever the figure who is up does next."""
    if not fight.encounter.rehearsal:
        raise RefusedError("only a rehearsal can be stepped through")
    fight.require_running()
    if raids.is_raid(fight) and not forecast.is_over(fight) and raids.keep_moving(fight):
        return
    if fight.up is None or forecast.is_over(fight):
        raise RefusedError(f"the fight is decided: {forecast.verdict(fight) or 'nobody can act'}. Undo steps back")
    if forecast.give_away(fight) or forecast.call_reserves(fight):
        return
    rolls = entries_of(fight).filter(kind=EntryKind.ROLL, struck=False).count()
    intent: Intent | None = forecast.morale_due(fight)
    if intent is None:
        chosen, reason = interrupting.next_decision(fight)
        intent = chosen.model_copy(update={"reason": reason})
    play(fight, intent, forecast.dice_for(SEED, run, rolls))
