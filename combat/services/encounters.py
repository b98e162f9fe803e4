"""An encounter's life: planned, running, ended, copied."""

from collections.abc import Mapping, Sequence
from typing import Any

from campaign.models import Campaign, Character
from campaign.models.fields import NAME_LENGTH
from campaign.services.writing import insert, merged, writing
from combat.engine import lifetime, roster
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.models import Combatant, Encounter, Entry, Side
from combat.rules.terms import Movement, Posture
from combat.store.loading import load_fight, load_sheet, load_sheets
from combat.store.saving import save


def edit(fight: Fight, values: Mapping[str, Any], seen: Mapping[str, str] | None = None) -> None:
    if mine := merged(fight.encounter, values, seen):
        fight.set(fight.encounter, **mine)
        fight.say("The encounter's details are edited.", secret=True)


def note(fight: Fight, text: str) -> None:
    fight.say(text, kind=Entry.Kind.NOTE, secret=True)


def fighting_elsewhere(fight: Fight) -> set[int]:
    """The numbers of the characters who are in another running encounter."""
    others = Combatant.fighting(fight.campaign).exclude(encounter=fight.encounter)
    return set(others.values_list("character__number", flat=True))


def end(fight: Fight) -> None:
    counted = fight.encounter.entries.filter(kind__in=[Entry.Kind.ROLL, Entry.Kind.CHANGE], struck=False)
    lifetime.end(fight, counted.iterator(), fighting_elsewhere(fight))


def add_characters(
    fight: Fight, characters: Sequence[Character], side: Side | None = None, hidden: bool = False
) -> None:
    roster.add_characters(fight, list(load_sheets(characters, fight.book).values()), side, hidden)


def add_party(fight: Fight) -> None:
    add_characters(fight, list(Character.living(fight.campaign).filter(kind=Character.Kind.PLAYER).order_by("number")))


def add_copies(fight: Fight, template: Character, count: int, side: Side, hidden: bool = False) -> list[Figure]:
    return roster.add_copies(fight, load_sheet(template, fight.book), count, side, hidden)


def duplicate(campaign: Campaign, number: int, rehearse: bool = False) -> Encounter:
    """A planned copy. Roster characters stay themselves, except in a rehearsal.

    A duplicate's NPC copies start unhurt and loaded; a rehearsal takes everyone as he is now.
    """
    with writing(campaign) as locked:
        source = load_fight(locked, Encounter.objects.get(campaign=locked, number=number))
        suffix = " (rehearsal)" if rehearse else " (copy)"
        blank = {"status": Encounter.Status.PLANNED, "turn": 0, "count": None, "floor": None, "up": None}
        encounter = roster.twin(source.encounter, revision=0, redo=[], **blank)
        encounter.name = encounter.name[: NAME_LENGTH - len(suffix)] + suffix
        encounter.rehearsal |= rehearse
        fight = load_fight(locked, insert(locked, encounter))
        fresh = not rehearse and source.encounter.turn > 0
        for figure in source.present:
            sheet, row = figure.sheet, roster.twin(figure.row, actions=[], habit={})
            if sheet.character.removed:
                continue
            if fresh:
                row.conditions = [condition for condition in row.conditions if not condition.get("skips")]
            if fresh and row.down:
                row.down, row.posture = 0, Posture.STANDING.value
                row.movement = row.movement if figure.riding else Movement.WALKING.value
            if rehearse or sheet.character.kind == Character.Kind.COPY:
                sheet = roster.copy_sheet(fight, sheet, sheet.character.name)
                pairs = zip(figure.sheet.weapons, sheet.weapons, strict=True)
                row.weapon = next((new.row.number for old, new in pairs if old.row.number == row.weapon), 0)
                for weapon in sheet.weapons if fresh else ():
                    fight.set(weapon.row, rounds=weapon.item.magazine or 0, jammed=False)
                    if weapon.trouble == "broken":
                        fight.set(weapon.row, dam=0)
                for wound in sheet.wounds if fresh else ():
                    fight.set(wound, removed=True)
            roster.enlist(fight, sheet, row)
        save(fight)
    return encounter
