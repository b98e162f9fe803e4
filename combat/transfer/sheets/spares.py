"""The cell of spare rounds, such as "Assault rifle 120; Service pistol 30", or just "120"."""

import re
from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError

from campaign import numbers
from campaign.models import CarriedWeapon
from campaign.terms import quoted
from combat.transfer.sheets.columns import NOTHING, name_key, printable

_COUNT = r"(?P<count>[0-9](?:[0-9.,' ]*[0-9])?|-|none|n/a)(?: (?:spare|rounds?|rds|spare rounds))?"
_SPELLINGS = (
    re.compile(rf"(?P<name>.+?) ?\({_COUNT}\)"),
    re.compile(rf"{_COUNT} (?:(?:for|x|×) )?(?P<name>.+)"),
)
# What follows a weapon's name.
_AFTER_NAME = re.compile(rf"(?: ?[:=] ?| - | [x×] ?| ){_COUNT}")
_ALONE = re.compile(_COUNT)
# Not the comma in "1,200".
_SEPARATOR = re.compile(r"([;\n]|,(?![0-9]{3}\b))")
# A weapon's name may have separators in it.
_MOST_PIECES = 9

Spares = dict[int, int | None]


def as_cell(carried: Sequence[CarriedWeapon]) -> str:
    """A weapon without a count is listed only if another of the same name has one, since those are matched by order."""
    counted = {name_key(row.weapon.name) for row in carried if row.stocked is not None}
    listed = (row for row in carried if name_key(row.weapon.name) in counted)
    return "; ".join(f"{printable(row.weapon.name)}: {'-' if row.stocked is None else row.stocked}" for row in listed)


def _count(text: str) -> int | None:
    if text in NOTHING:
        return None
    try:
        # Rounds are whole, so in “1,200” and “1.200” the mark groups thousands.
        value = numbers.read(text, "", mark="," if "." in text else ".").value
    except numbers.NumberError as error:
        raise ValidationError(str(error)) from None
    if value != int(value):
        raise ValidationError(f"{quoted(text)} is not a whole number")
    try:
        CarriedWeapon._meta.get_field("spare").run_validators(int(value))
    except ValidationError:
        raise ValidationError(f"{quoted(text)} is more than anyone can carry") from None
    return int(value)


def _named(text: str, names: Sequence[str]) -> tuple[str, str] | None:
    """The weapon's key and the count, if the text names a weapon that the character carries."""
    key = name_key(text[:400])
    for name in sorted(names, key=len, reverse=True):
        if key.startswith(name) and (found := _AFTER_NAME.fullmatch(key, len(name))):
            return name, found["count"]
    for spelling in _SPELLINGS:
        if (found := spelling.fullmatch(key)) and found["name"] in names:
            return found["name"], found["count"]
    return None


def _entries(cell: str, names: Sequence[str], notes: list[str]) -> Iterator[tuple[str, str]]:
    pieces = _SEPARATOR.split(cell)
    while pieces:
        for length in range(1, min(len(pieces), _MOST_PIECES) + 1, 2):
            if entry := _named("".join(pieces[:length]), names):
                yield entry
                break
        else:
            length, text = 1, pieces[0].strip()
            if text and not (re.search("[0-9]", text) and re.search(r"[^\W\d]", text)):
                raise ValidationError(f"{quoted(text)} is not a weapon and its rounds, such as “Shotgun 24”")
            if text:
                notes.append(f"{quoted(text)} is not the spare rounds of a weapon in this row, so it is left out.")
        del pieces[: length + 1]


def read(cell: str, carried: Sequence[CarriedWeapon], notes: list[str]) -> Spares:
    """Spare rounds by position in `carried`, where None means not counted. Raises ValidationError."""
    loaded = [place for place, row in enumerate(carried) if row.weapon.magazine]
    if cell.lower() in NOTHING:
        return dict.fromkeys(range(len(carried)))
    if alone := _ALONE.fullmatch(name_key(cell[:400])):
        count = _count(alone["count"])
        if not loaded:
            notes.append("The spare rounds are left out, since no weapon in this row has a magazine.")
        elif len(loaded) > 1:
            notes.append(f"The spare rounds name no weapon, so they are for the first: {carried[loaded[0]]}.")
        return dict.fromkeys(loaded[:1], count)
    names = [name_key(row.weapon.name) for row in carried]
    spares: Spares = {}
    for name, text in _entries(cell, names, notes):
        place = next((place for place, own in enumerate(names) if own == name and place not in spares), None)
        if place is None:
            raise ValidationError(f"{quoted(carried[names.index(name)])} is listed more often than it is carried")
        spares[place] = _count(text)
    return spares
