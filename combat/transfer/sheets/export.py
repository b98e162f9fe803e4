"""Writes the same columns that an import reads."""

import csv
import io
from collections import defaultdict
from decimal import Decimal
from typing import Any

import openpyxl
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from campaign.models import Armour, Campaign, CarriedWeapon, Character, Weapon, WornArmour
from campaign.names import sort_key
from campaign.terms import plain
from combat.display.downloads import cell as guarded
from combat.transfer.sheets.cells import is_guarded, skill_text
from combat.transfer.sheets.columns import EQUIPMENT_COLUMNS, SKILL_COLUMNS, Item, Layout, name_key, printable
from combat.transfer.sheets.workbook import escaped

Table = list[list[Any]]

# The one row of each template.
_EXAMPLES: dict[str, dict[str, Any]] = {
    "characters": {"name": "Example character", "kind": "npc", "skills": {"Sidearm": 2, "Melee": 1, "Medical": 3}},
    "weapons": {"name": "Example carbine", "type": "rifle", "dpv": Decimal("0.6"), "range_m": 300, "magazine": 30},
    "armour": {"name": "Example vest", "value": Decimal("0.5"), "covers": ["upper_torso", "lower_torso"]},
}


def items(campaign: Campaign, layout: Layout) -> list[Item]:
    """By name, with namesakes oldest first. An encounter's copies of templates are not on the roster."""
    rows: list[Item] = list(layout.model.living(campaign).order_by("number"))
    rows.sort(key=lambda row: sort_key(name_key(row.name)))
    return [row for row in rows if getattr(row, "kind", "") != Character.Kind.COPY]


def equipment(campaign: Campaign) -> dict[int, list[Weapon | Armour]]:
    """By the character's primary key."""
    owned: dict[int, list[Weapon | Armour]] = defaultdict(list)
    for model, name in ((CarriedWeapon, "weapon"), (WornArmour, "armour")):
        rows = model.living(campaign).filter(**{f"{name}__deleted_at": None}).exclude(character__kind="copy")
        for row in rows.select_related(name).order_by("number"):
            owned[row.character_id].append(getattr(row, name))
    return owned


def shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(value).replace("_", " ")
    if isinstance(value, Decimal):
        return plain(value)
    return "" if value is None else str(value)


def _value(item: Item, column: str, owned: list[Weapon | Armour]) -> Any:
    if isinstance(item, Character):
        if column in SKILL_COLUMNS:
            return item.skill(SKILL_COLUMNS[column])
        if column == "other_skills":
            others = [name for name in item.skills if name.title() not in SKILL_COLUMNS.values()]
            return "; ".join(skill_text(printable(name), item.skills[name]) for name in sorted(others, key=sort_key))
        if column in EQUIPMENT_COLUMNS:
            return "; ".join(printable(piece.name) for piece in owned if isinstance(piece, EQUIPMENT_COLUMNS[column]))
    value = getattr(item, column)
    if isinstance(value, str):
        return printable(value)
    return shown(value) if isinstance(value, bool | list) else value


def table(campaign: Campaign, layout: Layout) -> Table:
    owned = equipment(campaign)
    rows = ([_value(item, column, owned[item.pk]) for column in layout.columns] for item in items(campaign, layout))
    return [layout.columns, *rows]


def template(layout: Layout) -> Table:
    example = layout.model(**_EXAMPLES[layout.kind])
    return [layout.columns, [_value(example, column, []) for column in layout.columns]]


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


def as_xlsx(rows: Table, title: str) -> bytes:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = title.capitalize(), "B2"
    for number, row in enumerate(rows, 1):
        for place, value in enumerate(row, 1):
            if isinstance(value, str) and value:
                cell = sheet.cell(number, place, escaped(f"'{value}" if is_guarded(value) else value))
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
