"""Who is in an encounter."""

from collections.abc import Sequence
from copy import deepcopy
from decimal import Decimal
from itertools import product
from string import ascii_uppercase
from typing import Any, TypeVar

from campaign.models import Character, Owned
from campaign.terms import RefusedError
from combat.models import Combatant, Side
from combat.models.encounter import MAX_COMBATANTS
from combat.rules.terms import Movement
from combat.scene.fighter import Fighter
from combat.scene.sheet import Sheet, load_sheet, load_sheets
from combat.services.fight import Fight

T = TypeVar("T", bound=Owned)


def twin(row: T, **changes: Any) -> T:
    """An unsaved copy of a row."""
    values = {field.attname: deepcopy(getattr(row, field.attname)) for field in row._meta.concrete_fields}
    copy = type(row)(**values | {"id": None})
    for name, value in changes.items():
        setattr(copy, name, value)
    return copy


def copy_sheet(fight: Fight, sheet: Sheet, name: str) -> Sheet:
    name = name[: Character._meta.get_field("name").max_length]
    character = fight.create(twin(sheet.character, name=name, kind=Character.Kind.COPY, owner=None))
    kept: list[Owned] = [*(arm.row for arm in sheet.arms), *sheet.worn, *sheet.wounds]
    return Sheet(character, sheet.book, [fight.create(twin(row, character=character)) for row in kept])


def _require_room(fight: Fight) -> None:
    if len(fight.scene.present) >= MAX_COMBATANTS:
        raise RefusedError(f"an encounter holds at most {MAX_COMBATANTS} figures")


def enlist(fight: Fight, sheet: Sheet, row: Combatant) -> Fighter:
    _require_room(fight)
    row.encounter, row.character = fight.encounter, sheet.character
    fighter = Fighter(fight.create(row), sheet)
    fight.scene.fighters[row.number] = fighter
    return fighter


def _armed(sheet: Sheet, **state: Any) -> Combatant:
    return Combatant(weapon=next((arm.row.number for arm in sheet.arms), 0), **state)


def _announce(fight: Fight, fighters: Sequence[Fighter]) -> None:
    names: list[str | Fighter] = [part for fighter in fighters for part in (", ", fighter)][1:]
    if len(fighters) > 1:
        names[-2] = " and "
    fight.say(*names, " join." if len(fighters) > 1 else " joins.")


def add_characters(
    fight: Fight, characters: Sequence[Character], side: Side | None = None, hidden: bool = False
) -> None:
    """With no side, player characters join the party and the rest the enemies."""
    known = {f.row.character_id: f for f in fight.scene.fighters.values() if not f.row.removed}
    sheets = load_sheets(characters, fight.scene.book)
    joined = []
    for character in characters:
        fighter = known.get(character.pk)
        if fight.scene.has(character):
            continue
        state = {"side": side or (Side.PARTY if character.kind == Character.Kind.PLAYER else Side.ENEMIES)}
        if fighter:
            _require_room(fight)
            # The same combatant, so that he cannot take the actions of this turn again.
            fight.set(fighter.row, left=False, hidden=hidden, **state)
        else:
            sheet = sheets[character.pk]
            if fight.encounter.rehearsal:
                sheet = copy_sheet(fight, sheet, character.name)
            row = _armed(sheet, label=fight.free_label(character.name), hidden=hidden, **state)
            fighter = enlist(fight, sheet, row)
        joined.append(fighter)
    if not joined:
        raise RefusedError("there is nobody to add: they are all here already")
    fight.require_free()
    _announce(fight, joined)


def _lettered(fight: Fight, name: str) -> str:
    """A label for a hidden copy. A number would leave a gap among those that the players see."""
    taken = fight.labels()
    letters = ("".join(run) for length in range(1, 4) for run in product(ascii_uppercase, repeat=length))
    return next(label for suffix in letters if (label := f"{name} {suffix}") not in taken)


def add_copies(fight: Fight, template: Character, count: int, side: Side, hidden: bool = False) -> list[Fighter]:
    original, joined = load_sheet(template, fight.scene.book), []
    for _ in range(count):
        label = _lettered(fight, template.name) if hidden else fight.free_label(template.name, numbered=True)
        sheet = copy_sheet(fight, original, label)
        joined.append(enlist(fight, sheet, _armed(sheet, label=label, side=side, hidden=hidden)))
    _announce(fight, joined)
    return joined


def add_extra(
    fight: Fight, role: Combatant.Role, name: str, size_m: Decimal, speed_m: Decimal, hidden: bool = False
) -> Fighter:
    """A bystander or an object, with no sheet worth keeping."""
    label = fight.free_label(name or role.label, numbered=not name)
    character = fight.create(Character(name=name or label, kind=Character.Kind.COPY, height_m=size_m, skills={}))
    movement = Movement.WALKING
    if role == Combatant.Role.OBJECT:
        movement = Movement.VEHICLE if speed_m else Movement.STATIONARY
    row = Combatant(label=label, role=role, side=Side.NEUTRAL, movement=movement.value, speed_m=speed_m, hidden=hidden)
    fighter = enlist(fight, Sheet(character, fight.scene.book), row)
    _announce(fight, [fighter])
    return fighter


def withdraw(fight: Fight, fighter: Fighter) -> None:
    fight.set(fighter.row, left=True, hex=None)
    fight.say(fighter, " leaves.")
