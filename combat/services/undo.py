"""Undo and redo. Each appends an entry of its own; the entry taken back stays, struck through."""

from collections.abc import Iterable

from campaign.terms import RefusedError
from combat.engine.edits import maps
from combat.engine.state.entity import Effect, Entity
from combat.engine.state.entry import ASIDES, EntryKind, LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import inverse, kept_note
from combat.engine.state.wording import listed
from combat.engine.upkeep import batch
from combat.models import Combatant
from combat.services import dependents
from combat.services.fights import require_lock
from combat.store import rows
from combat.store.loading import campaign_of, entities_changed_by
from combat.store.log import entries_of
from combat.store.saving import save


def _tell_other_encounters(fight: Fight, entry: LogEntry, entities: Iterable[Entity], verb: str) -> None:
    """Logs the undo or redo in the character's other encounters that it affects, and moves figures off taken hexes."""
    places = [each.number for each in entities if isinstance(each, Figure) and each.number not in fight.figures]
    if not places:
        return
    require_lock(fight)
    save(fight)
    combatants = Combatant.objects.filter(campaign=fight.campaign.id, number__in=places)
    for other in dependents.open_fights(campaign_of(fight), combatants):
        changed = [other.figures[number] for number in places if number in other.figures]
        moved = [part for words in maps.make_room(other, yielding=changed) for part in (" ", *words)]
        said = f"{verb} a change in “{fight.encounter}”, which reaches "
        dependents.log_aside(other, entry.author, said, *listed(changed), ".", *moved)


def _apply(fight: Fight, entry: LogEntry, effects: list[Effect], kind: EntryKind, verb: str) -> None:
    entities = entities_changed_by(fight, effects)
    left = fight.apply(effects, entities)
    _tell_other_encounters(fight, entry, entities.values(), verb)
    fight.set(entry, struck=kind == EntryKind.UNDO)
    if entry.story.lapse:
        # What is taken back is the change that moved the count.
        entry = rows.entry_of(entries_of(fight).get(number=batch.gathered_by(entry.effects)[0]))
    story = entry.story
    what = (story.situation.attacker.key, f"'s {story.situation.kind.label} roll.") if story.situation else story.words
    # The campaign's map may have gained solid ground since.
    aftermath = maps.make_room(fight) if fight.map else []
    cited = "an edit of the map" if entry.kind == EntryKind.MAP else f"entry {entry.number}"
    if entry.kind == EntryKind.SUMMARY and (steps := batch.gathered_by(entry.effects)):
        cited = f"entries {steps[0]} to {steps[-1]}" if entry.folded else cited
    fight.say(
        f"{verb} {cited}: ",
        *what,
        kept_note(left),
        kind=kind,
        secret=True,
        corrects=story.corrects,
        aftermath=aftermath,
        folded=entry.kind == EntryKind.MAP and not (aftermath or left),
    )


def _effects(fight: Fight, entry: LogEntry) -> list[Effect]:
    """The entry's effects, after those of the entries that it groups."""
    numbers = batch.gathered_by(entry.effects)
    if not numbers:
        return entry.effects
    gathered = entries_of(fight).filter(number__range=(numbers[0], numbers[-1])).order_by("number")
    return [*(effect for earlier in gathered.defer("payload") for effect in rows.effects_of(earlier)), *entry.effects]


def undo(fight: Fight) -> None:
    standing = entries_of(fight).filter(struck=False).exclude(kind__in=ASIDES)
    row = standing.order_by("-number").first()
    if row is None:
        raise RefusedError("there is nothing to undo")
    entry = rows.entry_of(row)
    _apply(fight, entry, inverse(_effects(fight, entry)), EntryKind.UNDO, "Undid")
    # NPCs who were left to play would at once do again what the GM has taken back.
    fight.set(fight.encounter, redo=(*fight.encounter.redo, entry.number), npcs_play=False)


def redo(fight: Fight) -> None:
    row = entries_of(fight).filter(number__in=fight.encounter.redo[-1:]).first()
    if row is None:
        raise RefusedError("there is nothing to redo")
    entry = rows.entry_of(row)
    _apply(fight, entry, _effects(fight, entry), EntryKind.REDO, "Redid")
    fight.set(fight.encounter, redo=fight.encounter.redo[:-1])
