"""Keys for the rows that a GM adds. A key is a row's identity in merges, reverts, files and logged rolls."""

import hashlib
import re
from collections.abc import Collection

from django.utils.text import slugify

from campaign.names import identity
from combat.rules.tables import OWN

_LONGEST_STEM = 36
_PLAIN_WORDS = re.compile(r"[a-z0-9]+( [a-z0-9]+)*")
_CHECKSUM = re.compile(r"_x[0-9a-f]{8}(_[0-9]+)?$")


def _stem(name: str) -> str:
    """An ASCII form of the name. If that loses anything, a checksum of the whole name is added."""
    same = identity(name)
    words = same.replace("_", " ")
    if len(words) <= _LONGEST_STEM and _PLAIN_WORDS.fullmatch(words):
        return words.replace(" ", "_")
    readable = slugify(same).replace("-", "_")[:_LONGEST_STEM] or "row"
    return f"{readable}_x{hashlib.sha256(same.encode(errors='replace')).hexdigest()[:8]}"


def new_key(name: str, taken: Collection[str], prefix: str = OWN) -> str:
    """Deterministic, so that a form sent twice adds only one row."""
    key = first = prefix + _stem(name)
    count = 1
    while key in taken:
        count += 1
        key = f"{first}_{count}"
    return key


def name_in(key: str) -> str:
    """Recovers a deleted row's name from its key. Empty if the key has a checksum."""
    if _CHECKSUM.search(key):
        return ""
    return key.removeprefix(OWN).replace("_", " ").capitalize()
