"""File names for downloads. Letters outside ASCII are kept, so that Дым and Снег get different names."""

import unicodedata

from django.utils.text import slugify

# File systems allow 255 bytes, and a letter takes up to four.
_MOST_LETTERS = 50


def file_stem(name: str, slug: str = "") -> str:
    """An ASCII slug (`slug`, if given), or a Unicode one if ASCII would drop letters of the name."""
    if all(slugify(letter) for letter in name if letter.isalnum()):
        return slug or slugify(name)
    spaced = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in name.lower())
    return "-".join(spaced[:_MOST_LETTERS].split())
