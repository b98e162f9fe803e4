"""Sets up a new encounter like an old one."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import dropwhile
from typing import Any

from campaign.terms import LASTING_KINDS, NAME_LENGTH, CharacterKind
from combat.engine.actions import consequences, loot
from combat.engine.board import room
from combat.engine.board.ground import Ground
from combat.engine.edits import roster
from combat.engine.state.activity import Habit, Stride, Zone
from combat.engine.state.belongings import Piece, Wound
from combat.engine.state.encounter import EncounterState, Status
from combat.engine.state.entity import Effect, Entity
from combat.engine.state.entry import EntryKind, LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.figure import MAX_COMBATANTS, Figure
from combat.engine.state.ledger import is_tracked
from combat.engine.state.sheet import Sheet
from combat.engine.state.watch import Watch
from combat.engine.upkeep import labels
from combat.geometry.hexes import Terrain
from combat.rules.values import changed

# Each figure of the source, with its copy.
Pairs = list[tuple[Figure, Figure]]

_DOORS = (Terrain.DOOR, Terrain.OPEN_DOOR)
# What play does to the map, besides swinging its painted doors.
_PLAYED_ON_MAP = ("doors", "seen_doors", "seen_terrain", "seen_lines", "explored", "revealed")
# A figure that joined after Start takes these from the entry that added it.
_SET_ON_JOINING = ("group", "reserve", "arrives", "unaware")


def _starts(entry: LogEntry) -> bool:
    return any(effect.field == "status" and effect.before == Status.PLANNED for effect in entry.effects)


def _is_of_map(field: str) -> bool:
    return field.partition(".")[0] in ("hex", "terrain", *_PLAYED_ON_MAP)


def _on_another_map(first: dict[str, dict[str, Any]], entry: LogEntry) -> None:
    """Earlier hexes and doors mean nothing on another grid, so the map's set-up begins again here."""
    for key, values in first.items():
        first[key] = {field: value for field, value in values.items() if not _is_of_map(field)}
        if values.get("dropped_at"):
            first[key]["dropped_at"] = None
    for effect in entry.effects:
        if effect.field == "hex" and effect.after:
            first[effect.key]["hex"] = effect.after


def _first_values(entries: Iterable[LogEntry]) -> dict[str, dict[str, Any]]:
    """By entity, the value at Start of each field changed since. A figure placed later starts where it was put."""
    first: dict[str, dict[str, Any]] = defaultdict(dict)
    played = (entry for entry in entries if entry.kind not in (EntryKind.UNDO, EntryKind.REDO))
    for entry in dropwhile(lambda entry: not (entry.stands and _starts(entry)), played):
        if entry.stands and any(effect.field in ("map_number", "hex_m") for effect in entry.effects):
            _on_another_map(first, entry)
            continue
        joined = {effect.key for effect in entry.effects if effect.field == "removed" and effect.before}
        for key, field, before, after in entry.effects:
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


def _swings(entry: LogEntry, terrain: Any) -> bool:
    """Whether a change of terrain opens or closes a door, rather than painting."""
    return entry.kind == EntryKind.CHANGE and terrain in _DOORS


def _is_wound_back(entity: Entity, field: str, value: Any) -> bool:
    """Whether a field goes back to its value at Start. What the GM added, drew or corrected later counts as set-up."""
    if isinstance(entity, EncounterState):
        return field in ("conditions", "time_of_day") or _is_of_map(field)
    if isinstance(entity, Sheet) or not is_tracked(type(entity), field):
        return False
    if field == "removed":
        return isinstance(entity, Wound) or not value
    return field not in ("label", "tactic", "boldness", "patrol")


def _wind_back(fight: Fight, entries: Iterable[LogEntry]) -> None:
    first, entities = _first_values(entries), fight.entities()
    for figure in fight.figures.values():
        values = first.get(figure.key, {})
        if values.get("removed") and figure.left:
            # The figure joined after Start, and has left again.
            values["left"] = True
        is_copy = figure.sheet.kind == CharacterKind.COPY
        name = first.get(figure.sheet.key, {}).get("name")
        if is_copy and name and name == values.get("label") and labels.unmarked(name) == labels.unmarked(figure.label):
            # Starting the fight, or being seen, changed the number or letter in the label.
            fight.set(figure, label=name)
            fight.set(figure.sheet, name=name)
    for key, values in first.items():
        if entity := entities.get(key):
            fight.write(
                entity, {field: value for field, value in values.items() if _is_wound_back(entity, field, value)}
            )
            if isinstance(entity, Piece) and entity.dropped_in:
                # It lay on the ground at Start, whoever has picked it up since.
                fight.set(entity, removed=True)


