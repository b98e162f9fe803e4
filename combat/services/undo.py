"""Undo and redo. Each appends an entry of its own; the entry taken back stays, struck through."""

from collections.abc import Iterable

from campaign.models import Owned
from campaign.terms import RefusedError
from combat.engine.edits import maps, roster
from combat.engine.history import batch
from combat.engine.state.fight import Fight
from combat.engine.state.ledger import inverse, kept_note
from combat.models import Combatant, Effect, Entry
from combat.services import dependents
from combat.store.loading import load_outside, rows_changed_by
from combat.store.saving import save


def _tell_other_encounters(fight: Fight, entry: Entry, rows: Iterable[Owned], verb: str) -> None:
    """A deletion or a rename reached the character's other encounters too, where his hex may have been taken since."""
    places = [row for row in rows if isinstance(row, Combatant) and row.encounter_id != fight.encounter.pk]
    if not places:
        return
    save(fight)
    for other in dependents.open_fights(fight.campaign, Combatant.objects.filter(pk__in=[row.pk for row in places])):
        changed = [other.figures[row.number] for row in places if row.number in other.figures]
        moved = [part for words in maps.make_room(other, yielding=changed) for part in (" ", *words)]
        said = f"{verb} a change in “{fight.encounter}”, which reaches "
        dependents.log_aside(other, entry.author, said, *roster.listed(changed), ".", *moved)


def _apply(fight: Fight, entry: Entry, effects: list[Effect], kind: Entry.Kind, verb: str) -> None:
    load_outside(fight, effects)
    rows = rows_changed_by(effects, fight.campaign, fight.rows())
    left = fight.apply(effects, rows)
    _tell_other_encounters(fight, entry, rows.values(), verb)
    fight.set(entry, struck=kind == Entry.Kind.UNDO)
    story = entry.story
    what = (story.situation.attacker.key, f"'s {story.situation.kind.label} roll.") if story.situation else story.words
    # The campaign's map may have gained solid ground since.
    aftermath = maps.make_room(fight) if fight.map else []
    cited = "an edit of the map" if entry.kind == Entry.Kind.MAP else f"entry {entry.number}"
    if entry.kind == Entry.Kind.SUMMARY:
        steps = batch.gathered_by(entry)
        cited = f"entries {steps[0]} to {steps[-1]}" if entry.folded else cited
    fight.say(
        f"{verb} {cited}: ",
        *what,
        kept_note(left),
        kind=kind,
        secret=True,
        corrects=story.corrects,
        aftermath=aftermath,
        folded=entry.kind == Entry.Kind.MAP and not (aftermath or left),
    )


def _effects(fight: Fight, entry: Entry) -> list[Effect]:
    """Its own, after those of the entries that it gathers."""
    numbers = batch.gathered_by(entry)
    if not numbers:
        return entry.changes
    gathered = fight.encounter.entries.filter(number__range=(numbers[0], numbers[-1])).order_by("number")
    return [*(effect for earlier in gathered.defer("payload") for effect in earlier.changes), *entry.changes]


def undo(fight: Fight) -> None:
    standing = fight.encounter.entries.filter(struck=False).exclude(kind__in=Entry.ASIDES)
    entry = standing.order_by("-number").first()
    if entry is None:
        raise RefusedError("there is nothing to undo")
    _apply(fight, entry, inverse(_effects(fight, entry)), Entry.Kind.UNDO, "Undid")
    fight.set(fight.encounter, redo=[*fight.encounter.redo, entry.number])


def redo(fight: Fight) -> None:
    entry = fight.encounter.entries.filter(number__in=fight.encounter.redo[-1:]).first()
    if entry is None:
        raise RefusedError("there is nothing to redo")
    _apply(fight, entry, _effects(fight, entry), Entry.Kind.REDO, "Redid")
    fight.set(fight.encounter, redo=fight.encounter.redo[:-1])
