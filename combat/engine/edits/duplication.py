"""Sets up a new encounter like an old one."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import dropwhile
from typing import Any

from campaign.models import Character, Owned, Piece, Wound
from campaign.models.fields import NAME_LENGTH
from combat.engine.actions import consequences, loot
from combat.engine.board.ground import Ground
from combat.engine.edits import roster
from combat.engine.state import labels
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import is_tracked
from combat.engine.state.sheet import Sheet
from combat.geometry.hexes import Terrain
from combat.models import Combatant, Effect, Encounter, Entry
from combat.models.encounter import MAX_COMBATANTS, Zone

# Each figure of the source, with his copy.
Pairs = list[tuple[Figure, Figure]]

_DOORS = (Terrain.DOOR, Terrain.OPEN_DOOR)
# What play does to the map, besides swinging its painted doors.
_PLAYED_ON_MAP = ("doors", "seen_doors", "seen_terrain", "explored", "revealed")
# A latecomer gets these from the entry that adds him.
_SET_ON_JOINING = ("group", "reserve", "arrives")


def _starts(entry: Entry) -> bool:
    return any(effect.field == "status" and effect.before == Encounter.Status.PLANNED for effect in entry.changes)


def _is_of_map(field: str) -> bool:
    return field.partition(".")[0] in ("hex", "terrain", *_PLAYED_ON_MAP)


def _on_another_map(first: dict[str, dict[str, Any]], entry: Entry) -> None:
    """Earlier hexes and doors mean nothing on another grid, so the map's set-up begins again here."""
    for key, values in first.items():
        first[key] = {field: value for field, value in values.items() if not _is_of_map(field)}
        if values.get("dropped_at"):
            first[key]["dropped_at"] = None
    for effect in entry.changes:
        if effect.field == "hex" and effect.after:
            first[effect.key]["hex"] = effect.after


def _first_values(entries: Iterable[Entry]) -> dict[str, dict[str, Any]]:
    """By row, what each field that has changed since Start began as. Someone placed later began where he was put."""
    first: dict[str, dict[str, Any]] = defaultdict(dict)
    played = (entry for entry in entries if entry.kind not in (Entry.Kind.UNDO, Entry.Kind.REDO))
    for entry in dropwhile(lambda entry: not (entry.stands and _starts(entry)), played):
        if entry.stands and any(effect.field in ("map_number", "hex_m") for effect in entry.changes):
            _on_another_map(first, entry)
            continue
        joined = {effect.key for effect in entry.changes if effect.field == "removed" and effect.before}
        for key, field, before, after in entry.changes:
            if key in joined and field in _SET_ON_JOINING:
                first[key].setdefault(field, after)
            elif field == "hex":
                if place := before or (after if entry.stands else None):
                    first[key].setdefault(field, place)
            elif not field.startswith("terrain.") or _swings(entry, after):
                first[key].setdefault(field, before)
            elif entry.stands:
                first[key].pop(field, None)
    return first


def _swings(entry: Entry, terrain: Any) -> bool:
    """Any other change of terrain is painting."""
    return entry.kind == Entry.Kind.CHANGE and terrain in _DOORS


def _is_wound_back(row: Owned, field: str, value: Any) -> bool:
    """Whatever the GM added, drew or mended after Start is more set-up, and stays."""
    if isinstance(row, Encounter):
        return field == "conditions" or _is_of_map(field)
    if isinstance(row, Character) or not is_tracked(type(row), field):
        return False
    if field == "removed":
        return isinstance(row, Wound) or not value
    return field not in ("label", "tactic")


