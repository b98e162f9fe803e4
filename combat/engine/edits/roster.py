"""Who is in an encounter."""

from collections.abc import Sequence
from copy import deepcopy
from decimal import Decimal
from typing import Any, TypeVar

from campaign.models import Character, Owned
from campaign.terms import RefusedError
from combat.engine.actions import consequences
from combat.engine.board.ground import Ground
from combat.engine.state import groups, labels
from combat.engine.state.fight import Fight, Part
from combat.engine.state.figure import Figure
from combat.engine.state.sheet import Sheet
from combat.geometry.hexes import Hex
from combat.models import Combatant, Side
from combat.models.encounter import MAX_COMBATANTS
from combat.models.entry import joining, listing
from combat.rules.terms import Movement

T = TypeVar("T", bound=Owned)


def twin(row: T, **changes: Any) -> T:
    """An unsaved copy of a row."""
    values = {field.attname: deepcopy(getattr(row, field.attname)) for field in row._meta.concrete_fields}
    copy = type(row)(**values | {"id": None})
    # What it refers to is shared, so that the copy need not ask the database for it.
    copy._state.fields_cache = dict(row._state.fields_cache)
    for name, value in changes.items():
        setattr(copy, name, value)
    return copy


def copy_sheet(fight: Fight, sheet: Sheet, name: str) -> Sheet:
    name = name[: Character._meta.get_field("name").max_length]
    character = fight.create(twin(sheet.character, name=name, kind=Character.Kind.COPY, owner=None))
    kept: list[Owned] = [*(weapon.row for weapon in sheet.weapons), *sheet.worn, *sheet.wounds]
    return Sheet(character, sheet.book, [fight.create(twin(row, character=character)) for row in kept])


def _require_room(fight: Fight) -> None:
    if len(fight.present) >= MAX_COMBATANTS:
        raise RefusedError(f"an encounter holds at most {MAX_COMBATANTS} figures")


def enlist(fight: Fight, sheet: Sheet, row: Combatant) -> Figure:
    _require_room(fight)
    row.encounter, row.character = fight.encounter, sheet.character
    figure = Figure(fight.create(row), sheet, fight.figures)
    fight.figures[row.number] = figure
    return figure


def _armed(sheet: Sheet, **state: Any) -> Combatant:
    return Combatant(weapon=next((weapon.row.number for weapon in sheet.weapons), 0), **state)


def listed(figures: Sequence[Figure]) -> list[Part]:
    return list(listing([figure.number for figure in figures]))


def _announce(fight: Fight, figures: Sequence[Figure]) -> None:
    fighters = [figure for figure in figures if figure.acts]
    if len(fighters) > 1:
        group = groups.next_number(fight)
        for figure in fighters:
            fight.set(figure.row, group=group)
    fight.say(*joining([figure.number for figure in figures]))


def add_characters(fight: Fight, sheets: Sequence[Sheet], side: Side | None = None, hidden: bool = False) -> None:
    """With no side, player characters join the party and the rest the enemies."""
    known = {figure.sheet.character.number: figure for figure in fight.figures.values() if not figure.row.removed}
    joined = []
    for sheet in sheets:
        character = sheet.character
        if fight.has(character):
            continue
        usual_side = Side.PARTY if character.kind == Character.Kind.PLAYER else Side.ENEMIES
        state = {"side": side or usual_side, "hidden": hidden}
        if figure := known.get(character.number):
            _require_room(fight)
            # The same combatant, so that he cannot take the actions of this turn again.
            fight.set(figure.row, left=False, **state)
        else:
            own = copy_sheet(fight, sheet, character.name) if fight.encounter.rehearsal else sheet
            figure = enlist(fight, own, _armed(own, label=labels.free(fight, character.name, hidden), **state))
        joined.append(figure)
    if not joined:
        raise RefusedError("there is nobody to add: they are all here already")
    _announce(fight, joined)


def add_copies(fight: Fight, template: Sheet, count: int, side: Side, hidden: bool = False) -> list[Figure]:
    joined = []
    for _ in range(count):
        label = labels.for_copy(fight, template.character.name, hidden)
        sheet = copy_sheet(fight, template, label)
        row = _armed(sheet, label=label, side=side, hidden=hidden)
        if template.character.kind == Character.Kind.VEHICLE:
            row.role, row.movement = Combatant.Role.OBJECT.value, Movement.STATIONARY.value
        joined.append(enlist(fight, sheet, row))
    _announce(fight, joined)
    return joined


def add_extra(
    fight: Fight,
    role: Combatant.Role,
    name: str,
    size_m: Decimal = Decimal("1.8"),
    speed_m: Decimal = Decimal(0),
    hidden: bool = False,
) -> Figure:
    """A bystander or an object, with no sheet worth keeping."""
    label = labels.free(fight, name, hidden) if name else labels.for_copy(fight, role.label, hidden)
    character = fight.create(Character(name=name or label, kind=Character.Kind.COPY, height_m=size_m, skills={}))
    movement = Movement.WALKING
    if role == Combatant.Role.OBJECT:
        movement = Movement.VEHICLE if speed_m else Movement.STATIONARY
    row = Combatant(label=label, role=role, side=Side.NEUTRAL, movement=movement.value, speed_m=speed_m, hidden=hidden)
    figure = enlist(fight, Sheet(character, fight.book), row)
    _announce(fight, [figure])
    return figure


def withdraw(fight: Fight, figure: Figure) -> None:
    fight.set(figure.row, left=True, hex=None)
    fight.say(figure, " leaves.")


def bring_back(fight: Fight, figure: Figure, place: Hex | None) -> str:
    """Returns words on where he is, if he cannot have the hex where he stood."""
    _require_room(fight)
    fight.set(figure.row, left=False, hex=None)
    if place is None:
        return ""
    if not fight.encounter.columns:
        # The map has been put away, and figures keep their hexes for its return.
        if all(other.hex != place for other in fight.present):
            fight.set(figure.row, hex=list(place))
        return ""
    obstacle = Ground(fight).obstacle_to(figure, place)
    if not obstacle:
        consequences.push_into(fight, figure, place)
        return ""
    consequences.step_aside(fight, figure, place)
    what = obstacle.label if isinstance(obstacle, Figure) else obstacle
    return f", {'in the nearest free hex' if figure.hex else 'off the map'}, since {what} is in the way"
