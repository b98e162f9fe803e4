"""A program that cuts a stored picture into tiles.

Decoding a large picture takes over 300 MB, so it runs apart from the server. It reads WebP on its standard input, and
prints a zip file of JPEGs named `COLUMN-ROW`. Its argument is a tile's side; with none it only decodes the picture.
"""

import sys
from io import BytesIO
from itertools import product
from zipfile import ZipFile

from PIL import Image


def zipped_tiles(whole: Image.Image, side: int) -> bytes:
    zipped = BytesIO()
    with ZipFile(zipped, "w") as tiles:
        for left, top in product(range(0, whole.width, side), range(0, whole.height, side)):
            square = whole.crop((left, top, min(left + side, whole.width), min(top + side, whole.height)))
            encoded = BytesIO()
            square.convert("RGB").save(encoded, "JPEG", quality=90)
            tiles.writestr(f"{left // side}-{top // side}", encoded.getvalue())
    return zipped.getvalue()


if __name__ == "__main__":
    picture = Image.open(BytesIO(sys.stdin.buffer.read()), formats=["WEBP"])
    picture.load()
    if sys.argv[1:]:
        sys.stdout.buffer.write(zipped_tiles(picture, int(sys.argv[1])))