def _wind_back(fight: Fight, entries: Iterable[Entry]) -> None:
    first, rows = _first_values(entries), fight.rows()
    for figure in fight.figures.values():
        values = first.get(figure.row.key, {})
        if values.get("removed") and figure.row.left:
            # He came after Start, and has gone again.
            values["left"] = True
        is_copy = figure.sheet.character.kind == Character.Kind.COPY
        name = first.get(figure.sheet.character.key, {}).get("name")
        if is_copy and name and name == values.get("label") and labels.unmarked(name) == labels.unmarked(figure.label):
            # Start, or being seen, changed his number or letter.
            fight.set(figure.row, label=name)
            fight.set(figure.sheet.character, name=name)
    for key, values in first.items():
        if row := rows.get(key):
            fight.set(row, **{field: value for field, value in values.items() if _is_wound_back(row, field, value)})
            if isinstance(row, Piece) and row.dropped_in:
                # It lay on the ground at Start, whoever has picked it up since.
                fight.set(row, removed=True)


def _follow_names(fight: Fight, effects: list[Effect]) -> None:
    """An ended encounter keeps the names of its day, but its copy has today's."""
    joined = {effect.key for effect in effects if effect.field == "removed"}
    labelled = {effect.key for effect in effects if effect.field == "label"}
    for figure in fight.present:
        character = figure.sheet.character
        if character.kind != Character.Kind.COPY and figure.row.key in joined - labelled:
            fight.set(figure.row, label=character.name)


def as_set_up(source: Fight, entries: list[Entry]) -> Fight:
    """A private copy, as it stood at Start. `source` must have its removed rows, and `entries` are its whole log."""
    fight = Fight.copy_of(source)
    _wind_back(fight, entries)
    if source.encounter.ended:
        by_hand = (entry for entry in entries if entry.kind == Entry.Kind.CHANGE and entry.stands)
        _follow_names(fight, [effect for entry in by_hand for effect in entry.changes])
    return fight


def planned_like(encounter: Encounter, rehearse: bool) -> Encounter:
    """Unsaved, and with nobody in it."""
    suffix = " (rehearsal)" if rehearse else " (copy)"
    blank = {"status": Encounter.Status.PLANNED, "turn": 0, "count": None, "floor": None, "up": None}
    copy = roster.twin(encounter, revision=0, redo=[], requests=[], unnoticed=[], final_map=0, final_view=None, **blank)
    copy.name = copy.name[: NAME_LENGTH - len(suffix)] + suffix
    copy.rehearsal |= rehearse
    return copy


def _bring(fight: Fight, figure: Figure, as_copy: bool) -> Figure:
    sheet = figure.sheet
    row: Combatant = roster.twin(figure.row, actions=[], habit={}, stride={}, last_seen={}, hex=None)
    # These hold numbers of the source's. `_relate` gives them the copy's, once everyone is there.
    row.weapon, row.second_weapon, row.vehicle, row.held_by, row.zones = 0, 0, 0, 0, []
    row.label = labels.free(fight, row.label, row.hidden)
    if as_copy:
        # A player's character never rolls for morale, but his copy in a rehearsal has no player.
        row.morale_checked |= figure.is_players
        sheet = roster.copy_sheet(fight, sheet, sheet.character.name)
        for weapon in sheet.weapons:
            fight.set(weapon.row, rounds=min(weapon.row.rounds, weapon.item.magazine or 0))
    ground, place = Ground(fight), None if figure.row.vehicle else figure.hex
    newcomer = roster.enlist(fight, sheet, row)
    if place and fight.encounter.columns and ground.obstacle(place):
        consequences.step_aside(fight, newcomer, place)
    elif place:
        fight.set(row, hex=list(place))
    return newcomer


def _weapon_numbers(pairs: Pairs) -> dict[int, int]:
    both = (zip(old.sheet.weapons, new.sheet.weapons, strict=True) for old, new in pairs)
    return {old.number: new.number for weapons in both for old, new in weapons}


def _relate(fight: Fight, pairs: Pairs) -> None:
    numbers, weapons = {old.number: new.number for old, new in pairs}, _weapon_numbers(pairs)
    for old, new in pairs:
        row = old.row
        fight.set(new.row, weapon=weapons.get(row.weapon, 0), second_weapon=weapons.get(row.second_weapon, 0))
        fight.set(new.row, vehicle=numbers.get(row.vehicle, 0))
        if new.vehicle:
            fight.set(new.row, hex=new.vehicle.row.hex)


