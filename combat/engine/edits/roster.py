"""Who is in an encounter."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from campaign.terms import NAME_LENGTH, CharacterKind, RefusedError, Tactic
from combat.engine.actions import consequences
from combat.engine.board import room
from combat.engine.state.belongings import Belonging
from combat.engine.state.conditions import Condition
from combat.engine.state.fight import Fight
from combat.engine.state.figure import MAX_COMBATANTS, Figure, FigureRole
from combat.engine.state.sheet import Sheet
from combat.engine.state.sides import Side
from combat.engine.state.wording import joining
from combat.engine.upkeep import groups, labels
from combat.geometry.hexes import Hex
from combat.rules.terms import Movement
from combat.rules.values import changed


def copy_sheet(fight: Fight, sheet: Sheet, name: str, belongings: Iterable[Belonging] | None = None) -> Sheet:
    """A sheet that belongs to this encounter alone, with copies of `belongings`, by default all of the original's."""
    copy = changed(sheet, name=name[:NAME_LENGTH], kind=CharacterKind.COPY, owner_id=None, removed=False, belongings=[])
    fight.create(copy)
    for belonging in [*sheet.equipment, *sheet.wounds] if belongings is None else belongings:
        fight.give(copy, changed(belonging))
    return copy


def _require_room(fight: Fight) -> None:
    if len(fight.present) >= MAX_COMBATANTS:
        raise RefusedError(f"an encounter holds at most {MAX_COMBATANTS} figures")


def enlist(fight: Fight, figure: Figure) -> Figure:
    _require_room(fight)
    return fight.add_figure(figure)


def _armed(sheet: Sheet, label: str, side: Side, hidden: bool) -> Figure:
    figure = Figure(sheet, label, side=side, hidden=hidden, weapon=next((weapon.number for weapon in sheet.weapons), 0))
    if row := sheet.book.condition_called(sheet.starting_condition):
        figure.conditions = (Condition.of(row, sheet.starting_turns),)
    if any(weapon.item.is_a_gun and not weapon.item.harmless for weapon in sheet.weapons):
        figure.usual_tactic = Tactic.SKIRMISH
    # A player decides for himself whether to show a light.
    figure.lit = figure.torch is not None and not figure.is_players
    if row := sheet.book.condition_called(sheet.starting_condition):
        figure.conditions = (Condition.of(row, sheet.starting_turns),)
    return figure


def _announce(fight: Fight, figures: Sequence[Figure]) -> None:
    fighters = [figure for figure in figures if figure.acts]
    if len(fighters) > 1:
        group = groups.next_number(fight)
        for figure in fighters:
            fight.set(figure, group=group)
    fight.say(*joining([figure.number for figure in figures]))


def add_characters(fight: Fight, sheets: Sequence[Sheet], side: Side | None = None, hidden: bool = False) -> None:
    """With no side, player characters join the party and the rest the enemies."""
    known = {figure.sheet.number: figure for figure in fight.figures.values() if not figure.removed}
    joined = []
    for sheet in sheets:
        if fight.has(sheet.number, sheet.name):
            continue
        usual_side = Side.PARTY if sheet.kind == CharacterKind.PLAYER else Side.ENEMIES
        if figure := known.get(sheet.number):
            _require_room(fight)
            # The same figure, so that it cannot take the actions of this turn again.
            fight.set(figure, left=False, side=side or usual_side, hidden=hidden)
        else:
            own = copy_sheet(fight, sheet, sheet.name) if fight.encounter.rehearsal else sheet
            figure = enlist(fight, _armed(own, labels.free(fight, sheet.name, hidden), side or usual_side, hidden))
        joined.append(figure)
    if not joined:
        raise RefusedError("there is nobody to add: they are all here already")
    _announce(fight, joined)


def add_copies(fight: Fight, template: Sheet, count: int, side: Side, hidden: bool = False) -> list[Figure]:
    joined = []
    for _ in range(count):
        label = labels.for_copy(fight, template.name, hidden)
        sheet = copy_sheet(fight, template, label)
        figure = _armed(sheet, label, side, hidden)
        if template.kind == CharacterKind.VEHICLE:
            figure = replace(figure, role=FigureRole.OBJECT, movement=Movement.STATIONARY)
        joined.append(enlist(fight, figure))
    _announce(fight, joined)
    return joined


def add_extra(
    fight: Fight,
    role: FigureRole,
    name: str,
    size_m: Decimal = Decimal("1.8"),
    speed_m: Decimal = Decimal(0),
    hidden: bool = False,
) -> Figure:
    """A bystander or an object, with no sheet worth keeping."""
    label = labels.free(fight, name, hidden) if name else labels.for_copy(fight, role.heading, hidden)
    sheet = fight.create(Sheet(fight.book, name or label, height_m=size_m))
    movement = Movement.WALKING
    if role == FigureRole.OBJECT:
        movement = Movement.VEHICLE if speed_m else Movement.STATIONARY
    figure = enlist(fight, Figure(sheet, label, role, Side.NEUTRAL, hidden, movement=movement, speed_m=speed_m))
    _announce(fight, [figure])
    return figure


def withdraw(fight: Fight, figure: Figure) -> None:
    fight.set(figure, left=True, hex=None)
    fight.say(figure, " leaves.")


def bring_back(fight: Fight, figure: Figure, place: Hex | None) -> str:
    """Returns words for the log if the figure cannot have its old hex."""
    _require_room(fight)
    fight.set(figure, left=False, hex=None)
    if place is None:
        return ""
    if not fight.encounter.columns:
        # The map has been put away, and figures keep their hexes for its return.
        if all(other.hex != place for other in fight.present):
            fight.set(figure, hex=place)
        return ""
    obstacle = room.obstacle(fight, figure, place, ignoring=room.lurkers(fight, figure))
    if not obstacle:
        consequences.push_into(fight, figure, place)
        return ""
    consequences.step_aside(fight, figure, place)
    what = obstacle.label if isinstance(obstacle, Figure) else obstacle
    return f", {'in the nearest free hex' if figure.hex else 'off the map'}, since {what} is in the way"
