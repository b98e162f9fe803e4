"""Takes back a rest, a restocking or first aid, and leaves alone whatever has changed since."""

from django.db.models import QuerySet

from campaign.models import Campaign, CarriedWeapon, Character
from campaign.services.writing import writing
from campaign.terms import RefusedError
from combat.engine.state.belongings import Carried
from combat.engine.state.encounter import Status
from combat.engine.state.entity import Effect, Entity
from combat.engine.state.entry import ASIDES
from combat.engine.state.ledger import Ledger, inverse, read
from combat.engine.state.sheet import Sheet
from combat.models import Combatant, Downtime, Entry
from combat.rulebook.store import rulebook_for
from combat.services import dependents
from combat.services.downtime import Report, listed
from combat.store import party, rows
from combat.store.loading import load_sheets
from combat.store.saving import save_changes


def _standing(campaign: Campaign) -> QuerySet[Downtime]:
    return Downtime.living(campaign).filter(undone=False).select_related("character")


def _require_latest(locked: Campaign, record: Downtime) -> None:
    keys = {effect.key for effect in record.changes}
    for later in _standing(locked).filter(character=record.character, number__gt=record.number).reverse():
        if any(effect.key in keys for effect in later.changes):
            raise RefusedError(f"first undo the later “{later}”")


def _played_with(locked: Campaign, record: Downtime) -> set[str]:
    """The keys of what a fight has changed since. Values are not enough: an emptied magazine may have been reloaded."""
    places = Combatant.objects.filter(campaign=locked, character=record.character)
    since = Entry.objects.filter(encounter__in=places.values("encounter"), created_at__gt=record.created_at)
    standing = since.filter(struck=False).exclude(kind__in=ASIDES).defer("payload")
    return {effect.key for entry in standing.iterator() for effect in entry.changes}


def _is_as_left(entity: Entity, effects: list[Effect]) -> bool:
    left = {"removed": False} | {effect.field: effect.after for effect in effects}
    return all(read(entity, field) == value for field, value in left.items())


def _handed_on(record: Downtime) -> list[str]:
    """The names of the restocked weapons that someone else has now."""
    keys = (effect.key.partition(":") for effect in record.changes)
    filled = CarriedWeapon.objects.filter(
        campaign=record.campaign_id, number__in=[n for kind, _, n in keys if kind == Carried.KIND]
    )
    return list(map(str, filled.exclude(character=record.character_id).order_by("number")))


def _lie_down(locked: Campaign, record: Downtime, author: str) -> None:
    """Knocks the character down again in the planned encounters where the rest stood them up."""
    places = Combatant.living(locked).filter(character=record.character, encounter__status=Status.PLANNED)
    keys = {effect.key for effect in record.changes}
    stood = [place.pk for place in places if place.key in keys]
    for fight in dependents.open_fights(locked, places.filter(pk__in=stood)):
        for figure in fight.present:
            own = [effect for effect in rows.effects_of(record) if effect.key == figure.key]
            if own and _is_as_left(figure, own):
                fight.apply(inverse(own), fight.entities())
                dependents.log_aside(fight, author, figure, "'s rest is undone, and he is down again.")


def _take_back(locked: Campaign, record: Downtime, sheet: Sheet, author: str) -> list[str]:
    """Undoes one record. Returns the names of whatever was left unchanged."""
    _require_latest(locked, record)
    ledger, played_with, fallen, kept = Ledger(locked.counters, [sheet]), _played_with(locked, record), sheet.fallen, []
    for belonging in sheet.belongings:
        own = [effect for effect in rows.effects_of(record) if effect.key == belonging.key]
        if own and belonging.key not in played_with and _is_as_left(belonging, own):
            ledger.apply(inverse(own))
        elif own:
            kept.append(str(belonging))
    kept += _handed_on(record)
    if kept and not ledger.effects:
        raise RefusedError(f"the {listed(kept)} changed afterwards")
    if sheet.fallen == "dead" and fallen != "dead":
        raise RefusedError("with the wounds taken since, the old ones would kill")
    save_changes(ledger, locked.pk)
    if sheet.fallen or sheet.floored:
        _lie_down(locked, record, author)
    record.undone = True
    record.save(update_fields=["undone"])
    return kept


def undo(campaign: Campaign, batch: int, author: str, only: Character | None = None) -> Report:
    """Undoes a batch for everyone in it, or for `only`. Deleted characters are included, in case they are restored."""
    report, undone = Report(), []
    refused: dict[str, list[str]] = {}
    with writing(campaign) as locked:
        records = [record for record in _standing(locked).filter(batch=batch) if only in (None, record.character)]
        if not records:
            raise RefusedError("that has been undone already")
        fights = party.fights(locked)
        sheets = load_sheets((record.character for record in records), rulebook_for(locked), removed_too=True)
        for record in records:
            character = record.character
            try:
                if fight := fights.get(character.pk):
                    raise RefusedError(f"still fighting in “{fight}”")
                kept = _take_back(locked, record, sheets[character.pk], author)
            except RefusedError as refusal:
                refused.setdefault(str(refusal), []).append(character.name)
                continue
            undone.append(character.name)
            if kept:
                report.remarks.append(f"Changed since, and so left alone: {character}'s {listed(kept)}.")
    report.remarks += [f"Not undone for {listed(names)}: {why}." for why, names in refused.items()]
    if undone:
        report.done = f"Undid “{records[0]}” for {listed(undone)}."
    return report