def _brought(source: Fight) -> list[Figure]:
    return [figure for figure in source.present if not figure.sheet.character.removed][:MAX_COMBATANTS]


def _departed(fight: Fight, figure: Figure) -> Figure:
    """A copy of someone who has left, since whatever lies on the ground must be somebody's."""
    character = fight.create(roster.twin(figure.sheet.character, kind=Character.Kind.COPY, owner=None, deleted_at=None))
    row = Combatant(label=figure.label, role=figure.row.role, side=figure.row.side, hidden=figure.row.hidden, left=True)
    row.encounter, row.character = fight.encounter, character
    return Figure(fight.create(row), Sheet(character, fight.book), fight.figures)


def _scatter(fight: Fight, finds: Iterable[loot.Find], pairs: Pairs) -> None:
    owners = {old.number: new for old, new in pairs}
    for piece, owner in finds:
        if owner.number not in owners:
            owners[owner.number] = _departed(fight, owner)
        character = owners[owner.number].sheet.character
        fight.create(roster.twin(piece, character=character, dropped_in=fight.encounter.number))


def bring_figures(fight: Fight, source: Fight, rehearse: bool, dropped: Iterable[loot.Find] | None = None) -> None:
    """Roster characters stay themselves, except in a rehearsal. Unless given, what is `dropped` is as in the source."""
    pairs = []
    for figure in _brought(source):
        as_copy = rehearse or figure.sheet.character.kind not in Character.LASTING_KINDS
        pairs.append((figure, _bring(fight, figure, as_copy)))
    _relate(fight, pairs)
    _scatter(fight, loot.dropped(source) if dropped is None else dropped, pairs)


def _renumbered_zone(zone: Zone, numbers: dict[int, int], weapons: dict[int, int]) -> dict[str, Any]:
    crossed = tuple((numbers[figure], turn, index) for figure, turn, index in zone.crossed if figure in numbers)
    inside = zone.inside and tuple(numbers[figure] for figure in zone.inside if figure in numbers)
    return zone.model_copy(
        update={"weapon": weapons.get(zone.weapon, 0), "crossed": crossed, "inside": inside}
    ).stored()


def _renumbered(habit: dict[str, Any], numbers: dict[int, int], weapons: dict[int, int]) -> dict[str, Any]:
    habit = dict(habit)
    if "target" in habit:
        habit["target"] = numbers.get(habit["target"])
    for name in ("bystanders", "attacked"):
        if habit.get(name):
            habit[name] = [numbers[number] for number in habit[name] if number in numbers]
    if habit.get("used"):
        habit["used"] = [weapons.get(number, 0) for number in habit["used"]]
    return habit


def take_up(fight: Fight, source: Fight) -> None:
    """After `bring_figures`: the copy goes on from the very point that a running source has reached."""
    pairs = list(zip(_brought(source), fight.present, strict=True))
    numbers, weapons = {old.number: new.number for old, new in pairs}, _weapon_numbers(pairs)
    for old, new in pairs:
        row, habit = old.row, _renumbered(old.row.habit, numbers, weapons)
        zones = [_renumbered_zone(zone, numbers, weapons) for zone in old.zones]
        fight.set(new.row, zones=zones, held_by=numbers.get(row.held_by, 0))
        actions = [action | {"figure": new.number} for action in row.actions]
        fight.set(new.row, actions=actions, stride=row.stride, last_seen=row.last_seen, habit=habit)
        if row.tie:
            fight.set(new.row, tie=[row.tie[0], numbers.get(row.tie[1], row.tie[1])])
    was = source.encounter
    up = [numbers[was.up[0]], was.up[1]] if was.up and was.up[0] in numbers else None
    fight.set(fight.encounter, status=was.status, turn=was.turn, count=was.count, floor=was.floor, up=up)
    fight.say("The rehearsal begins where the fight stands.")
