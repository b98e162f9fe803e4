"""What follows for a figure when his equipment, or what the armoury says of it, changes."""

from collections.abc import Iterable

from campaign.models import Armour, CarriedWeapon, Character, Piece, Weapon, WornArmour
from campaign.terms import RefusedError
from combat.engine.state.fight import Fight, Part
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import Ledger
from combat.engine.state.magazines import Ammunition
from combat.engine.state.sheet import Sheet
from combat.models import Effect

MAX_EQUIPMENT = 40


def item_of(piece: Piece) -> Weapon | Armour:
    assert isinstance(piece, CarriedWeapon | WornArmour)
    return piece.weapon if isinstance(piece, CarriedWeapon) else piece.armour


def weapon_number(piece: Piece) -> int:
    """0 for armour, which no hand takes up."""
    return piece.number if isinstance(piece, CarriedWeapon) else 0


def require_room(sheet: Sheet, item: Weapon | Armour) -> None:
    if len(sheet.equipment) >= MAX_EQUIPMENT:
        raise RefusedError(f"a character can have at most {MAX_EQUIPMENT} pieces of equipment")
    if any(row.armour == item for row in sheet.worn):
        raise RefusedError(f"{sheet.character} already wears {item}")


def _capacity(weapon: Weapon) -> int | None:
    return weapon.magazine if weapon.ranged else None


def fit_rounds(ledger: Ledger, row: CarriedWeapon, former: Weapon) -> None:
    """`former` is the armoury's weapon before its change. A larger magazine gets back only what a smaller one lost."""
    held, holds = _capacity(former), _capacity(row.weapon)
    if holds == held:
        return
    if holds is None:
        ledger.set(row, was_empty=not row.rounds)
        return
    never_counted = held is None and not (row.rounds or row.unloaded or row.was_empty)
    # A template has no fight to reload in.
    full_template = row.character.kind in Character.TEMPLATE_KINDS and row.rounds == held and not row.unloaded
    if never_counted or full_template:
        ledger.set(row, rounds=holds)
    else:
        ledger.set(row, **Ammunition(row.rounds, row.unloaded, row.spare).fitted(holds)._asdict())


def fit_hands(fight: Fight, figure: Figure, spare: int = 0) -> list[Part]:
    """Lets go of a weapon that he no longer has. Empty hands take up `spare`, if he carries it."""
    if figure.row.second_weapon and figure.find_weapon(figure.row.second_weapon) is None:
        fight.set(figure.row, second_weapon=0)
    if figure.row.weapon and figure.weapon is None:
        fight.set(figure.row, weapon=0)
        return [" ", figure, " is bare-handed."]
    if not figure.row.weapon and (weapon := figure.sheet.weapon(spare)):
        fight.set(figure.row, weapon=spare)
        return [" ", figure, f" has the {weapon.name} in hand."]
    return []


def whereabouts(fight: Fight, effects: Iterable[Effect]) -> list[Part]:
    """Sentences on where the equipment now is that a correction has moved."""
    moved = {effect.key for effect in effects if effect.field in ("holder", "dropped_in")}
    said: list[Part] = []
    for figure in fight.present:
        for row in figure.sheet.belongings:
            if row.key in moved and isinstance(row, Piece) and row.dropped_in:
                said.append(f" The {row} is now on the ground.")
            elif row.key in moved and not row.removed:
                said += [" ", figure, f" now has the {row}."]
    return said
