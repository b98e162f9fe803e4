"""What follows for a figure when its equipment, or what the armoury says of that, changes."""

from collections.abc import Iterable

from campaign.terms import TEMPLATE_KINDS, RefusedError
from combat.engine.state.belongings import ArmourItem, Carried, Item, Piece, WeaponItem
from combat.engine.state.entity import Effect
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import Ledger
from combat.engine.state.magazines import Ammunition
from combat.engine.state.sheet import Sheet
from combat.engine.state.wording import Part

MAX_EQUIPMENT = 40


def weapon_number(piece: Piece) -> int:
    """0 for armour, which no hand takes up."""
    return piece.number if isinstance(piece, Carried) else 0


def require_room(sheet: Sheet, item: Item) -> None:
    if len(sheet.equipment) >= MAX_EQUIPMENT:
        raise RefusedError(f"a character can have at most {MAX_EQUIPMENT} pieces of equipment")
    if isinstance(item, ArmourItem) and any(worn.item.number == item.number for worn in sheet.worn):
        raise RefusedError(f"{sheet} already wears {item}")


def fit_rounds(ledger: Ledger, weapon: Carried, former: WeaponItem) -> None:
    """`former` is the armoury's weapon before its change. A larger magazine gets back only what a smaller one lost."""
    held, holds = former.capacity, weapon.item.capacity
    if holds == held:
        return
    if holds is None:
        ledger.set(weapon, was_empty=not weapon.rounds)
        return
    never_counted = held is None and not (weapon.rounds or weapon.unloaded or weapon.was_empty)
    # A template has no fight to reload in.
    full_template = (
        ledger.sheets[weapon.holder].kind in TEMPLATE_KINDS and weapon.rounds == held and not weapon.unloaded
    )
    if never_counted or full_template:
        ledger.set(weapon, rounds=holds)
    else:
        ledger.set(weapon, **Ammunition(weapon.rounds, weapon.unloaded, weapon.spare).fitted(holds)._asdict())


def fit_hands(fight: Fight, figure: Figure, spare: int = 0) -> list[Part]:
    """Lets go of a weapon that the figure no longer has. Empty hands take up `spare`, if it is carried."""
    if figure.second_weapon and figure.find_weapon(figure.second_weapon) is None:
        fight.set(figure, second_weapon=0)
    if figure.weapon and figure.in_hand is None:
        fight.set(figure, weapon=0)
        return [" ", figure, " is bare-handed."]
    if not figure.weapon and (weapon := figure.sheet.weapon(spare)):
        fight.set(figure, weapon=spare)
        return [" ", figure, f" has the {weapon.name} in hand."]
    return []


def whereabouts(fight: Fight, effects: Iterable[Effect]) -> list[Part]:
    """Sentences on where the equipment now is that a correction has moved."""
    moved = {effect.key for effect in effects if effect.field in ("holder", "dropped_in")}
    said: list[Part] = []
    for figure in fight.present:
        for piece in figure.sheet.belongings:
            if piece.key in moved and isinstance(piece, Piece) and piece.dropped_in:
                said.append(f" The {piece} is now on the ground.")
            elif piece.key in moved and not piece.removed:
                said += [" ", figure, f" now has the {piece}."]
    return said
