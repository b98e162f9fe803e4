"""An encounter's life: planned, running, ended, copied, deleted."""

from collections.abc import Mapping, Sequence
from typing import Any

from campaign.models import Campaign, Character
from campaign.names import by_name, same_name
from campaign.services.writing import insert, merged, writing
from campaign.terms import CharacterKind, RefusedError
from combat.engine.edits import duplication, lifetime, roster, scoreboard, vehicles
from combat.engine.forecast import reinforcements
from combat.engine.state.encounter import EncounterState
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import inverse
from combat.engine.state.sides import Side
from combat.models import Combatant, Encounter
from combat.services import dependents, map_uses
from combat.services.fights import Submission, created_once, perform, require_free, service
from combat.services.notices import give_notice
from combat.store import rows
from combat.store.loading import load_fight, load_outside, load_sheet, load_sheets
from combat.store.log import entries_of
from combat.store.saving import save, save_encounter

# A restore finds its entry by these words, so logs that are stored depend on them.
_DELETED = "The encounter is deleted, and stun clears."


def create(campaign: Campaign, encounter: Encounter) -> Encounter:
    """One without a name is called by its number."""
    with writing(campaign) as locked:
        encounter.name = encounter.name or f"Encounter {locked.counters.get('encounter', 0) + 1}"
        return insert(locked, encounter)


def edit(submission: Submission, values: Mapping[str, Any], seen: Mapping[str, str]) -> None:
    def change(fight: Fight) -> None:
        if mine := merged(Encounter.objects.get(pk=fight.encounter.id), values, seen):
            fight.set(fight.encounter, **rows.typed(EncounterState, mine))
            fight.say("The encounter's details are edited.", secret=True)

    perform(submission, change, after_the_end=True)


@service
def set_count(fight: Fight, kind: str, count: int) -> None:
    """Adds or removes enemies of one kind, as a forecast has tried."""
    reinforcements.set_count(fight, kind, count)


def note(fight: Fight, text: str) -> None:
    fight.say(text, kind=EntryKind.NOTE, secret=True)


def fighting_elsewhere(fight: Fight) -> set[int]:
    """The numbers of the characters who are in another running encounter."""
    others = Combatant.fighting(fight.campaign.id).exclude(encounter=fight.encounter.id)
    return set(others.values_list("character__number", flat=True))


def end(fight: Fight) -> None:
    map_uses.keep_for_ending(fight)
    counted = entries_of(fight).filter(kind__in=scoreboard.COUNTED, struck=False)
    lifetime.end(fight, map(rows.entry_of, counted.iterator()), fighting_elsewhere(fight))


def add_characters(
    fight: Fight, characters: Sequence[Character], side: Side | None = None, hidden: bool = False
) -> None:
    roster.add_characters(fight, list(load_sheets(characters, fight.book).values()), side, hidden)


def party_for(fight: Fight) -> list[Character]:
    """Those in another running fight would stop this one from starting, so they come only if nobody else is free."""
    party = list(Character.living(fight.campaign.id).filter(kind=CharacterKind.PLAYER))
    busy = set() if fight.encounter.rehearsal else fighting_elsewhere(fight)
    return [character for character in party if character.number not in busy] or party


def add_party(fight: Fight) -> None:
    add_characters(fight, party_for(fight))


def add_copies(fight: Fight, template: Character, count: int, side: Side, hidden: bool = False) -> list[Figure]:
    return roster.add_copies(fight, load_sheet(template, fight.book), count, side, hidden)


def vehicle_templates(campaign: Campaign | int) -> list[Character]:
    return by_name(Character.living(campaign).filter(kind=CharacterKind.VEHICLE))


def save_vehicle(fight: Fight, figure: Figure, name: str) -> None:
    if any(same_name(name, template.name) for template in vehicle_templates(fight.campaign.id)):
        raise RefusedError(f"there is already a vehicle template called {name}", "name")
    vehicles.save_template(fight, figure, name)


def as_set_up(locked: Campaign, encounter: Encounter) -> Fight:
    """A private fight, as it stood at Start."""
    fight = load_fight(locked, encounter, removed_too=True)
    entries = list(map(rows.entry_of, encounter.entries.defer("payload").order_by("number")))
    load_outside(fight, (effect for entry in entries for effect in entry.effects))
    return duplication.as_set_up(fight, entries)


def duplicate(campaign: Campaign, number: int, rehearse: bool = False) -> Encounter:
    """A planned copy: as it stood at Start, or for a rehearsal with every figure as it is now."""
    with writing(campaign) as locked:
        original = Encounter.objects.get(campaign=locked, number=number)
        source = load_fight(locked, original, removed_too=True) if rehearse else as_set_up(locked, original)
        encounter = save_encounter(locked, duplication.planned_like(source.encounter, rehearse))
        fight = load_fight(locked, encounter)
        duplication.bring_figures(fight, source, rehearse)
        save(fight)
    return encounter


def duplicate_once(submission: Submission, rehearse: bool) -> int:
    campaign, number = submission.campaign, submission.encounter
    return created_once(submission.idempotency_key, lambda: duplicate(campaign, number, rehearse).number)


def _set_removed(encounter: Encounter, removed: bool) -> None:
    """Not logged, since a log cannot delete its own encounter."""
    encounter.removed = removed
    encounter.save(update_fields=["deleted_at"])


def delete(locked: Campaign, number: int, author: str) -> list[str]:
    """Deleting a running encounter clears its stun, as ending it would. Returns sentences for the GM."""
    encounter = Encounter.objects.get(campaign=locked, number=number)
    if encounter.removed:
        return []
    _set_removed(encounter, True)
    if not encounter.running:
        return []
    fight = load_fight(locked, encounter)
    lifetime.clear_stun(fight, fighting_elsewhere(fight))
    cleared = dependents.log_aside(fight, author, _DELETED)
    return ["Its stun is cleared."] if cleared else []


def _bring_stun_back(fight: Fight) -> list[str]:
    notices = entries_of(fight).filter(kind=EntryKind.NOTICE, struck=False).order_by("-number")
    deletion = next((rows.entry_of(entry) for entry in notices if entry.story.words == (_DELETED,)), None)
    if deletion is None:
        return []
    elsewhere, sentences = fighting_elsewhere(fight), []
    for figure in fight.figures.values():
        keys = {row.key for row in (figure, *figure.sheet.belongings)}
        own = [effect for effect in inverse(deletion.effects) if effect.key in keys]
        if own and figure.sheet.number in elsewhere:
            sentences.append(f"{figure.label} is in another running fight, and is spared this one's stun.")
        else:
            fight.apply(own, fight.entities())
    if fight.effects:
        sentences.insert(0, "Its stun is back.")
    # The two cancel out. Replayed, they would bring back a wound that a correction has taken away.
    fight.set(deletion, struck=True)
    fight.effects = []
    return sentences


def restore(locked: Campaign, number: int, author: str) -> list[str]:
    """Returns sentences for the GM."""
    encounter = Encounter.objects.get(campaign=locked, number=number)
    if not encounter.removed:
        return []
    _set_removed(encounter, False)
    if not encounter.running:
        return []
    fight = load_fight(locked, encounter, removed_too=True)
    require_free(fight)
    sentences = _bring_stun_back(fight)
    give_notice(fight, author, " ".join(["The encounter is restored.", *sentences]), [], secret=True)
    return sentences
