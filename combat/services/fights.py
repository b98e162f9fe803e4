"""One write to an encounter: locked, checked, saved and announced.

Only services call `perform`. A view validates its form first, and hands a service a `Submission` and plain values.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, wraps
from time import thread_time
from typing import Concatenate, ParamSpec

from django.db import connection

from campaign.models import Campaign, Receipt
from campaign.services.connections import one_moment
from campaign.services.writing import once, writing
from campaign.terms import TEMPLATE_KINDS, RefusedError
from combat.engine.play import close_edit
from combat.engine.state.entity import Effect
from combat.engine.state.fight import Fight
from combat.engine.state.sheet import Sheet
from combat.knowledge import waiting
from combat.models import Combatant, Encounter, Entry
from combat.services.staleness import EVERYTHING, Concern, is_stale
from combat.store import tail
from combat.store.cache import cached, remember
from combat.store.loading import load_fight
from combat.store.saving import Write, prepare, save

# After this many interruptions, a long change takes the lock and other writes wait.
_TRIES_OUTSIDE_THE_LOCK = 2
# On SQLite every other campaign would wait too, so a change that takes more processor time than this is refused.
_MOST_LOCKED_SECONDS = 0.25

# The fights that long changes are being made on in this process, without the lock.
_under_way: set[Fight] = set()

_LOGGED_KEYS, _RECEIPTED_KEYS = Entry.objects.values_list("token"), Receipt.objects.values_list("token")

Change = Callable[[Fight], object]
P = ParamSpec("P")


class _InterruptedError(Exception):
    """Something was written while a long change was being worked out."""


class _LockNeededError(Exception):
    """A long change has found that it must write by itself."""


class StaleError(Exception):
    """The encounter has changed since the request's page was drawn."""


@dataclass(frozen=True)
class Submission:
    """Who asks for a change, and what they had seen."""

    campaign: Campaign
    encounter: int
    author: str
    # The same for a post that is sent again. Entries and receipts store it as `token`.
    idempotency_key: str = ""
    # The revision that the page was drawn for. None skips the check for staleness.
    revision: int | None = None
    concern: Concern = EVERYTHING


def _require_not_fighting(fight: Fight, sheets: list[Sheet]) -> None:
    elsewhere = Combatant.fighting(fight.campaign.id).exclude(encounter=fight.encounter.id)
    if busy := elsewhere.filter(character__in=[sheet.id for sheet in sheets]).first():
        raise RefusedError(f"{busy.character} is in “{busy.encounter}”, which is still running: end that first")


def require_free(fight: Fight) -> None:
    """A character's wounds and ammunition live on the sheet, so two fights at once would corrupt both."""
    if not fight.encounter.running:
        return
    for figure in fight.present:
        if figure.sheet.removed:
            raise RefusedError(f"{figure.label} is deleted from the campaign: restore the character first")
        if figure.sheet.kind in TEMPLATE_KINDS:
            raise RefusedError(f"{figure.label} is now a template, which cannot fight: change the kind on its sheet")
    _require_not_fighting(fight, [figure.sheet for figure in fight.present])


def _brings_someone_in(effect: Effect) -> bool:
    return effect.field in ("status", "left", "removed") and effect.key.startswith(("encounter:", "combatant:"))


def _changed_characters(fight: Fight, effects: list[Effect]) -> list[Sheet]:
    keys = {effect.key for effect in effects}
    keys.update(f"character:{effect.before}" for effect in effects if effect.field == "holder")
    sheets = (figure.sheet for figure in fight.figures.values())
    return [sheet for sheet in sheets if any(row.key in keys for row in (sheet, *sheet.belongings))]


def _close(fight: Fight, author: str, idempotency_key: str) -> None:
    close_edit(fight)
    if fight.encounter.requests:
        waiting.settle(fight)
    for entry in fight.entries:
        credit = entry.story.credit
        entry.author = credit.player if credit else author
        entry.token = idempotency_key


def _keep_receipt(idempotency_key: str) -> None:
    with once(idempotency_key):
        pass


def _after_saving(fight: Fight, idempotency_key: str, logged: bool) -> Iterator[Write]:
    """The checks come after, since taking back a deletion also returns the character to other encounters."""
    effects = [*fight.effects, *(effect for entry in fight.entries for effect in entry.effects)]
    if not fight.encounter.running:
        # A wound given here would reach a running fight with no entry there to show or undo it.
        yield partial(_require_not_fighting, fight, _changed_characters(fight, effects))
    elif any(map(_brings_someone_in, effects)):
        yield partial(require_free, fight)
    if not logged:
        # No entry holds the key, so a receipt must.
        yield partial(_keep_receipt, idempotency_key)


def commit(fight: Fight, author: str, idempotency_key: str = "") -> list[Entry]:
    """Closes and saves the change, and returns its entries. Call it under the lock, which a refusal rolls back."""
    _close(fight, author, idempotency_key)
    entries = save(fight)
    for write in _after_saving(fight, idempotency_key, logged=bool(entries)):
        write()
    fight.entries, fight.effects = [], []
    return entries


def _load(locked: Campaign, number: int, removed_too: bool) -> Fight:
    encounter = Encounter.living(locked).filter(number=number).first()
    if encounter is None:
        raise RefusedError("the encounter has been deleted")
    return load_fight(locked, encounter, removed_too)


