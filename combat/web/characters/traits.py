"""Conditions in the armoury and on sheets, and whatever else a weapon does besides damage."""

from django import forms

from campaign.forms.base import EditForm
from campaign.models import Campaign, Weapon
from campaign.terms import plain
from combat.engine.state.belongings import WeaponItem
from combat.engine.state.conditions import OVER_THE_EDGE
from combat.rulebook.store import rulebook_for
from combat.rules.tables import Rulebook
from combat.rules.terms import counted


def offer_conditions(form: EditForm, name: str, campaign: Campaign) -> None:
    """Makes the field a list of the campaign's conditions. What is saved stays on it, even if the table has changed."""
    if name not in form.fields:
        return
    book, typed, saved = rulebook_for(campaign), form.fields[name], getattr(form.instance, name)
    own = book.condition_called(saved)
    choices = [
        (saved if row is own else row.name, row.label)
        for row in book.conditions
        if row is own or row.key != OVER_THE_EDGE
    ]
    if saved and own is None:
        choices.append((saved, f"{saved} (not in the rules)"))
    form.fields[name] = forms.ChoiceField(
        label=typed.label, help_text=typed.help_text, required=False, choices=[("", "None"), *choices]
    )


def gives(name: str, turns: int | None, book: Rulebook, is_gm: bool) -> str:
    """Such as "stunned for 2 turns". Empty if there is no condition, or none that the viewer may know of."""
    row = book.condition_called(name)
    if row is None:
        return f"{name} (not in the rules, so no effect)" if name and is_gm else ""
    if not (row.seen or is_gm):
        return ""
    turns = turns or row.turns
    return f"{row.name} for {counted(turns, 'turn')}" if turns else row.name


def traits(weapon: Weapon | WeaponItem, book: Rulebook, is_gm: bool = True) -> list[str]:
    found = Weapon.traits_of(weapon)
    if condition := gives(weapon.condition, weapon.turns, book, is_gm):
        found.append(f"{condition} on a {'wound' if weapon.only_on_a_wound else 'hit'}")
    if weapon.leaves:
        found.append(f"leaves {weapon.leaves}" + (f" for {counted(weapon.turns, 'turn')}" if weapon.turns else ""))
    if weapon.light_m:
        found.append(f"lights {plain(weapon.light_m)} m")
    return found
