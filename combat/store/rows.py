"""Turns rows into the engine's values, and values into rows. A field has the name of its column."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from functools import cache
from typing import Any, TypeVar

from django.utils import timezone

from campaign import models as campaign_models
from campaign.models import Armour, Campaign, CarriedWeapon, Character, Owned, Weapon, WornArmour
from combat.engine.state.belongings import ArmourItem, Belonging, Carried, Item, WeaponItem, Worn, Wound
from combat.engine.state.encounter import EncounterState
from combat.engine.state.entity import Effect, Entity
from combat.engine.state.entry import LogEntry
from combat.engine.state.fight import CampaignFacts, Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sheet import Sheet
from combat.engine.state.story import Story
from combat.models import Combatant, Downtime, Encounter, Entry
from combat.rules.tables import Rulebook
from combat.store import codec

T = TypeVar("T")
R = TypeVar("R", bound=Owned)

MODELS: dict[type[Entity], type[Owned]] = {
    Sheet: Character,
    Carried: CarriedWeapon,
    Worn: WornArmour,
    Wound: campaign_models.Wound,
    EncounterState: Encounter,
    Figure: Combatant,
    LogEntry: Entry,
}
_DESCRIPTIONS: dict[type, type[Owned]] = {WeaponItem: Weapon, ArmourItem: Armour}


@cache
def _columns(kind: Any) -> list[str]:
    """The fields of a value that are columns of its row. An entry's effects are encoded separately."""
    columns = {field.attname for field in (MODELS.get(kind) or _DESCRIPTIONS[kind])._meta.fields}
    return [field.name for field in fields(kind) if field.name in columns and field.name != "effects"]


def _read(kind: Callable[..., T], row: Owned, **others: Any) -> T:
    columns = {name: codec.from_column(kind, name, getattr(row, name)) for name in _columns(kind)}
    return kind(**columns, **others, removed=row.removed)


def facts_of(campaign: Campaign) -> CampaignFacts:
    return CampaignFacts(
        campaign.pk,
        campaign.slug,
        campaign.stamp,
        campaign.players_act,
        campaign.players_type_dice,
        campaign.chat_stamp,
    )


def weapon_of(row: Weapon) -> WeaponItem:
    return _read(WeaponItem, row)


def armour_of(row: Armour) -> ArmourItem:
    return _read(ArmourItem, row)


def item_of(row: Weapon | Armour) -> Item:
    return weapon_of(row) if isinstance(row, Weapon) else armour_of(row)


def belonging_of(row: Owned, holder: int) -> Belonging:
    if isinstance(row, CarriedWeapon):
        return _read(Carried, row, item=weapon_of(row.weapon), holder=holder)
    if isinstance(row, WornArmour):
        return _read(Worn, row, item=armour_of(row.armour), holder=holder)
    return _read(Wound, row, holder=holder)


def sheet_of(row: Character, book: Rulebook, belongings: Iterable[Owned] = ()) -> Sheet:
    return _read(Sheet, row, book=book, belongings=[belonging_of(own, row.number) for own in belongings]).update()


def figure_of(row: Combatant, sheet: Sheet) -> Figure:
    return _read(Figure, row, sheet=sheet)


def encounter_of(row: Encounter) -> EncounterState:
    return _read(EncounterState, row)


def effects_of(row: Entry | Downtime) -> list[Effect]:
    return codec.decode(row.effects)


def entry_of(row: Entry) -> LogEntry:
    """A story or effects that the query deferred are left empty."""
    deferred = row.get_deferred_fields()
    story = Story() if "payload" in deferred else row.story
    return _read(LogEntry, row, story=story, effects=[] if "effects" in deferred else effects_of(row))


def typed(kind: type[Entity], values: Mapping[str, Any]) -> dict[str, Any]:
    """A model form's cleaned values, as a ledger takes them."""
    found = {name: codec.from_column(kind, name, value) for name, value in values.items() if name != "owner"}
    if "owner" in values:
        found["owner_id"] = values["owner"].pk if values["owner"] else None
    return found


def columns_of(entity: Entity, names: Iterable[str], sheets: Mapping[int, Sheet]) -> dict[str, Any]:
    """The column values for the named fields of an entity."""
    columns: dict[str, Any] = {}
    for name in names:
        if name == "removed":
            columns["deleted_at"] = timezone.now() if entity.removed else None
        elif name == "holder":
            columns["character_id"] = sheets[getattr(entity, name)].id
        else:
            columns[name] = codec.to_column(type(entity), name, getattr(entity, name))
    return columns


def new_row(entity: Entity, sheets: Mapping[int, Sheet], **links: int) -> Owned:
    """Unsaved. `links` are the primary keys of its campaign and, if it has one, its encounter."""
    kind: Any = type(entity)
    names = ["removed", *(name for name in _columns(kind) if name != "id")]
    if isinstance(entity, Belonging):
        names.append("holder")
    if isinstance(entity, Carried):
        links["weapon_id"] = entity.item.id
    elif isinstance(entity, Worn):
        links["armour_id"] = entity.item.id
    elif isinstance(entity, Figure):
        links["character_id"] = entity.sheet.id
    return MODELS[type(entity)](**columns_of(entity, names, sheets), **links)


def entry_row(entry: LogEntry, fight: Fight) -> Entry:
    """Unsaved."""
    row = new_row(entry, {}, campaign_id=fight.campaign.id, encounter_id=fight.encounter.id)
    assert isinstance(row, Entry)
    row.story, row.payload, row.effects = entry.story, entry.story.model_dump(mode="json"), codec.encode(entry.effects)
    row.figures = "".join(f",{number}" for number in entry.story.names) + ","
    return row


def twin(row: R, **changes: Any) -> R:
    """An unsaved copy of a row."""
    values = {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}
    copy = type(row)(**values | {"id": None})
    for name, value in changes.items():
        setattr(copy, name, value)
    return copy
