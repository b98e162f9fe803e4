"""Writes the same columns that an import reads."""

import csv
import io
import re
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import openpyxl
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from campaign.models import Armour, Campaign, CarriedWeapon, Character, Weapon, WornArmour
from campaign.names import sort_key
from campaign.skills import level_in
from campaign.terms import CharacterKind, shown
from combat.transfer.sheets import spares
from combat.transfer.sheets.cells import guarded, is_guarded, skill_text
from combat.transfer.sheets.columns import (
    EQUIPMENT_COLUMNS,
    SKILL_COLUMNS,
    SPARE_ROUNDS,
    VEHICLES,
    Item,
    Layout,
    name_key,
    printable,
)

Table = list[list[Any]]

# The one row of each template.
_EXAMPLES: dict[str, dict[str, Any]] = {
    "characters": {"name": "Example character", "kind": "npc", "skills": {"Sidearm": 2, "Melee": 1, "Medical": 3}},
    "weapons": {"name": "Example carbine", "type": "rifle", "dpv": Decimal("0.6"), "range_m": 300, "magazine": 30},
    "armour": {"name": "Example vest", "value": Decimal("0.5"), "covers": ["upper_torso", "lower_torso"]},
    "vehicles": {"name": "Example truck", "hull": Decimal("0.5"), "structure": 20, "height_m": 6},
}


def items(campaign: Campaign, layout: Layout) -> list[Item]:
    """By name, with namesakes oldest first. An encounter's copies of templates are not on the roster."""
    rows: list[Item] = list(layout.model.living(campaign))
    rows.sort(key=lambda row: sort_key(name_key(row.name)))
    if layout is VEHICLES:
        return [row for row in rows if getattr(row, "kind", "") == CharacterKind.VEHICLE]
    unlisted = (CharacterKind.COPY, CharacterKind.VEHICLE, CharacterKind.DRAFT)
    return [row for row in rows if getattr(row, "kind", "") not in unlisted]


@dataclass
class Kit:
    carried: list[CarriedWeapon] = field(default_factory=list)
    worn: list[WornArmour] = field(default_factory=list)

    @property
    def items(self) -> list[Weapon | Armour]:
        return [*(row.weapon for row in self.carried), *(row.armour for row in self.worn)]


def equipment(campaign: Campaign) -> dict[int, Kit]:
    """By the character's primary key."""
    kits: dict[int, Kit] = defaultdict(Kit)
    carried = CarriedWeapon.living(campaign).filter(weapon__deleted_at=None).select_related("weapon")
    for weapon in carried.exclude(character__kind="copy").order_by("number"):
        kits[weapon.character_id].carried.append(weapon)
    worn = WornArmour.living(campaign).filter(armour__deleted_at=None).select_related("armour")
    for piece in worn.exclude(character__kind="copy").order_by("number"):
        kits[piece.character_id].worn.append(piece)
    return kits


def _value(item: Item, column: str, kit: Kit) -> Any:
    if isinstance(item, Character):
        if column in SKILL_COLUMNS:
            return level_in(item.skills, SKILL_COLUMNS[column])
        if column == "other_skills":
            others = [name for name in item.skills if name.title() not in SKILL_COLUMNS.values()]
            return "; ".join(skill_text(printable(name), item.skills[name]) for name in sorted(others, key=sort_key))
        if column in EQUIPMENT_COLUMNS:
            pieces = (piece for piece in kit.items if isinstance(piece, EQUIPMENT_COLUMNS[column]))
            if column != "armour" and item.kind != CharacterKind.VEHICLE:
                pieces = (row.weapon for row in kit.carried if row.weapon.natural == (column == "natural_weapons"))
            return "; ".join(printable(piece.name) for piece in pieces)
        if column == SPARE_ROUNDS:
            return spares.as_cell(kit.carried)
    value = getattr(item, column)
    if isinstance(value, str):
        return printable(value)
    return shown(value) if isinstance(value, bool | list) else value


def table(campaign: Campaign, layout: Layout) -> Table:
    owned = equipment(campaign)
    rows = ([_value(item, column, owned[item.pk]) for column in layout.columns] for item in items(campaign, layout))
    return [list(map(layout.title, layout.columns)), *rows]


def template(layout: Layout) -> Table:
    example = layout.new(**_EXAMPLES[layout.kind])
    return [list(map(layout.title, layout.columns)), [_value(example, column, Kit()) for column in layout.columns]]


def _csv_cell(value: Any) -> str:
    text = shown(value)
    if isinstance(value, Decimal) and value >= 1 and len(text.partition(".")[2]) == 3:
        # 1.125 could be read as a thousand and more.
        return f"{text}0"
    return f"'{text}" if is_guarded(text) else guarded(text)


def as_csv(rows: Table, title: str) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerows(map(_csv_cell, row) for row in rows)
    # The byte-order mark makes Excel read it as UTF-8.
    return out.getvalue().encode("utf-8-sig")


def _escaped(text: str) -> str:
    """Escapes text that a workbook would mistake for an _xHHHH_ escape."""
    return re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)


def as_xlsx(rows: Table, title: str) -> bytes:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = title.capitalize(), "B2"
    for number, row in enumerate(rows, 1):
        for place, value in enumerate(row, 1):
            if isinstance(value, str) and value:
                cell = sheet.cell(number, place, _escaped(f"'{value}" if is_guarded(value) else value))
                # openpyxl would store "=1+1" as a formula, and so would Excel once the cell is edited.
                cell.data_type = "s"
                if guarded(value) != value:
                    cell.quotePrefix = True
            elif value != "":
                sheet.cell(number, place, value)
    for place, column in enumerate(zip(*rows, strict=True), 1):
        sheet.cell(1, place).font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(place)].width = min(40, 3 + max(len(shown(v)) for v in column))
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


FORMATS = {
    "csv": ("text/csv; charset=utf-8", as_csv),
    "xlsx": ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", as_xlsx),
}
