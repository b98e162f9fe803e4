import struct
import zlib
from io import BytesIO

import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageCms

from combat.transfer.limits import UnusableError
from combat.transfer.maps import convert, importing, pictures
from tests.transfer.maps.files import BLUE, RED, close, drawn, encoded

pillow_heif.register_heif_opener()


@pytest.fixture
def converted(monkeypatch):
    """Runs the converter in this process, which is quicker. It gives the picture, or the refusal."""
    # The converter sets these for its own process.
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", Image.MAX_IMAGE_PIXELS)
    monkeypatch.setattr(convert.PngImagePlugin, "MAX_TEXT_CHUNK", convert.PngImagePlugin.MAX_TEXT_CHUNK)

    def run(data, side=8192, pixels=25_000_000):
        answer = convert.main(BytesIO(data), 250_000_000, side, pixels)
        return answer if isinstance(answer, str) else Image.open(BytesIO(answer))

    return run


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TIFF", "AVIF", "HEIF"])
@pytest.mark.parametrize(
    ("orientation", "size", "red"), [(1, (120, 80), (9, 9)), (3, (120, 80), (110, 70)), (6, (80, 120), (70, 9))]
)
def test_a_picture_is_upright_and_has_no_metadata(converted, kind, orientation, size, red):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: orientation, ExifTags.Base.Artist: "A secret"})
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    picture = converted(encoded(drawn(), kind, exif=exif.tobytes(), icc_profile=profile))
    assert (picture.format, picture.size) == ("WEBP", size)
    assert close(picture.getpixel(red), RED)
    assert not picture.info.keys() & {"exif", "icc_profile", "xmp"}


@pytest.mark.parametrize(
    ("image", "kind", "colour"),
    [
        (Image.new("I;16", (9, 9), 32_896), "PNG", (128, 128, 128)),
        (Image.new("RGBA", (9, 9), (0, 0, 0, 0)), "PNG", (255, 255, 255)),
        (Image.new("LA", (9, 9), (0, 255)), "PNG", (0, 0, 0)),
        (Image.new("1", (9, 9), 1), "PNG", (255, 255, 255)),
        (drawn().quantize(), "PNG", RED),
        (drawn().convert("CMYK"), "JPEG", RED),
        (drawn().convert("CMYK"), "TIFF", RED),
        (Image.frombytes("I;16B", (9, 9), b"\x80\x00" * 81), "TIFF", (128, 128, 128)),
        (Image.new("F", (9, 9), 0.5), "TIFF", (128, 128, 128)),
        (Image.new("RGBA", (9, 9), (0, 0, 0, 0)), "GIF", (255, 255, 255)),
    ],
)
def test_every_kind_of_pixel_keeps_its_colour(converted, image, kind, colour):
    assert close(converted(encoded(image, kind)).getpixel((4, 4)), colour)


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_large_picture_is_shrunk_in_strips_that_join(converted, monkeypatch, kind):
    monkeypatch.setattr(convert, "_STRIP_PIXELS", 20_000)
    assert converted(encoded(drawn(1000, 700), kind), side=100).size == (100, 70)
    picture = converted(encoded(drawn(1000, 700), kind), pixels=63_000)
    assert picture.size == (300, 210)
    assert all(close(picture.getpixel((20, y)), RED) for y in range(101))
    assert all(close(picture.getpixel((20, y)), BLUE) for y in range(109, 210))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "TIFF", "BMP", "AVIF", "HEIF"])
def test_each_format_is_read_whole_and_refused_when_cut_short(converted, kind):
    data = encoded(drawn(), kind)
    assert pictures.is_picture(data)
    assert close(converted(data).getpixel((9, 9)), RED)
    noise = encoded(Image.effect_noise((99, 99), 50).convert("RGB"), kind)
    assert ("damaged" if kind == "AVIF" else "cut short") in converted(noise[: len(noise) // 2])


def test_a_webp_that_is_cut_short_is_refused():
    with pytest.raises(UnusableError, match="cut short"):
        pictures.read(encoded(drawn(), "WEBP")[:-20])


def test_a_heic_picture_needs_the_plug_in_and_says_so(monkeypatch):
    data = encoded(drawn(), "HEIF")
    assert pictures.read(data).width == 120
    monkeypatch.setattr(pictures, "find_spec", lambda name: None)
    with pytest.raises(UnusableError, match="cannot read HEIC"):
        pictures.read(data)


def test_too_many_pixels_are_refused_from_the_header_and_damage_by_its_checksum(converted):
    data = encoded(drawn())
    header = b"IHDR" + struct.pack(">II", 20_000, 13_000) + data[24:29]
    huge = data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    assert converted(huge) == "The picture is 20,000 × 13,000 pixels, which is more than the limit of 250 megapixels."
    gif = encoded(drawn(), "GIF")
    assert "limit of 250 megapixels" in converted(gif[:6] + struct.pack("<HH", 65_000, 65_000) + gif[10:])
    assert "damaged" in converted(data[:60] + b"wrong" + data[65:])


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"%PDF-1.7", "This is a PDF"), (b"\0\0\0\x14ftypqt  ", "This is a video"), (b"BMW, red", "This is not a PNG")],
)
def test_another_kind_of_file_is_named(data, cause):
    with pytest.raises(UnusableError, match=cause):
        importing.read(data, "Map", importing.Choices())


@pytest.mark.parametrize(("limit", "cause"), [("MAX_PICTURE_BYTES", "larger than"), ("MAX_SECONDS", "took more than")])
def test_size_and_time_are_limited(monkeypatch, limit, cause):
    monkeypatch.setattr(pictures, limit, 0)
    with pytest.raises(UnusableError, match=cause):
        pictures.read(encoded(drawn()))
