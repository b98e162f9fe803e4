"""Turns a text file's bytes into text."""

import codecs
import re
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
_OTHER_SCRIPTS = ("cp1251", "cp1253", "cp932", "gb18030")
_UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be")

# A roster has too few accents for charset-normalizer's ranking: it scores “Micha³” as well as “Michał”, and “Núńez” as
# well as “Núñez”. So a reading is not trusted with a capital or a sign inside a word, or a word of accents only.
_GARBLED = re.compile(
    r"[a-z][À-ÖØ-ÞŠŽŒŸ]|[A-Z][À-ÖØ-ÞŠŽŒŸ][a-z]|[A-Za-z][‚ƒ„†‡ˆ‰‹˜›¡-¬¯±³¶¸¹¼-¿][A-Za-zÀ-ÿ]|[a-z][‚ƒ³¹]"
    r"|[À-ž]{4}|[ÂÃ][\xa0-¿]|â€"
)
# Nor is the Western one if a word mixes Nordic or Icelandic letters with other accents, as in “Dvoøák”.
_ALPHABETS = ("àáâãäæçèéêëìíîïñòóôõöùúûüÿß", "äåæéöøü", "áæðéíóöúýþ")
# How much messier, on the library's scale, a reading must be to lose for certain.
_CLEAR_LEAD = 0.05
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


def _is_western(text: str) -> bool:
    accents = {"".join(re.findall("[ß-öø-ÿ]", word)) for word in set(re.findall(r"\w+", text.lower()))}
    return all(any(set(found) <= set(alphabet) for alphabet in _ALPHABETS) for found in accents)


def decode(data: bytes, encoding: str) -> tuple[str, str]:
    """The text, and its encoding unless that is Unicode. `encoding` is for a file that is not."""
    data = data.removeprefix(codecs.BOM_UTF8)
    # UTF-16 and UTF-32 without a byte-order mark can pass for UTF-8.
    wide = data[:100].count(0) > len(data[:100]) / 4
    if not wide:
        with suppress(UnicodeError):
            return data.decode(), ""
    matches = from_bytes(data, cp_isolation=[*_UNICODE, *ENCODINGS], preemptive_behaviour=False)
    for match in matches:
        if match.encoding in _UNICODE and (match.bom or wide):
            return str(match), ""
    if encoding:
        return _decoded(data, encoding), encoding
    if b"\0" in data.rstrip(b"\0"):
        raise UnusableError("This is not a spreadsheet that Knockdown can read. Save it as xlsx or CSV.")
    least = min((match.chaos for match in matches), default=0)
    likely = [match for match in matches if match.chaos < least + _CLEAR_LEAD]
    for match in likely:
        is_western = WESTERN in match.could_be_from_charset and _is_western(str(match))
        is_alone = len(likely) == 1 and match.encoding in _OTHER_SCRIPTS
        if (is_western or is_alone) and not _GARBLED.search(str(match)):
            return str(match), WESTERN if is_western else match.encoding
    raise EncodingError(
        "The file is not UTF-8, and its accented letters can be read in several ways."
        " Save it as CSV UTF-8, or choose its encoding (in the shell, --encoding)."
    )
