"""A campaign's map and the encounters that are fought on it."""

from django.db.models import QuerySet

from campaign.models import Campaign
from campaign.services import campaigns
from campaign.services.writing import insert
from combat.engine.actions.door import holds_parted
from combat.engine.board import fog, zones
from combat.engine.edits import maps
from combat.engine.edits.regrid import Regrid, floors_under
from combat.engine.play import play
from combat.engine.state.encounter import Fog, Status
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.map_grid import Grid
from combat.engine.state.site import grid_of
from combat.engine.upkeep import labels
from combat.geometry import hexsets
from combat.models import Encounter, Map
from combat.services.fights import Submission, commit, created_once, perform
from combat.store import rows
from combat.store.loading import campaign_of, load_fight
from combat.store.maps import map_of

# `restore` finds the deletion's log entry by these words, so stored logs depend on them.
_DELETED = "is deleted, and so put away."


def _using(map: Map) -> QuerySet[Encounter]:
    """The encounters that have the map on the table. An ended encounter keeps the map as it was."""
    laid_out = Encounter.objects.filter(campaign=map.campaign_id, map_number=map.number, columns__gt=0)
    return laid_out.exclude(status=Status.ENDED).order_by("number")


def encounters_on(map: Map) -> list[Encounter]:
    return list(_using(map).filter(deleted_at=None))


def _follow_walls(fight: Fight, map: Map, author: str) -> None:
    """Logs an ordinary entry. Closing it ends holds that a new wall parts, and fires at figures that lost cover."""
    parted = holds_parted(fight)
    if parted or zones.owed(fight):
        fight.say(f"“{map}” is edited.", secret=True, aftermath=parted)
        commit(fight, author)


def _follow_fog(fight: Fight, map: Map, before: Map, author: str) -> None:
    """Hides the unseen parts of an edit from the players, and numbers the template copies that it reveals."""
    fog.note_edit(fight, map_of(before), map_of(map))
    if labels.number_the_seen(fight):
        fight.say(f"“{map}” is edited.", kind=EntryKind.NOTICE, secret=True)
    commit(fight, author)


def follow(locked: Campaign, map: Map, before: Map, author: str) -> None:
    """Carries a saved edit to the encounters, even those that have put the map away."""
    unended = Encounter.objects.filter(campaign=locked, map_number=map.number).exclude(status=Status.ENDED)
    if Grid.of(map) == Grid.of(before) and map.terrain == before.terrain:
        # Walls and doors move nobody, and matter only to the fog, a hold or area fire.
        for encounter in unended.filter(status=Status.RUNNING).order_by("number"):
            fight = load_fight(locked, encounter)
            _follow_fog(fight, map, before, author)
            if encounter.columns:
                _follow_walls(fight, map, author)
        return
    for encounter in unended.order_by("number"):
        fight = load_fight(locked, encounter)
        grid = grid_of(fight.encounter)
        if grid == Grid.of(map) == Grid.of(before):
            _follow_fog(fight, map, before, author)
        if grid != Grid.of(map):
            old = map_of(before) if grid == Grid.of(before) else None
            solid = hexsets.to_text(hexsets.of(old.solid)) if old else None
            floors = floors_under(fight, (old or fight.site.plan).terrain)
            # An ordinary entry, so that Undo reaches older entries on the grid that they were made on.
            play(fight, Regrid(grid=Grid.of(map), solid=solid, floors=floors, put_away=not encounter.columns))
        elif aftermath := maps.make_room(fight):
            fight.say(f"“{map}” is edited.", kind=EntryKind.NOTICE, secret=True, aftermath=aftermath)
        commit(fight, author)
        _follow_walls(fight, map, author)


def keep_for_ending(fight: Fight) -> None:
    """Gives an ending encounter a frozen copy of its map. Encounters that end on the same version share one."""
    number = 0
    if map := fight.map:
        alike = Map.objects.filter(campaign=fight.campaign.id, copy_of=map.number, revision=map.revision, withheld="")
        number = alike.values_list("number", flat=True).first() or 0
        if not number:
            original = Map.objects.get(campaign=fight.campaign.id, number=map.number)
            number = insert(campaign_of(fight), rows.twin(original, copy_of=map.number, deleted_at=None)).number
    fight.set(fight.encounter, final_map=number)


def _set_removed(map: Map, removed: bool) -> None:
    map.removed = removed
    map.save(update_fields=["deleted_at"])


def delete(locked: Campaign, map: Map, author: str) -> list[str]:
    """Each encounter puts the map away, so that a restore can bring it back. Returns a sentence for each."""
    _set_removed(map, True)
    encounters = list(_using(map))
    for encounter in encounters:
        fight = load_fight(locked, encounter)
        aftermath = maps.put_away(fight)
        fight.say(f"“{map}” {_DELETED}", secret=True, aftermath=aftermath)
        commit(fight, author)
    return [f"It is put away in “{encounter}”." for encounter in encounters if not encounter.removed]


def _lost_by_deletion(encounter: Encounter) -> bool:
    standing = encounter.entries.filter(struck=False, kind__in=[EntryKind.CHANGE, EntryKind.MAP])
    for entry in standing.defer("payload").order_by("-number").iterator():
        if any(effect.field == "columns" for effect in entry.changes):
            return str(entry.story.words[-1]).endswith(_DELETED)
    return False


def restore(locked: Campaign, map: Map, author: str) -> list[str]:
    _set_removed(map, False)
    put_away = Encounter.objects.filter(campaign=locked, map_number=map.number, columns=0).order_by("number")
    encounters = list(filter(_lost_by_deletion, put_away.exclude(status=Status.ENDED)))
    for encounter in encounters:
        fight = load_fight(locked, encounter)
        maps.use(fight, map.number)
        commit(fight, author)
    return [f"It is back in “{encounter}”." for encounter in encounters if not encounter.removed]


def lay_out(campaign: Campaign, map: Map, author: str, number: int | None = None) -> int:
    """Gives the map to an encounter, or to a new one of the same name. Returns the encounter's number."""
    if number is None:
        fog = Fog.SIGHT if map_of(map).has_walls else Fog.NONE
        encounter = Encounter(name=map.name, map_number=map.number, fog=fog, **dict(Grid.of(map)))
        return campaigns.add(campaign, encounter).number
    perform(Submission(campaign, number, author), lambda fight: maps.use(fight, map.number))
    return number


def lay_out_once(idempotency_key: str, campaign: Campaign, map: Map, author: str, number: int | None) -> int:
    return created_once(idempotency_key, lambda: lay_out(campaign, map, author, number))
