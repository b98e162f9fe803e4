"""Compares and sorts names. This is done in Python, since each database collates differently."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple, Protocol, TypeVar

# Phones and word processors substitute these as people type, and pasted text brings the invisible ones along.
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02b9\u02bb\u02bc\u00b4\uff40`", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069", "")
    | dict.fromkeys("\ufe0e\ufe0f\ufeff", "")
)
# Letters that Unicode does not decompose into a base and an accent. O'Neil sorts as Oneil.
_SORTED_AS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ħ": "h", "\u0131": "i", "'": ""}
)
# Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel points, and the voicing marks of kana.
_ACCENTS = re.compile("[\u0300-\u036f\u05b0-\u05bc\u064b-\u0652\u3099\u309a]")
_NUMBER = re.compile(r"(\d+(?:\.\d+)?)")


class Word(NamedTuple):
    """Part of a sort key. A number has empty `letters`, so numbers sort first."""

    letters: str
    number: Decimal = Decimal(0)


class SortKey(NamedTuple):
    words: tuple[Word, ...]
    identity: str
    spelling: str


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def identity(name: str) -> str:
    """Equal for names that differ only in case, spacing, Unicode form, or the style of apostrophes, quotes and dashes.

    Accents and scripts count: José is not Jose. Use it to compare, and never show it.
    """
    folded = unicodedata.normalize("NFKC", name.translate(_TYPOGRAPHY)).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).translate(_TYPOGRAPHY).split())


def same_name(one: str, other: str) -> bool:
    return identity(one) == identity(other)


def _unaccented(text: str) -> str:
    # The Cyrillic short i is a letter of its own.
    apart = unicodedata.normalize("NFD", text).replace("\u0438\u0306", "\u0439")
    return _ACCENTS.sub("", apart).translate(_SORTED_AS)


def _words(text: str) -> Iterable[Word]:
    for part in _NUMBER.split(text):
        if _NUMBER.fullmatch(part):
            yield Word("", Decimal(part))
        else:
            spaced = "".join(" " if unicodedata.category(letter)[0] in "PS" else letter for letter in part)
            yield from map(Word, spaced.split())


def sort_key(name: str) -> SortKey:
    """Word by word, with numbers by their value. Accents, punctuation and case only break ties."""
    same = identity(name)
    return SortKey(tuple(_words(_unaccented(same))), same, name)


def by_name(things: Iterable[N]) -> list[N]:
    """A stable sort by `sort_key`."""
    listed = list(things)
    return sorted(listed, key=lambda thing: sort_key(thing.name)) if len(listed) > 1 else listed