def _is_used(key: str) -> bool:
    """A write's idempotency key is on its entries, or on a receipt if it made none, as a player's request does."""
    return bool(_LOGGED_KEYS.filter(token=key).union(_RECEIPTED_KEYS.filter(token=key)))


def _apply(submission: Submission, fight: Fight, change: Change, after_the_end: bool = False) -> bool:
    """Returns False for a repeated post, whose change is already made."""
    if submission.idempotency_key and _is_used(submission.idempotency_key):
        return False
    if submission.revision is not None and is_stale(fight, submission.revision, submission.concern):
        raise StaleError
    if not after_the_end:
        fight.require_open()
    change(fight)
    return True


def perform(submission: Submission, change: Change, removed_too: bool = False, after_the_end: bool = False) -> Fight:
    """Runs a change once per idempotency key, and returns the fight after it.

    `removed_too` loads healed wounds and dropped equipment, for a correction or a replay.
    """
    with writing(submission.campaign) as locked:
        # Under the lock, a matching stamp proves that the cached fight is what the database holds.
        known = None if removed_too else cached(locked, submission.encounter)
        fight = known.copy() if known else _load(locked, submission.encounter, removed_too)
        fight.counters = locked.counters
        if _apply(submission, fight, change, after_the_end):
            written = commit(fight, submission.author, submission.idempotency_key)
            if known:
                tail.hand_on(known, fight, written)
    remember(fight, locked)
    return fight


def service(change: Callable[Concatenate[Fight, P], object]) -> Callable[Concatenate[Submission, P], Fight]:
    """Makes a service of a change. Callers pass a submission in place of the fight, and get the fight after it."""

    @wraps(change)
    def performed(submission: Submission, /, *args: P.args, **kwargs: P.kwargs) -> Fight:
        return perform(submission, lambda fight: change(fight, *args, **kwargs))

    return performed


def reject(submission: Submission, error: Exception, after_the_end: bool = False) -> Fight:
    """Raises a form's error, but only after the usual checks, which explain a form that no longer fits the fight.

    So a repeated post returns the fight as the first did, and a stale page raises StaleError.
    """

    def fail(fight: Fight) -> None:
        raise error

    return perform(submission, fail, after_the_end=after_the_end)


def load_apart(campaign: int, encounter: int, removed_too: bool = True) -> Fight:
    """A private fight, for a change that is worked out without the lock. `campaign` is the primary key."""
    with one_moment():
        current = Campaign.objects.get(pk=campaign)
        known = None if removed_too else cached(current, encounter)
        fight = known.copy() if known else _load(current, encounter, removed_too)
    fight.counters = current.counters
    return fight


def require_lock(fight: Fight) -> None:
    """A long change calls this before it writes by itself. If it has no lock, it is made again with one."""
    if fight in _under_way:
        raise _LockNeededError


def perform_long(
    submission: Submission,
    change: Change,
    removed_too: bool = False,
    after_the_end: bool = False,
    loaded: Fight | None = None,
) -> Fight:
    """As `perform`, for a change that may take seconds, and adds no sheet.

    On SQLite the lock holds up every campaign, so the change is worked out first, and saved if uninterrupted.
    The first try uses `loaded`, if the caller already has the fight from `load_apart`.
    """
    for _ in range(_TRIES_OUTSIDE_THE_LOCK):
        fight, loaded = loaded or load_apart(submission.campaign.pk, submission.encounter, removed_too), None
        began = thread_time()
        _under_way.add(fight)
        try:
            if not _apply(submission, fight, change, after_the_end):
                return perform(submission, change)
            _close(fight, submission.author, submission.idempotency_key)
            writes = [*prepare(fight), *_after_saving(fight, submission.idempotency_key, logged=bool(fight.entries))]
        except _LockNeededError:
            return perform(submission, change, removed_too, after_the_end)
        finally:
            _under_way.remove(fight)
        with suppress(_InterruptedError):
            with writing(submission.campaign) as locked:
                if locked.stamp != fight.campaign.stamp:
                    raise _InterruptedError
                locked.counters = fight.counters
                for write in writes:
                    write()
            fight.entries, fight.effects = [], []
            remember(fight, locked)
            return fight
    if connection.vendor == "sqlite" and thread_time() - began > _MOST_LOCKED_SECONDS:
        raise RefusedError("the campaign kept changing while this was worked out, so nothing was done. Try again")
    return perform(submission, change, removed_too, after_the_end)


def created_once(idempotency_key: str, create: Callable[[], int]) -> int:
    """Returns the encounter's number that `create` gives. A repeated post gets the number that the first did."""
    # A prefix keeps these receipts apart from those that hold an address.
    with once(idempotency_key and f"new:{idempotency_key}"[:64]) as receipt:
        if receipt.is_new:
            receipt.answer = str(create())
    return int(receipt.answer)


def steps_so_far(campaign: Campaign, encounter: int) -> int | None:
    """The entries that a long change has made until now. None unless this process is working one out."""
    # A copy, since other threads change the set.
    for fight in _under_way.copy():
        if (fight.campaign.id, fight.encounter.number) == (campaign.pk, encounter):
            return len(fight.entries)
    return None
