"""Turns one cell's text into the value for its column."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from campaign import numbers, skills
from campaign.locations import HUMAN_LOCATIONS
from campaign.models.fields import NOTES_LENGTH
from campaign.skills import MAX_SKILL_LEVEL
from campaign.terms import NAME_LENGTH, CharacterKind, plain, quoted
from combat.transfer.sheets.columns import (
    CHARACTERS,
    CONDITION_COLUMNS,
    EQUIPMENT_COLUMNS,
    FLAGS,
    IS_KIND,
    NO_TEXT,
    NOTHING,
    SPARE_ROUNDS,
    UNPRINTABLE,
    Layout,
    squashed,
)
from combat.transfer.sheets.grid import Exact, Unreadable

# Returned for a cell that leaves the value unchanged. None is different: it clears the value.
BLANK = object()

_SYNONYMS = {
    "pc": "player",
    "pistol": "sidearm",
    "handgun": "sidearm",
    "heavyweapon": "heavy",
    "heavyweapons": "heavy",
    "normal": "average",
    "avg": "average",
}
_PLACES: dict[str, list[str]] = {
    **{squashed(location): [str(location)] for location in HUMAN_LOCATIONS},
    **dict.fromkeys(("all", "everything", "fullbody", "wholebody"), list(map(str, HUMAN_LOCATIONS))),  # noqa: RUF024
    "torso": ["upper_torso", "lower_torso"],
    "chest": ["upper_torso"],
    "abdomen": ["lower_torso"],
    "arms": ["weapon_arm", "off_arm"],
    "hands": ["hand"],
    "legs": ["leg"],
    "feet": ["foot"],
}
# A skill's name in quotes is taken as it stands. An export writes it so when it could be misread.
_QUOTED_SKILL = re.compile(rf'(?:^|(?<=[;\n])) ?"((?:[^"]|""){{1,{NAME_LENGTH}}})" ([0-9]{{1,2}})(?=[;\n]|$)')
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")


def tidy(cell: str) -> str:
    """Strips whitespace and invisible characters. If there are none, the cell keeps its subclass, such as Exact."""
    trimmed = _INVISIBLE.sub("", cell).strip()
    return cell if trimmed == cell else trimmed


def guarded(text: str) -> str:
    """Keeps a spreadsheet from reading the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


def is_guarded(text: str) -> bool:
    """Whether the text starts with the apostrophe that an export puts before a would-be formula."""
    bare = text.lstrip("'")
    return bare != text and guarded(bare) != bare


def _text(cell: str, most: int, one_line: bool) -> str:
    if control := UNPRINTABLE.search(cell):
        raise ValidationError(f"{quoted(cell)} has a control character in it (U+{ord(control[0]):04X})")
    text = unicodedata.normalize("NFC", cell[1:] if is_guarded(cell) else str(cell))
    if len(text) > most:
        raise ValidationError(f"{quoted(cell)} has {len(text):,} characters, and the limit is {most:,}")
    return " ".join(text.split()) if one_line else re.sub(r"\r+\n?", "\n", text)


def _choice(cell: str, field: "models.Field[Any, Any]") -> str:
    if field.name == "kind" and squashed(cell) in ("vehicle", "vehicletemplate"):
        raise ValidationError("vehicles have a sheet of their own: import this row as one of the Vehicles")
    unlisted = (CharacterKind.COPY, CharacterKind.VEHICLE, CharacterKind.DRAFT)
    choices = [(value, label) for value, label in field.flatchoices if value not in unlisted]
    known = {squashed(str(name)): value for value, label in choices for name in (value, label)}
    found: str | None = known.get(squashed(cell)) or known.get(_SYNONYMS.get(squashed(cell), ""))
    if found is None:
        raise ValidationError(f"{quoted(cell)} is not one of: {', '.join(value for value, _ in choices)}")
    return found


def _places(text: str, known: Mapping[str, list[str]]) -> Iterator[str]:
    """A part's name may have an "and" in it, so the text is taken apart only if it is no name."""
    if squashed(text) in known:
        yield from known[squashed(text)]
        return
    for part in filter(squashed, re.split(r"[/|+&]|\band\b", text, flags=re.IGNORECASE)):
        for word in [squashed(part)] if squashed(part) in known else map(squashed, part.split()):
            if word not in known:
                places = ", ".join(location.label for location in HUMAN_LOCATIONS)
                raise ValidationError(
                    f"{quoted(part.strip())} is not one of: {places}, torso, arms, all, or a part of another body"
                )
            yield from known[word]


def _covers(cell: str, parts: Collection[str]) -> list[str]:
    known = _PLACES | {squashed(part): [str(part)] for part in parts}
    return list(dict.fromkeys(place for text in re.split(r"[,;\n]", cell) for place in _places(text, known)))


def _skills(cell: str) -> dict[str, int]:
    text = _text(cell, NOTES_LENGTH, one_line=False)
    exact = {found[1].replace('""', '"'): int(found[2]) for found in _QUOTED_SKILL.finditer(text)}
    try:
        return skills.read(_QUOTED_SKILL.sub("", text)) | exact
    except skills.SkillError as error:
        raise ValidationError(str(error)) from None


