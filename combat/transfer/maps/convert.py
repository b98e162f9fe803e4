"""A program that converts an uploaded picture to WebP.

It runs in its own process, so that the server can stop it and does not keep its memory. It reads the file from standard
input, and writes either two WebP files, the picture and its thumbnail, or an error message.
"""

import io
import re
import sys
from contextlib import suppress
from math import ceil, sqrt
from typing import IO

from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin

THUMBNAIL = (480, 320)
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "TIFF", "BMP", "AVIF")
_CUT_SHORT = re.compile("truncated|end of file", re.IGNORECASE)
_STRIP_PIXELS = 4_000_000
_ORIENTATION = ExifTags.Base.Orientation


class TooManyPixelsError(Exception):
    pass


def _opaque(strip: Image.Image) -> Image.Image:
    """As RGB or CMYK. What is transparent becomes white, so that a plan in black ink stays legible."""
    if strip.mode.startswith("I"):
        # Converting 16 bits directly would clip nearly every grey to white.
        strip = strip.convert("I").point(lambda grey: grey / 257).convert("L")
    elif strip.mode == "F":
        strip = strip.point(lambda grey: grey * 255).convert("L")
    if strip.has_transparency_data:
        strip = Image.alpha_composite(Image.new("RGBA", strip.size, "white"), strip.convert("RGBA"))
    return strip if strip.mode == "CMYK" else strip.convert("RGB")


def _shrunk(source: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Works a strip at a time, so that there is never a second copy at full size."""
    width, height = size
    shrunk = Image.new("CMYK" if source.mode == "CMYK" else "RGB", size)
    ratio = source.height / height
    # The filter reads this far beyond a strip.
    margin = ceil(2 * ratio) + 1
    step = max(1, int(_STRIP_PIXELS / source.width / ratio))
    for top in range(0, height, step):
        bottom = min(top + step, height)
        first, last = max(0, int(top * ratio) - margin), min(source.height, int(bottom * ratio) + margin)
        strip = _opaque(source.crop((0, first, source.width, last)))
        box = (0, top * ratio - first, source.width, min(bottom * ratio, last) - first)
        shrunk.paste(strip.resize((width, bottom - top), Image.Resampling.HAMMING, box), (0, top))
    return shrunk


def _in_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        with suppress(ImageCms.PyCMSError, OSError):
            own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            return ImageCms.profileToProfile(picture, own, ImageCms.createProfile("sRGB"), outputMode="RGB") or picture
    return picture.convert("RGB")


def _orientation(source: Image.Image) -> int:
    # Damaged metadata is no reason to refuse a sound picture.
    with suppress(Exception):
        return int(source.getexif().get(_ORIENTATION, 1))
    return 1


def _formats() -> tuple[str, ...]:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:  # It has no build for 32-bit systems.
        return _FORMATS
    register_heif_opener()
    return (*_FORMATS, "HEIF")


def _read(file: IO[bytes], most_pixels: int, stored_side: int, stored_pixels: int) -> Image.Image:
    formats = _formats()
    with Image.open(file, formats=formats) as source:
        width, height = source.size
        if width * height > most_pixels:
            raise TooManyPixelsError(f"{width:,} × {height:,}")
        # A PNG's checksums show damage long before decoding would.
        source.verify()
    with Image.open(file, formats=formats) as source:
        scale = min(1, stored_side / max(width, height), sqrt(stored_pixels / (width * height)))
        size = (max(1, int(width * scale)), max(1, int(height * scale)))
        source.draft(None, size)
        source.load()
        picture = _in_srgb(_shrunk(source, size), source.info.get("icc_profile"))
        picture.getexif()[_ORIENTATION] = _orientation(source)
    ImageOps.exif_transpose(picture, in_place=True)
    picture.info.clear()
    return picture


def main(file: IO[bytes], most_pixels: int, stored_side: int, stored_pixels: int) -> bytes | str:
    # Pillow refuses twice this while it opens a file, which for a GIF is before `_read` can look at the size.
    Image.MAX_IMAGE_PIXELS = most_pixels
    # Image editors leave megabytes of history in their files.
    PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY
    try:
        picture = _read(file, most_pixels, stored_side, stored_pixels)
    except TooManyPixelsError as error:
        return f"The picture is {error} pixels, which is more than the limit of {most_pixels // 10**6} megapixels."
    except Image.DecompressionBombError:
        return f"The picture has more than the limit of {most_pixels // 10**6} megapixels."
    except MemoryError:
        return "The server has too little memory for a picture of this size. Save it smaller."
    except Exception as error:  # Pillow's decoders raise many types of error.
        if _CUT_SHORT.search(str(error)):
            return "The picture is cut short: part of the file is missing. Copy or export it again."
        return "The picture is damaged, or saved in a way that cannot be read. Copy it again, or export it as PNG."
    both = io.BytesIO()
    picture.save(both, "WEBP", quality=85, method=2)
    picture.thumbnail(THUMBNAIL)
    picture.save(both, "WEBP", quality=75)
    return both.getvalue()


if __name__ == "__main__":
    answer = main(sys.stdin.buffer, *map(int, sys.argv[1:]))
    sys.stdout.buffer.write(answer.encode() if isinstance(answer, str) else answer)
