"""Play NPCs, left on.

The server runs no clock for it. Every open page of the fight, the GM's or a player's, nudges it each second, and a
nudge plays one step if that is due. So it needs no GM's page, any worker can answer, and it rests when nobody looks.
"""

from contextlib import suppress
from datetime import datetime

from django.utils import timezone

from campaign.models import Campaign, PlayersAct
from campaign.terms import RefusedError
from combat.engine.state.fight import Fight
from combat.engine.tactics import autoplay, tactics
from combat.knowledge import waiting
from combat.rules.dice import RNG
from combat.services import players
from combat.services.fights import StaleError, Submission, perform_long, service
from combat.store.log import entries_of

AUTHOR = "Play NPCs"
# Seconds between actions.
PACES = {1: "Brisk", 3: "Steady", 6: "Slow"}
# While the party explores, a turn lasts this many pauses, which gives each player time for a move.
PAUSES_IN_A_TURN = 5


@service
def switch(fight: Fight, on: bool, pause_s: int | None = None) -> None:
    fight.set(fight.encounter, npcs_play=on, npc_pause_s=pause_s or fight.encounter.npc_pause_s)


def _has_work(fight: Fight) -> bool:
    encounter = fight.encounter
    if not (encounter.npcs_play and encounter.running) or waiting.requests(fight):
        return False
    return encounter.exploring or autoplay.may_go_on(fight)


def _is_past(moment: datetime | None, seconds: int) -> bool:
    """A moment in the future means that the clock was put back, which must not hold up the fight."""
    return moment is None or abs((timezone.now() - moment).total_seconds()) >= seconds


def _is_time(fight: Fight) -> bool:
    encounter, newest_first = fight.encounter, entries_of(fight).order_by("-number")
    times = newest_first.values_list("created_at", flat=True)
    if not _is_past(times.first(), encounter.npc_pause_s):
        return False
    # A page that was left open must not fill the log all night.
    attended = newest_first.exclude(author=AUTHOR).values_list("turn", flat=True).first() or 0
    if encounter.turn >= attended + tactics.MOST_TURNS:
        return False
    if not encounter.exploring:
        return True
    turn_began = times.filter(turn=encounter.turn, struck=False).last() or times.first()
    return _is_past(turn_began, PAUSES_IN_A_TURN * encounter.npc_pause_s)


def _blockers(fight: Fight) -> tuple[int, ...]:
    if fight.campaign.players_act == PlayersAct.WATCH or fight.encounter.rehearsal:
        return ()
    return tuple(figure.number for figure in fight.present if figure.sheet.owner_id is not None)


def _step(fight: Fight) -> None:
    # Neither a request nor the switch moves the revision on, so they are looked at again.
    if not _has_work(fight):
        raise StaleError
    if fight.encounter.exploring:
        autoplay.play_npcs(fight, RNG)
    elif blow := autoplay.blow_due(fight, _blockers(fight)):
        players.offer_block(fight, blow, {}, RNG)
    else:
        autoplay.play_next(fight, RNG, _blockers(fight))


def nudge(campaign: Campaign, fight: Fight) -> None:
    """Of several pages that find the same step due, one plays it, and the revision turns the others away."""
    if _has_work(fight) and _is_time(fight):
        submission = Submission(campaign, fight.encounter.number, AUTHOR, revision=fight.encounter.revision)
        with suppress(StaleError, RefusedError):
            perform_long(submission, _step)
