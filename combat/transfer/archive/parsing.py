"""Bytes to a document of today's version, holding only JSON that both databases can store."""

import json
import re
from typing import Any

from combat.transfer.archive.schema import FORMAT, SECTIONS, UPGRADES, VERSION, Document
from combat.transfer.limits import MAX_DEPTH, MAX_NUMBER, MAX_TEXT, UnusableError, quoted

_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")
_TOO_DEEP = f"The file is nested more than {MAX_DEPTH} levels deep, which is the limit."
_NOT_AN_ARCHIVE = "This is not a Knockdown campaign archive"


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        seen = set()
        for name, _ in pairs:
            if name in seen:
                raise UnusableError(f"The file gives {quoted(name)} twice in one place.")
            seen.add(name)
    return found


def _json(data: bytes) -> Any:
    if data.startswith(b"SQLite format 3"):
        raise UnusableError(f"{_NOT_AN_ARCHIVE} but a backup of a whole site, which the `restore` command reads.")
    try:
        # Given bytes, json tells UTF-8 from the UTF-16 that PowerShell redirects, with or without a mark.
        return json.loads(data, object_pairs_hook=_no_repeats)
    except UnicodeDecodeError:
        raise UnusableError(f"{_NOT_AN_ARCHIVE}, or it is damaged: it is not UTF-8 or UTF-16 text.") from None
    except json.JSONDecodeError as error:
        if not error.doc.lstrip().startswith(("{", "[")):
            raise UnusableError(f"{_NOT_AN_ARCHIVE}: it is not JSON.") from None
        where = f"line {error.lineno}, column {error.colno}"
        raise UnusableError(f"The file is damaged or cut short: its JSON breaks at {where} ({error.msg}).") from None
    except RecursionError:
        raise UnusableError(_TOO_DEEP) from None
    except ValueError:
        raise UnusableError("The file holds a number that is too long to read.") from None


def _fault(value: Any, depth: int) -> str:
    kind = type(value)
    if kind is str:
        if len(value) > MAX_TEXT:
            return f"a text is longer than the limit of {MAX_TEXT:,} characters"
        return "a text holds a NUL or half of a character" if _UNSTORABLE.search(value) else ""
    if kind is int or kind is float:
        # Written so that NaN fails too.
        return "" if -MAX_NUMBER <= value <= MAX_NUMBER else f"the number {quoted(value)} is out of range"
    if kind is list or kind is dict:
        if depth > MAX_DEPTH:
            raise UnusableError(_TOO_DEEP)
        for inner in (*value, *value.values()) if kind is dict else value:
            if fault := _fault(inner, depth + 1):
                return fault
    return ""


def _check_values(document: Document) -> None:
    for name, part in document.items():
        for place, row in enumerate(part, 1) if isinstance(part, list) else [(0, part)]:
            if fault := _fault(row, 3):
                raise UnusableError(f"In {quoted(name)}{f', row {place}' if place else ''}: {fault}.")


def parse(data: bytes) -> Document:
    document = _json(data)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UnusableError(f'{_NOT_AN_ARCHIVE}: it lacks "format": "{FORMAT}".')
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise UnusableError(f'The archive\'s "version" must be a whole number, such as {VERSION}.')
    if version > VERSION:
        raise UnusableError(f"The archive is version {version}, from a newer Knockdown. Upgrade this one to import it.")
    _check_values(document)
    for older in range(version, VERSION):
        UPGRADES[older](document)
    lists = ("house_rules", *SECTIONS)
    for name in document.keys() - {"format", "version", "campaign", *lists}:
        raise UnusableError(f"The archive has a part that this version does not know: {quoted(name)}.")
    for name in lists:
        if not isinstance(document.get(name), list):
            raise UnusableError(f"The archive's {quoted(name)} is missing, or is not a list.")
    return document
