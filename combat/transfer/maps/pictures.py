"""Imports a picture: turned upright, shrunk if it is large, and re-encoded without metadata."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock

from combat.models.map import MAX_STORED_PIXELS, MAX_STORED_SIDE, Picture
from combat.services.pictures import new_picture
from combat.transfer.limits import MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS, MAX_PORTRAIT_PIXELS, UnusableError, too_large

MAX_SECONDS = 180
# In pixels. It leaves enough to crop a face out of a whole figure.
_UNCROPPED_SIDE = 1600

FORMATS = "PNG, JPEG, WebP, GIF, TIFF, BMP, AVIF or HEIC"

_HEIC = re.compile(rb"....ftyphe[iv]", re.DOTALL)
_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|GIF8[79]a|II[*+]\0|MM\0[*+]|BM.{13}\0\0\0|....ftyp(avi|he[iv]|mif1|msf1)",
    re.DOTALL,
)
_OTHER_KINDS = {
    rb"%PDF": "a PDF",
    rb"8BPS": "a Photoshop file",
    rb"....ftyp|\x1a\x45\xdf\xa3": "a video",
    rb"PK\x03\x04": "a zip file",
    rb".{0,300}<svg": "an SVG drawing",
}
# The largest pictures take gigabytes to decode, so only one is converted at a time.
_converting = Lock()


def is_picture(data: bytes) -> bool:
    return bool(_SIGNATURE.match(data))


def other_kind(data: bytes) -> str | None:
    """Names the file's type for an error message, if it is one that people often upload by mistake."""
    return next((kind for start, kind in _OTHER_KINDS.items() if re.match(start, data, re.DOTALL)), None)


def _webp_length(data: bytes) -> int:
    """As the file's header states it."""
    return int.from_bytes(data[4:8], "little") + 8


def _convert(data: bytes, most_pixels: int, stored_side: int) -> bytes:
    limits = (most_pixels, stored_side, MAX_STORED_PIXELS)
    command = [sys.executable, "-P", str(Path(__file__).with_name("convert.py")), *map(str, limits)]
    try:
        # The file has no name, so a killed server cannot leave it behind.
        with _converting, TemporaryFile() as source:
            source.write(data)
            source.seek(0)
            done = subprocess.run(command, stdin=source, capture_output=True, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise UnusableError(f"The picture took more than {MAX_SECONDS} seconds to read. Save it smaller.") from None
    if done.returncode:
        raise UnusableError("The server could not convert the picture. It may be short of memory or disk space.")
    if not done.stdout.startswith(b"RIFF"):
        raise UnusableError(done.stdout.decode())
    return done.stdout


def read(data: bytes, most_pixels: int = MAX_PICTURE_PIXELS, stored_side: int = MAX_STORED_SIDE) -> Picture:
    """An unsaved row. It can take many seconds, so call it outside any write."""
    if len(data) > MAX_PICTURE_BYTES:
        raise UnusableError(too_large(MAX_PICTURE_BYTES))
    if data.startswith(b"RIFF") and _webp_length(data) > len(data):
        raise UnusableError("The picture is cut short: part of the file is missing. Copy or export it again.")
    if _HEIC.match(data) and not find_spec("pillow_heif"):
        raise UnusableError("This server lacks pillow-heif, and so cannot read HEIC. Save the picture as JPEG.")
    both = _convert(data, most_pixels, stored_side)
    return new_picture(both[: _webp_length(both)], both[_webp_length(both) :])


def read_portrait(data: bytes) -> bytes:
    """As WebP, to be cropped."""
    if not is_picture(data):
        raise UnusableError(f"The file is {other_kind(data) or 'not a picture'}. Choose a {FORMATS} picture.")
    return bytes(read(data, MAX_PORTRAIT_PIXELS, _UNCROPPED_SIDE).data)