def skill_text(name: str, level: int) -> str:
    """Formats a skill for a cell, in quotes if it would otherwise be misread."""
    with suppress(ValidationError):
        if _skills(f"{name} {level}") == {name: level}:
            return f"{name} {level}"
    doubled = name.replace('"', '""')
    return f'"{doubled}" {level}'


def _flag(cell: str, word: str) -> bool:
    if squashed(cell) in (squashed(word), f"non{squashed(word)}"):
        return squashed(cell) == squashed(word)
    if cell.lower() not in FLAGS:
        raise ValidationError(f"{quoted(cell)} is not yes or no")
    return FLAGS[cell.lower()]


def _limits(field: "models.Field[Any, Any] | None") -> tuple[int, int]:
    if field is None:
        return 0, MAX_SKILL_LEVEL
    limits = {getattr(check, "code", ""): getattr(check, "limit_value", 0) for check in reversed(field.validators)}
    return limits["min_value"], limits["max_value"]


def is_numeric(layout: Layout, column: str) -> bool:
    if column in layout.fields:
        return isinstance(layout.fields[column], models.IntegerField | models.DecimalField)
    return column not in ("other_skills", *EQUIPMENT_COLUMNS, SPARE_ROUNDS) and not column.startswith(IS_KIND)


def _amount(cell: str, column: str, unit: str, mark: str, notes: list[str]) -> Decimal:
    """The number in the column's own unit. `unit` is the heading's, for a cell that gives none."""
    try:
        if isinstance(cell, Exact) and cell.shown and column.endswith(("_m", "_kg")):
            cell = cell.shown
        if isinstance(cell, Exact):
            if cell.shown:
                notes.append(f"{quoted(cell.shown)} is read as {cell}")
            return numbers.read_exact(cell, numbers.unit_of(column), assumed=unit).value
        reading = numbers.read(cell, numbers.unit_of(column), assumed=unit, mark=mark)
    except numbers.NumberError as error:
        raise ValidationError(str(error)) from None
    if reading.by_mark:
        notes.append(f"{quoted(cell)} is read as {plain(reading.value)}, going by the sheet's other numbers")
    return reading.value


def _number(cell: str, layout: Layout, column: str, unit: str, mark: str, notes: list[str]) -> int | Decimal | None:
    field = layout.fields.get(column)
    value, (low, high) = _amount(cell, column, unit, mark, notes), _limits(field)
    if column == "initiative_penalty":
        # The armoury itself shows a penalty with a minus sign.
        value = abs(value)
    if column == "magazine" and value == 0:
        notes.append("0 is read as no magazine, so rounds are not counted")
        return None
    if column in ("turns", "starting_turns") and value == 0:
        notes.append("0 turns is read as the usual number")
        return None
    if not low <= value <= high:
        raise ValidationError(f"{quoted(cell)} is outside the range {low} to {high:,}")
    if not isinstance(field, models.DecimalField):
        if value != int(value):
            raise ValidationError(f"{quoted(cell)} is not a whole number")
        return int(value)
    rounded = round(value, field.decimal_places)
    cell = getattr(cell, "shown", "") or cell
    if abs(rounded - value) > Decimal("1e-9"):
        notes.append(f"{quoted(cell)} is rounded to {plain(rounded)}")
    if column == "height_m" and layout is CHARACTERS and rounded > 20 and cell.strip()[-1:].isdecimal():
        if not unit and 90 < rounded < 300:
            notes.append(f"{quoted(cell)} is read as centimetres")
            return round(rounded / 100, field.decimal_places)
        notes.append(f"{quoted(cell)} is read as {plain(rounded)} metres; for centimetres, add “cm”")
    return rounded


def value_of(
    cell: str, layout: Layout, column: str, unit: str, mark: str, notes: list[str], parts: Collection[str] = ()
) -> Any:
    """Raises ValidationError with the cause. Whatever had to be interpreted is added to `notes`."""
    field = layout.fields.get(column)
    if isinstance(cell, Unreadable):
        raise ValidationError(str(cell))
    if not cell:
        return BLANK
    if isinstance(field, models.TextField) and cell.lower() in NO_TEXT:
        return BLANK
    if isinstance(cell, Exact) and cell.shown and (column == "name" or isinstance(field, models.TextField)):
        cell = cell.shown
    if column == "name" or isinstance(field, models.TextField):
        return _text(cell, NAME_LENGTH if column == "name" else NOTES_LENGTH, one_line=column == "name")
    if isinstance(field, models.BooleanField) or column.startswith(IS_KIND):
        return _flag(cell, column.removeprefix(IS_KIND))
    if column in (*CONDITION_COLUMNS, "leaves") and cell.lower() in (*NO_TEXT, "no", "nothing"):
        return ""
    if cell.lower() in NOTHING and column != SPARE_ROUNDS:
        return None if is_numeric(layout, column) and (field is None or field.null) else BLANK
    if is_numeric(layout, column):
        return _number(cell, layout, column, unit, mark, notes)
    if field is None:
        return _skills(cell) if column == "other_skills" else _text(cell, NOTES_LENGTH, one_line=False)
    if column == "covers":
        return _covers(cell, parts)
    return _choice(cell, field) if field.choices else _text(cell, field.max_length or NAME_LENGTH, one_line=True)
