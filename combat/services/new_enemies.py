"""Enemies that the GM makes up in the middle of a fight."""

from collections.abc import Sequence

from campaign.models import Armour, Character, Weapon
from campaign.qualities import Quality
from campaign.services.namesakes import require_free_name
from campaign.terms import CharacterKind
from combat.engine.edits import roster
from combat.engine.state.belongings import issued
from combat.engine.state.fight import Fight
from combat.engine.state.sheet import Sheet
from combat.engine.state.sides import Side
from combat.engine.upkeep import equipment
from combat.rules.values import changed
from combat.store.rows import item_of, weapon_of

UNNAMED = "Enemy"


def add(
    fight: Fight,
    name: str,
    quality: Quality,
    body: str,
    armed_with: Weapon | None,
    wearing: Sequence[Armour],
    count: int,
    side: Side,
    keep: bool,
    hidden: bool,
) -> None:
    """With `keep` the sheet also becomes a template, which the same Undo takes back."""
    body = fight.book.require_body(body).key
    skills = [weapon_of(armed_with).skill_name] if armed_with else []
    sheet = Sheet(fight.book, name or UNNAMED, CharacterKind.TEMPLATE, body=body, **quality.scores(*skills))
    for item in [item_of(row) for row in (armed_with, *wearing) if row]:
        equipment.require_room(sheet, item)
        sheet.belongings.append(issued(item))
        sheet.update()
    if keep:
        require_free_name(Character(campaign_id=fight.campaign.id, kind=sheet.kind), sheet.name)
        template = fight.create(changed(sheet, belongings=[]))
        for piece in sheet.equipment:
            fight.give(template, changed(piece))
    roster.add_copies(fight, sheet.update(), count, side, hidden)
