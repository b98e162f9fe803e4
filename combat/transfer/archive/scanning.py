"""Reads JSON one value at a time, so that a long log never has to fit in memory.

ijson is not used. Its errors give the GM no line or column to fix, and it accepts a damaged file without a word: half
of a character becomes "?", and a name given twice loses its first value.
"""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from campaign.terms import quoted
from combat.transfer.limits import MAX_DEPTH, MAX_PACKING, MEGABYTE, UnusableError, size, too_large

NOT_AN_ARCHIVE = "This is not a Knockdown campaign archive"
TOO_DEEP = f"The file is nested more than {MAX_DEPTH} levels deep, which is the limit."

_CHUNK = 256 * 1024
# A value that ends or fails this close to the end of the buffer may just be incomplete.
_MARGIN = 32
# A file that unpacks to less than this is exempt from the limit on the compression ratio.
_SMALL = 32 * MEGABYTE
_SPACE = re.compile(r"[ \t\r\n]*")


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        seen = set()
        for name, _ in pairs:
            if name in seen:
                raise repeated(name)
            seen.add(name)
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_no_repeats)


def repeated(name: str) -> UnusableError:
    return UnusableError(f"The file gives {quoted(name)} twice in one place.")


def _unpacked(source: IO[bytes], limit: int | None) -> Iterator[bytes]:
    compressed = source.read(2) == b"\x1f\x8b"
    packed = source.seek(0, io.SEEK_END)
    source.seek(0)
    read = gzip.GzipFile(fileobj=source, mode="rb").read if compressed else source.read
    total = 0
    try:
        while chunk := read(_CHUNK):
            total += len(chunk)
            if limit is not None and total > limit:
                raise UnusableError(f"{too_large(limit)[:-1]}, unpacked.")
            if limit is not None and total > max(_SMALL, MAX_PACKING * packed):
                raise UnusableError(f"The file unpacks to more than {MAX_PACKING} times its size, which is the limit.")
            yield chunk
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise UnusableError("The file is damaged or cut short: it cannot be unpacked.") from None


def _decoded(chunks: Iterator[bytes]) -> Iterator[str]:
    start = next(chunks, b"")
    if start.startswith(b"SQLite format 3"):
        raise UnusableError(f"{NOT_AN_ARCHIVE} but a backup of a whole site, which the `restore` command reads.")
    if start.startswith(b"PK\x03\x04"):
        raise UnusableError(f"{NOT_AN_ARCHIVE} but a zip file or a workbook. If an archive is inside, unpack it.")
    # Tells UTF-8 from the UTF-16 that PowerShell's redirection writes, with or without a byte order mark.
    encoding = json.detect_encoding(start)
    try:
        yield from codecs.iterdecode(chain([start], chunks), encoding)
    except UnicodeError:
        raise UnusableError(f"{NOT_AN_ARCHIVE}, or it is damaged: it is not UTF-8 or UTF-16 text.") from None


class Scanner:
    def __init__(self, source: IO[bytes], limit: int | None) -> None:
        """`source` is plain or gzipped, and can seek. `limit` is for its size unpacked; None lifts every limit."""
        self._chunks = _decoded(_unpacked(source, limit))
        self._limited = limit is not None
        self._text, self._place = "", 0
        # Where in the file `_text` starts.
        self._line, self._column = 1, 1

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while True:
            spaces = _SPACE.match(self._text, self._place)
            assert spaces
            self._place = spaces.end()
            if self._place < len(self._text) or not self._read_more():
                return self._text[self._place : self._place + 1]

    def value(self, longest: int) -> Any:
        self.peek()
        more = True
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._place)
            except json.JSONDecodeError as error:
                cut_off = error.msg.startswith("Unterminated") or error.pos > len(self._text) - _MARGIN
                if not (cut_off and more):
                    raise self._syntax_error(error.msg, error.pos) from None
            except RecursionError:
                raise UnusableError(TOO_DEEP) from None
            except ValueError:
                raise UnusableError("The file holds a number that is too long to read.") from None
            else:
                if end <= len(self._text) - _MARGIN or not more:
                    self._place = end
                    return value
            waiting = len(self._text) - self._place
            if self._limited and waiting > longest:
                line, _ = self._position(self._place)
                raise UnusableError(f"The row at line {line} is longer than the limit of {size(longest)}.")
            # Doubling keeps the work on a long value in proportion to its length.
            more = self._read_more(min(waiting, abs(longest - waiting)))

    def items(self, opening: str, closing: str) -> Iterator[int]:
        """Steps through a list or an object, counting from 1. The caller reads each item."""
        self._take(opening)
        number = 0
        while self.peek() != closing:
            if number:
                self._take(",")
            number += 1
            yield number
        self._take(closing)

    def key(self) -> str:
        if self.peek() != '"':
            raise self._syntax_error("Expecting a name in double quotes", self._place)
        name: str = self.value(_CHUNK)
        self._take(":")
        return name

    def finish(self) -> None:
        if self.peek():
            raise self._syntax_error("Extra data", self._place)

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._syntax_error(f"Expecting '{mark}'", self._place)
        self._place += 1

    def _read_more(self, at_least: int = 0) -> bool:
        """Drops the consumed text and reads more. Returns False at the end of the file."""
        self._line, self._column = self._position(self._place)
        parts, added = [self._text[self._place :]], 0
        while added <= at_least and (chunk := next(self._chunks, "")):
            parts.append(chunk)
            added += len(chunk)
        self._text, self._place = "".join(parts), 0
        return added > 0

    def _position(self, place: int) -> tuple[int, int]:
        if breaks := self._text.count("\n", 0, place):
            return self._line + breaks, place - self._text.rindex("\n", 0, place)
        return self._line, self._column + place

    def _syntax_error(self, cause: str, place: int) -> UnusableError:
        line, column = self._position(place)
        where = f"line {line}, column {column}"
        return UnusableError(f"The file is damaged or cut short: its JSON breaks at {where} ({cause}).")
