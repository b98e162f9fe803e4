"""A picture's tiles are cut as it arrives, in another process."""

import json
from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image, WebPImagePlugin

from campaign.models import Campaign, User
from campaign.services.campaigns import found
from combat.models import Map, Picture, Tile
from combat.services import map_pictures, pictures
from combat.transfer.archive import importing as archives
from combat.transfer.copying import sending
from combat.transfer.limits import UnusableError
from combat.transfer.maps import importing
from tests.archives import dumps
from tests.transfer.maps.files import close, drawn, encoded


@pytest.fixture
def committed(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)


def tiles_of(**picture):
    return set(Tile.objects.filter(picture__in=Picture.objects.filter(**picture)).values_list("column", "row"))


def test_an_uploaded_picture_is_cut(cast, committed):
    with committed():
        map = importing.save(cast.campaign, importing.read(encoded(drawn(600, 400)), "Crypt", importing.Choices()))
    assert tiles_of(pk=map.picture_id) == {(0, 0), (1, 0)}


def test_a_replacement_is_cut_even_if_it_was_kept_before(cast, committed):
    for _ in range(2):
        with committed():
            number = map_pictures.keep(cast.campaign, Map.objects.get(), importing.picture_in(encoded(drawn(620, 440))))
        assert tiles_of(number=number) == {(0, 0), (1, 0)}


def test_an_imported_campaigns_picture_is_cut(cast, committed):
    with committed():
        campaign = archives.save(archives.read(dumps(cast.campaign).encode()), User.objects.get(username="gm"))
    assert len(tiles_of(campaign=campaign)) == 12


def test_a_copied_maps_picture_is_cut(cast, committed):
    other = found(Campaign(name="Other"), User.objects.get(username="gm"))
    with committed():
        sending.send(cast.campaign, [Map.objects.get()], other)
    assert len(tiles_of(campaign=other)) == 12


def test_a_picture_without_tiles_gets_them_at_the_first_look_and_the_server_decodes_none_of_it(cast, monkeypatch):
    picture = Picture.objects.get()
    whole = Image.open(BytesIO(picture.data)).convert("RGB")
    monkeypatch.setattr(WebPImagePlugin.WebPImageFile, "load", lambda image: pytest.fail("decoded in the server"))
    assert not Tile.objects.exists()
    assert Image.open(BytesIO(pictures.tile(picture.pk, 3, 2))).size == (1550 - 3 * 512, 1100 - 2 * 512)
    tile = Image.open(BytesIO(pictures.tile(picture.pk, 1, 0)))
    assert all(close(tile.getpixel((x, 30)), whole.getpixel((512 + x, 30))) for x in (20, 200, 400))
    assert pictures.tile(picture.pk, 4, 0) is None
    assert Tile.objects.count() == 12


@pytest.mark.parametrize("size", [(200, 100), (2000, 1100)])
def test_an_archives_picture_must_decode_whatever_its_size(cast, size):
    def read(data):
        document = json.loads(dumps(cast.campaign))
        facts = {"width": size[0], "height": size[1], "digest": pictures.digest_of(data)}
        document["pictures"][0] |= facts | {"data": b64encode(data).decode()}
        return archives.read(json.dumps(document).encode())

    file = BytesIO()
    drawn(*size).convert("RGB").save(file, "WEBP", method=0)
    sound = file.getvalue()
    assert read(sound).one(Picture, 1).width == size[0]
    with pytest.raises(UnusableError, match="the picture is damaged"):
        read(sound[:30] + b"\xff" * (len(sound) - 30))
