"""Decides whether the changes since the GM's page was rendered make its request stale."""

from typing import NamedTuple

from combat.engine.state.fight import Fight
from combat.models import Entry

# A page that is further behind than this is stale whatever happened.
_MOST_ENTRIES = 50


class Concern(NamedTuple):
    """What a request depends on. Other player actions do not make the GM's form stale."""

    # For Undo, and anything else that assumes which entry is the newest.
    everything: bool = True
    # The request depends on who is up.
    turn: bool = False
    actor: int | None = None
    target: int | None = None


EVERYTHING = Concern()


def _makes_stale(fight: Fight, entry: Entry, concern: Concern) -> bool:
    story = entry.story
    changed = {(effect.key, effect.field) for effect in entry.changes}
    if concern.turn and any(field in ("up", "turn") for _, field in changed):
        return True
    # The start of a turn changes everyone's actions, so it matters whose entry it is.
    doer = story.situation.attacker.key if story.situation else next(iter(story.words), None)
    if (
        doer == concern.actor
        and not story.is_reaction
        and (story.result or (f"combatant:{doer}", "actions") in changed)
    ):
        return True
    struck = {hit.figure for hit in story.result.hits} if story.result else set()
    return any(
        figure.sheet.fallen for figure in fight.among(struck) if figure.number in (concern.actor, concern.target)
    )


def is_stale(fight: Fight, revision: int, concern: Concern) -> bool:
    behind = fight.encounter.revision - revision
    if not behind:
        return False
    if concern.everything or revision < 0 or not 0 < behind <= _MOST_ENTRIES:
        return True
    # Each entry is one revision, so these are all the changes since.
    since = list(Entry.objects.filter(encounter=fight.encounter.id).order_by("-number")[:behind])
    # A consequence of a player's action, such as fire that a move drew, has no `credit` but shares its idempotency key.
    players_writes = {entry.token for entry in since if entry.story.credit and entry.token}
    if len(since) < behind or not all(entry.story.credit or entry.token in players_writes for entry in since):
        return True
    return any(_makes_stale(fight, entry, concern) for entry in since)
