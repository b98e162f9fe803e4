"""Parses an archive into rows, and refuses JSON that either database cannot store."""

import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from campaign.terms import quoted
from combat.transfer.archive.scanning import NOT_AN_ARCHIVE, TOO_DEEP, Scanner, repeated
from combat.transfer.archive.schema import ADDED, FORMAT, LISTS, VERSION, longest_row
from combat.transfer.limits import MAX_DEPTH, MAX_NUMBER, MAX_ROW_LENGTH, UnusableError

_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")
_LACKS_FORMAT = f'{NOT_AN_ARCHIVE}: it lacks "format": "{FORMAT}".'


class Row(NamedTuple):
    # "version", "campaign", "site_rules", or the name of a list.
    part: str
    # For messages, such as "wounds, row 3".
    where: str
    data: Any
    # Whether the archive's "format" came before this row.
    declared: bool


def _fault(value: Any, depth: int) -> str:
    kind = type(value)
    if kind is str:
        return "a text holds a NUL or half of a character" if _UNSTORABLE.search(value) else ""
    if kind is int or kind is float:
        # Written so that NaN fails too.
        return "" if -MAX_NUMBER <= value <= MAX_NUMBER else f"the number {quoted(value)} is out of range"
    if kind is list or kind is dict:
        if depth > MAX_DEPTH:
            raise UnusableError(TOO_DEEP)
        for inner in ("".join(value), *value.values()) if kind is dict else value:
            if inner and (fault := _fault(inner, depth + 1)):
                return fault
    return ""


def _row(part: str, where: str, data: Any, declared: bool) -> Row:
    if fault := _fault(data, 3):
        raise UnusableError(f"In {where}: {fault}.")
    return Row(part, where, data, declared)


def _check_version(version: Any) -> None:
    if type(version) is not int or version < 1:
        raise UnusableError(f'The archive\'s "version" must be a whole number, such as {VERSION}.')
    if version > VERSION:
        raise UnusableError(f"The archive is version {version}, from a newer Knockdown. Upgrade this one to import it.")


def _check_start(scanner: Scanner) -> None:
    start = scanner.peek()
    if not start:
        raise UnusableError("The file is empty.")
    if start == "[":
        scanner.value(MAX_ROW_LENGTH)
        raise UnusableError(_LACKS_FORMAT)
    if start != "{":
        raise UnusableError(f"{NOT_AN_ARCHIVE}: it is not JSON.")


def _not_a_list(name: str) -> UnusableError:
    return UnusableError(f"The archive's {quoted(name)} is missing, or is not a list.")


def _check_whole(parts: set[str]) -> None:
    if "format" not in parts:
        raise UnusableError(_LACKS_FORMAT)
    if "version" not in parts:
        _check_version(None)
    if "campaign" not in parts:
        raise UnusableError("The archive's “campaign” is missing.")
    for name in LISTS:
        if name not in parts and name not in ADDED:
            raise _not_a_list(name)


def rows(source: IO[bytes], limit: int | None) -> Iterator[Row]:
    """The parts may come in any order, since tools that tidy JSON sort them."""
    scanner, parts = Scanner(source, limit), set[str]()
    _check_start(scanner)
    for _ in scanner.items("{", "}"):
        name = scanner.key()
        if name in parts:
            raise repeated(name)
        parts.add(name)
        if name == "format":
            if scanner.value(MAX_ROW_LENGTH) != FORMAT:
                raise UnusableError(_LACKS_FORMAT)
        elif name == "version":
            _check_version(version := scanner.value(MAX_ROW_LENGTH))
            yield Row(name, name, version, "format" in parts)
        elif name in ("campaign", "site_rules"):
            yield _row(name, name, scanner.value(MAX_ROW_LENGTH), "format" in parts)
        elif name in LISTS:
            if scanner.peek() not in ("[", ""):
                raise _not_a_list(name)
            for place in scanner.items("[", "]"):
                yield _row(name, f"{name}, row {place}", scanner.value(longest_row(LISTS[name])), "format" in parts)
        elif "format" in parts:
            raise UnusableError(f"The archive has a part that this version does not know: {quoted(name)}.")
        else:
            raise UnusableError(f"{NOT_AN_ARCHIVE}, which has no part called {quoted(name)}.")
    scanner.finish()
    _check_whole(parts)
