"""Handing a piece of equipment from one character to another, from the giver's sheet."""

from django.db.models import QuerySet

from campaign.models import Campaign, Character
from campaign.services.writing import writing
from campaign.terms import LASTING_KINDS, RefusedError
from combat.engine.state.encounter import EncounterState
from combat.engine.state.entity import Effect
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.ledger import Ledger
from combat.engine.state.sheet import Sheet
from combat.engine.state.wording import Part
from combat.engine.upkeep import equipment
from combat.models import Combatant
from combat.rulebook.store import rulebook_for
from combat.services import dependents
from combat.services.fights import commit
from combat.store import steps
from combat.store.loading import load_fight, load_sheet
from combat.store.saving import save_changes


def _running_fight(locked: Campaign, giver: Character, taker: Character) -> Fight | None:
    encounters = list(dependents.encounters_of(Combatant.fighting(locked).filter(character__in=[giver, taker])))
    if len(encounters) > 1:
        raise RefusedError(f"{giver} and {taker} are in different running fights: end one first")
    return load_fight(locked, encounters[0]) if encounters else None


def _sheet(ledger: Ledger, character: Character) -> Sheet:
    """The character's sheet. The fight's own is used if it has one, so that the fight sees the change."""
    if character.number not in ledger.sheets:
        ledger.sheets[character.number] = load_sheet(character, rulebook_for(character.campaign))
    return ledger.sheets[character.number]


def _fit_hands(fight: Fight, both: list[Character], weapon: int) -> list[Part]:
    figures = (figure for figure in fight.present if figure.sheet.id in [row.pk for row in both])
    return [part for figure in figures for part in equipment.fit_hands(fight, figure, weapon)]


def _update_other_encounters(
    locked: Campaign, places: QuerySet[Combatant], both: list[Character], author: str, said: str, weapon: int
) -> list[Effect]:
    """Updates the held weapons in the two characters' other encounters."""
    effects = []
    for fight in dependents.open_fights(locked, places):
        if hands := _fit_hands(fight, both, weapon):
            effects += dependents.log_aside(fight, author, said, *hands)
    return effects


def _named(fight: Fight, character: Character) -> Part:
    return next((figure for figure in fight.present if figure.sheet.id == character.pk), character.name)


def _hand_over(locked: Campaign, giver: Character, taker: Character, author: str, key: str) -> EncounterState | None:
    if giver == taker or not all(row.kind in LASTING_KINDS and not row.removed for row in (giver, taker)):
        raise RefusedError("equipment is handed from one player character or NPC to another")
    fight = _running_fight(locked, giver, taker)
    ledger = fight or Ledger(locked.counters)
    piece = next((piece for piece in _sheet(ledger, giver).equipment if piece.key == key), None)
    if piece is None:
        raise RefusedError(f"{giver} no longer has that")
    if piece.is_natural:
        raise RefusedError(f"the {piece} is part of {giver}")
    equipment.require_room(_sheet(ledger, taker), piece.item)
    ledger.set(piece, holder=taker.number)
    save_changes(ledger, locked.pk)

    both, weapon = [giver, taker], equipment.weapon_number(piece)
    places = (
        Combatant.living(locked).filter(character__in=both).exclude(encounter=fight.encounter.id if fight else None)
    )
    elsewhere = _update_other_encounters(locked, places, both, author, f"{giver} hands the {piece} to {taker}.", weapon)
    if fight is None:
        return None
    hands = _fit_hands(fight, both, weapon)
    # In this entry too, so that Undo takes the change back everywhere.
    fight.effects += elsewhere
    said = (_named(fight, giver), f" hands the {piece} to ", _named(fight, taker), ".")
    fight.say(*said, *hands, kind=EntryKind.SHEET, secret=True)
    commit(fight, author)
    return fight.encounter


def hand_over(campaign: Campaign, giver: Character, taker: Character, author: str, key: str) -> EncounterState | None:
    """Returns the fight whose Undo reverses this, or None if `take_back` does."""
    with writing(campaign) as locked:
        encounter = _hand_over(locked, giver, taker, author, key)
        if encounter is None:
            steps.remember(giver, key, removed=False, taker=taker)
        return encounter


def take_back(campaign: Campaign, giver: Character, author: str, key: str) -> EncounterState | None:
    with writing(campaign) as locked:
        step = next((step for step in steps.recent(giver, handed_over=True) if step.row.key == key), None)
        if step is None or step.taker is None:
            raise RefusedError("that can no longer be undone")
        if step.taker.removed:
            raise RefusedError(f"{step.taker} is deleted: restore the character first")
        steps.forget(giver, key)
        return _hand_over(locked, step.taker, giver, author, key)
