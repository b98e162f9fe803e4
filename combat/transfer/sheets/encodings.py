"""Turns a text file's bytes into text."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress

from charset_normalizer import from_bytes

from campaign.terms import quoted
from combat.transfer.limits import UnusableError

WESTERN = "cp1252"
ENCODINGS = {
    WESTERN: "Western European (Windows)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1257": "Baltic (Windows)",
    "cp932": "Japanese (Windows)",
    "gb18030": "Chinese (Windows)",
    "mac_roman": "Western European (old Mac)",
    "cp850": "Western European (MS-DOS)",
}
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_WORDS = re.compile(r"[^\x00-\x1f,;|\"]{0,20}[^\x00-\x7f][^\x00-\x1f,;|\"]{0,20}")


class EncodingError(UnusableError):
    """The file's encoding has to be chosen."""


def _decoded(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise EncodingError(f"There is no text encoding called {quoted(encoding)}.") from None
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].count(b"\n") + 1
        raise EncodingError(f"Line {line} is not valid {encoding} text. Save the file again as CSV UTF-8.") from None


def samples(data: bytes) -> dict[str, str]:
    """How the file's first accented words read in each encoding that it can be in."""
    found = {}
    for encoding in ENCODINGS:
        with suppress(UnicodeError):
            words = dict.fromkeys(word.strip() for word in _WORDS.findall(data.decode(encoding)[:200_000]))
            found[encoding] = ", ".join(list(words)[:3])
    return found


def decode(data: bytes, encoding: str) -> tuple[str, str]:
    """The text, and its encoding unless that is Unicode. `encoding` is for a file that is not."""
    # UTF-16 without a byte order mark would pass for UTF-8.
    is_wide = b"\0" in data[:4] or data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    if not is_wide:
        with suppress(UnicodeError):
            return data.decode(), ""
        if encoding:
            return _decoded(data, encoding), encoding
    # Only Western European is guessed, since a roster is too short to tell legacy encodings apart: “Núñez” scores no
    # better than “Núńez”. For the others, the GM chooses.
    match = from_bytes(data, cp_isolation=_WIDE if is_wide else [WESTERN]).best()
    if match is None:
        raise EncodingError(
            "The file is neither Unicode nor Western European text."
            " Save it as xlsx or CSV UTF-8, or choose its encoding (in the shell, --encoding)."
        )
    return str(match), "" if is_wide else WESTERN