def _follow_names(fight: Fight, effects: list[Effect]) -> None:
    """Renames the copy's figures after their characters, since an ended encounter keeps the old names."""
    joined = {effect.key for effect in effects if effect.field == "removed"}
    labelled = {effect.key for effect in effects if effect.field == "label"}
    for figure in fight.present:
        character = figure.sheet
        if character.kind != CharacterKind.COPY and figure.key in joined - labelled:
            fight.set(figure, label=character.name)


def as_set_up(source: Fight, entries: list[LogEntry]) -> Fight:
    """A private copy, as it stood at Start. `source` is loaded with what was removed, and `entries` are its log."""
    fight = source.copy()
    _wind_back(fight, entries)
    if source.encounter.ended:
        by_hand = (entry for entry in entries if entry.kind == EntryKind.CHANGE and entry.stands)
        _follow_names(fight, [effect for entry in by_hand for effect in entry.effects])
    return fight


def planned_like(encounter: EncounterState, rehearse: bool) -> EncounterState:
    """An unsaved, planned encounter with the same settings and no figures."""
    suffix = " (rehearsal)" if rehearse else " (copy)"
    name, rehearsal = encounter.name[: NAME_LENGTH - len(suffix)] + suffix, encounter.rehearsal or rehearse
    unplayed = changed(encounter, status=Status.PLANNED, turn=0, count=None, floor=None, up=None, revision=0, redo=())
    # What blasts have left is play, and what the GM placed is set-up.
    unplayed.sources = {key: source for key, source in encounter.sources.items() if source.until is None}
    unplayed = changed(unplayed, exploring=False, count_held=False, toss=None, npcs_play=False)
    return changed(unplayed, name=name, rehearsal=rehearsal, requests=(), unnoticed=(), final_map=0, final_view=None)


def _bring(fight: Fight, figure: Figure, as_copy: bool) -> Figure:
    newcomer = changed(figure, actions=(), habit=Habit(), stride=Stride(), last_seen={}, hex=None, flash=None)
    # These refer to the source's rows. `_relate` renumbers them once every figure has been copied.
    newcomer = changed(
        newcomer, weapon=0, second_weapon=0, vehicle=0, held_by=0, zones=(), watch=Watch(figure.watch.leg)
    )
    newcomer.searched = ""
    newcomer.label = labels.free(fight, figure.label, figure.hidden)
    if as_copy:
        # A player's character never rolls for morale, but a copy in a rehearsal has no player.
        newcomer.morale_checked |= figure.is_players
        newcomer.sheet = roster.copy_sheet(fight, figure.sheet, figure.sheet.name)
        for weapon in newcomer.sheet.weapons:
            fight.set(weapon, rounds=min(weapon.rounds, weapon.item.magazine or 0))
    place = None if figure.vehicle else figure.hex
    roster.enlist(fight, newcomer)
    if (
        place
        and fight.encounter.columns
        and (room.met_at(fight, newcomer, place) or not Ground(fight).has_footing(place))
    ):
        consequences.step_aside(fight, newcomer, place)
    elif place:
        fight.set(newcomer, hex=place)
    return newcomer


def _weapon_numbers(pairs: Pairs) -> dict[int, int]:
    both = (zip(old.sheet.weapons, new.sheet.weapons, strict=True) for old, new in pairs)
    return {old.number: new.number for weapons in both for old, new in weapons}


def _relate(fight: Fight, pairs: Pairs) -> None:
    numbers, weapons = {old.number: new.number for old, new in pairs}, _weapon_numbers(pairs)
    for old, new in pairs:
        fight.set(new, weapon=weapons.get(old.weapon, 0), second_weapon=weapons.get(old.second_weapon, 0))
        fight.set(new, vehicle=numbers.get(old.vehicle, 0))
        if new.riding_in:
            fight.set(new, hex=new.riding_in.hex)


