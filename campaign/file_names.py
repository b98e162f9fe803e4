"""Names for downloads, which must tell Дым from Снег as they do Smoke from Snow."""

import unicodedata

from django.utils.text import slugify

# File systems allow 255 bytes, and a letter takes up to four.
_MOST_LETTERS = 50


def file_stem(name: str, slug: str = "") -> str:
    """An ASCII slug, the given one by preference, unless that would drop letters of the name."""
    if all(slugify(letter) for letter in name if letter.isalnum()):
        return slug or slugify(name)
    spaced = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in name.lower())
    return "-".join(spaced[:_MOST_LETTERS].split())
