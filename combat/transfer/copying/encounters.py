"""Copies an encounter as it stood at Start. The copy is planned, and has no player characters."""

from collections.abc import Collection

from django.utils.text import get_text_list

from campaign.terms import CharacterKind
from combat.engine.actions import loot
from combat.engine.edits import duplication
from combat.engine.state.figure import Figure
from combat.engine.state.sheet import Sheet
from combat.models import Encounter
from combat.services.encounters import as_set_up
from combat.store.loading import load_fight
from combat.store.saving import save
from combat.transfer.copying import likeness
from combat.transfer.copying.destination import Destination


def _in_order(sheet: Sheet) -> list[int]:
    """The weapons' numbers, in an order that identical sheets share."""
    return [weapon.number for weapon in sorted(sheet.weapons, key=likeness.of_carried)]


def _give_sheets(destination: Destination, figures: Collection[Figure]) -> None:
    """Gives each figure a sheet in the destination: a roster character's counterpart, or a new copy of a copy."""
    numbers: dict[int, int] = {}
    for figure in figures:
        outfitted = destination.outfitted(figure.sheet)
        originals = _in_order(outfitted)
        if figure.sheet.kind == CharacterKind.COPY:
            figure.sheet = outfitted
            for weapon in outfitted.weapons:
                # Negative until it is saved, so that it cannot be mistaken for one of the destination's weapons.
                weapon.number = -weapon.number
        else:
            figure.sheet = destination.character(figure.sheet)
        numbers |= zip(originals, _in_order(figure.sheet), strict=True)
    # Renumbered last, since a rider may be holding the vehicle's weapon.
    for figure in figures:
        figure.weapon, figure.second_weapon = numbers.get(figure.weapon, 0), numbers.get(figure.second_weapon, 0)


def send(destination: Destination, original: Encounter) -> None:
    # This fight is not shared or saved, so it is safe to change.
    source = as_set_up(destination.origin, original)
    encounter = destination.empty_encounter(original, duplication.planned_like(source.encounter, rehearse=False))

    present = [figure for figure in source.present if not figure.sheet.removed]
    party = [figure for figure in present if figure.sheet.kind == CharacterKind.PLAYER]
    finds = (found for found in loot.dropped(source) if found.owner.sheet.kind != CharacterKind.PLAYER)
    dropped = [found._replace(piece=destination.piece(found.piece)) for found in finds]
    for figure in party:
        source.set(figure, left=True)
    _give_sheets(destination, [figure for figure in present if figure not in party])
    fight = load_fight(destination.campaign, encounter)
    duplication.bring_figures(fight, source, rehearse=False, dropped=dropped)
    save(fight)

    if party:
        names = get_text_list([figure.label for figure in party], "and")
        destination.remarks.append(f"Player characters stay behind: {names}. Add the party when you set it up.")
    if fight.book_digest != source.book_digest:
        destination.remarks.append("The two campaigns' rules differ. It will be played by those of its new campaign.")