def _brought(source: Fight) -> list[Figure]:
    return [figure for figure in source.present if not figure.sheet.removed][:MAX_COMBATANTS]


def _departed(fight: Fight, figure: Figure) -> Figure:
    """A copy of a figure that has left, since every dropped item needs an owner."""
    sheet = roster.copy_sheet(fight, figure.sheet, figure.sheet.name, belongings=())
    return fight.add_figure(Figure(sheet, figure.label, figure.role, figure.side, figure.hidden, left=True))


def _scatter(fight: Fight, finds: Iterable[loot.Find], pairs: Pairs) -> None:
    owners = {old.number: new for old, new in pairs}
    for piece, owner in finds:
        if owner.number not in owners:
            owners[owner.number] = _departed(fight, owner)
        fight.give(owners[owner.number].sheet, changed(piece, dropped_in=fight.encounter.number))


def bring_figures(fight: Fight, source: Fight, rehearse: bool, dropped: Iterable[loot.Find] | None = None) -> None:
    """Copies the figures. Roster characters keep their sheets, except in a rehearsal. `dropped` defaults to the
    source's.
    """
    pairs = []
    for figure in _brought(source):
        as_copy = rehearse or figure.sheet.kind not in LASTING_KINDS
        pairs.append((figure, _bring(fight, figure, as_copy)))
    _relate(fight, pairs)
    _scatter(fight, loot.dropped(source) if dropped is None else dropped, pairs)


def _renumbered_zone(zone: Zone, numbers: dict[int, int], weapons: dict[int, int]) -> Zone:
    crossed = tuple((numbers[figure], turn, index) for figure, turn, index in zone.crossed if figure in numbers)
    inside = zone.inside and tuple(numbers[figure] for figure in zone.inside if figure in numbers)
    return changed(zone, weapon=weapons.get(zone.weapon, 0), crossed=crossed, inside=inside)


def _renumbered(habit: Habit, numbers: dict[int, int], weapons: dict[int, int]) -> Habit:
    def renumbered(figures: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(numbers[figure] for figure in figures if figure in numbers)

    return changed(
        habit,
        target=numbers.get(habit.target or 0),
        bystanders=habit.bystanders and renumbered(habit.bystanders),
        attacked=renumbered(habit.attacked),
        used=tuple(weapons.get(number, 0) for number in habit.used),
    )


def _renumbered_watch(watch: Watch, numbers: dict[int, int]) -> Watch:
    rolled = tuple((numbers[figure], turn, index) for figure, turn, index in watch.rolled if figure in numbers)
    return changed(watch, rolled=rolled, bodies=tuple(numbers[figure] for figure in watch.bodies if figure in numbers))


def take_up(fight: Fight, source: Fight) -> None:
    """After `bring_figures`, sets the copy to the exact point that the running source has reached."""
    pairs = list(zip(_brought(source), fight.present, strict=True))
    numbers, weapons = {old.number: new.number for old, new in pairs}, _weapon_numbers(pairs)
    for old, new in pairs:
        zones = tuple(_renumbered_zone(zone, numbers, weapons) for zone in old.zones)
        fight.set(new, zones=zones, held_by=numbers.get(old.held_by, 0), habit=_renumbered(old.habit, numbers, weapons))
        actions = tuple(changed(action, figure=new.number) for action in old.actions)
        fight.set(new, actions=actions, stride=old.stride, last_seen=old.last_seen, searched=old.searched)
        fight.set(new, watch=_renumbered_watch(old.watch, numbers))
        if old.tie:
            fight.set(new, tie=(old.tie[0], numbers.get(old.tie[1], old.tie[1])))
    was = source.encounter
    up = (numbers[was.up[0]], was.up[1]) if was.up and was.up[0] in numbers else None
    fight.set(fight.encounter, status=was.status, turn=was.turn, count=was.count, floor=was.floor, up=up)
    fight.set(fight.encounter, exploring=was.exploring, count_held=was.count_held, toss=was.toss)
    fight.say("The rehearsal begins where the fight stands.")
