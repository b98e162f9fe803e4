"""Whether what has happened since the GM's page was drawn is a cause to stop him."""

from typing import NamedTuple

from combat.engine.state.fight import Fight
from combat.models import Entry

# A page that is further behind than this is stale whatever happened.
_MOST_ENTRIES = 50


class Concern(NamedTuple):
    """What a request depends on. Any other act of a player's leaves it as good as it was."""

    # Undo, and whatever else takes the newest entry for granted.
    everything: bool = True
    # Who is up.
    turn: bool = False
    actor: int | None = None
    target: int | None = None


EVERYTHING = Concern()


def _is_cause(fight: Fight, entry: Entry, concern: Concern) -> bool:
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
    # Each entry is one revision, so any other change is among these too.
    since = list(Entry.objects.filter(encounter=fight.encounter.id).order_by("-number")[:behind])
    # What a player's act led to, such as fire that his move drew, has no credit but was written with it.
    players_writes = {entry.token for entry in since if entry.story.credit and entry.token}
    if len(since) < behind or not all(entry.story.credit or entry.token in players_writes for entry in since):
        return True
    return any(_is_cause(fight, entry, concern) for entry in since)
