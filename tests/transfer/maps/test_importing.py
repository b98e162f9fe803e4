import json
from decimal import Decimal
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from campaign.config.edge import SizeLimit
from campaign.management import installation
from combat.models import Map, Picture
from combat.store.maps import map_of
from combat.transfer.archive import importing as archives
from combat.transfer.limits import MEGABYTE, UnusableError
from combat.transfer.maps import importing
from combat.transfer.maps import universal_vtt as reader
from tests.archives import dumps
from tests.transfer.maps.files import drawn, encoded, points, universal_vtt
from tests.web.maps.strokes import lines
from tests.web.maps.test_editing import Tab

WALLS = [[0, 1.5, 3, 1.5], [3, 1.5, 3, 3], [9, 0, 9, 4.5], [6, 3, 9, 6]]


@pytest.fixture
def import_map(cast, tmp_path, monkeypatch):
    monkeypatch.setattr(installation, "prepare", lambda: None)

    def run(data, *options):
        (tmp_path / "old-crypt.dd2vtt").write_bytes(data)
        out = StringIO()
        arguments = [tmp_path / "old-crypt.dd2vtt", "--campaign", "demo", *options]
        call_command("import_map", *arguments, stdout=out, stderr=StringIO())
        return out.getvalue()

    return run


def test_a_dry_run_prints_metres_from_the_corner_clipped_to_the_picture(import_map):
    assert json.loads(import_map(universal_vtt(), "--dry-run")) == {
        "width_m": 9,
        "height_m": 6,
        "walls": WALLS,
        "doors": [[3, 3, 3, 4.125, False]],
        "windows": [[4.5, 1.5, 6, 1.5]],
        "lights": [],
    }
    as_doors = json.loads(import_map(universal_vtt(), "--dry-run", "--open-doors"))
    assert (as_doors["doors"][1:], as_doors["windows"]) == ([[4.5, 1.5, 6, 1.5, True]], [])
    assert Map.objects.count() == Picture.objects.count() == 1


def test_the_command_saves_a_map_with_hexes_that_pass_its_doors(import_map):
    assert import_map(universal_vtt()) == "Imported map 2: 9 × 6 m, 11 × 6 hexes of 1 m, 4 walls, 1 door, 1 window.\n"
    map = Map.objects.get(name="Old crypt")
    assert (map.walls, map_of(map).square_m, map.picture.width) == (WALLS, Decimal("1.5"), 120)
    assert "12 × 8 m, 28 × 16 hexes of 0.5 m" in import_map(universal_vtt(), "--square-m", "2", "--hex-m", "0,5")
    with pytest.raises(CommandError, match="--hex-m: Enter a number from"):
        import_map(universal_vtt(), "--hex-m", "0")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_may_have_been_saved_again_by_an_editor(encoding):
    document = json.loads(universal_vtt(name="Café"))
    document["image"] = "data:image/png;base64," + document["image"].rstrip("=")
    data = json.dumps(document, indent=1, ensure_ascii=False).encode(encoding)
    assert reader.looks_like(data)
    assert reader.read(data) == reader.read(universal_vtt())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (universal_vtt()[:-40], "cut short"),
        (b"[1]", "not a Universal VTT file"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[" + b"0," * 2_000_001, "more than the limit of 2,000,000 values"),
        (universal_vtt(line_of_sight=[points((1, float("nan")))]), "“line_of_sight.0.0.y” is not a finite number"),
        (universal_vtt(line_of_sight=[points((1e300, 1))]), "“line_of_sight.0.0.x” is too large"),
        (universal_vtt(line_of_sight=[[[1, 2]]]), "“line_of_sight.0.0” must be an object"),
        (universal_vtt(line_of_sight=[points((10, 20), (11, 21)) * 10_001]), "at most 20,000 walls"),
        (universal_vtt(portals=[{"bounds": points((1, 1))}]), "“portals.0.bounds” must have two points"),
        (universal_vtt(resolution={"map_size": {"x": 0, "y": 1}}), "“resolution.map_size.x” is too small"),
        (universal_vtt(resolution={"map_size": {"x": 6, "y": 12}}), "6 × 12 squares, but .* the shape of 6 × 4,"),
        (universal_vtt(image="é"), "not base64"),
        (universal_vtt(image="bm8gcGljdHVyZQ=="), "“image” is not a PNG"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(UnusableError, match=cause):
        importing.read(data, "Map", importing.Choices())


def upload(client, data, **headers):
    values = {"file": SimpleUploadedFile("yard.png", data), "token": "one"}
    return client.post("/c/demo/maps/upload/", values, headers=headers)


def test_an_upload_sent_twice_is_one_map_whose_picture_only_a_gm_can_fetch(cast):
    data = encoded(drawn())
    assert upload(cast.gm, data).url == "/c/demo/maps/2/"
    assert upload(cast.gm, data, accept="application/json").json() == {"url": "/c/demo/maps/2/"}
    map = Map.objects.get(name="Yard")
    assert (map.width_m, map.height_m) == (30, 20)
    address = f"/c/demo/pictures/2.webp?v={map.picture.digest}"
    assert address in cast.gm.get("/c/demo/maps/2/").text
    served = cast.gm.get(address)
    assert (served.content, served["Content-Type"]) == (bytes(map.picture.data), "image/webp")
    assert served["Cache-Control"] == "private, max-age=31536000, immutable"
    assert cast.player.get(address).status_code == 404


def test_a_window_leaves_the_hexes_alone_until_it_is_turned_into_a_door(cast):
    narrow = {"bounds": points((13, 21), (13.5, 21)), "closed": False}
    tab = Tab(cast.gm, upload(cast.gm, universal_vtt(portals=[narrow])).url)
    assert (tab.map["windows"][:22], tab.map["fields"]["hex_m"]) == ("This map has 1 window.", "1.5")
    before = tab.drawing
    undo = tab.draw(draw=lines([4.5, 1.5, 5.25, 1.5], kind="door", open=True))["reverse"]
    assert (tab.map["windows"], tab.map["finer_hex_m"], tab.map["doors"][0]["open"]) == ("", "0.75", True)
    tab.send(undo)
    assert tab.drawing == before


def test_a_refused_upload_says_why(cast):
    assert "This is a PDF" in upload(cast.gm, b"%PDF").text
    assert upload(cast.gm, b"", accept="application/json").json() == {"problem": "The file is empty."}
    assert Map.objects.count() == 1


def test_only_the_maps_address_lets_a_file_of_its_size_through():
    limit_for = SizeLimit(None)._limit_for
    assert limit_for("/c/demo/maps/upload/") > 200 * MEGABYTE > limit_for("/c/demo/maps/new/")


def test_maps_and_pictures_travel_in_archives(cast):
    before = Map.objects.get()
    copy = archives.save(archives.read(dumps(cast.campaign).encode()), cast.gm.user)
    after = Map.objects.get(campaign=copy)
    assert (after.walls, after.doors, after.width_m) == (before.walls, before.doors, before.width_m)
    assert after.picture.campaign == copy
    assert bytes(after.picture.data) == bytes(before.picture.data)


@pytest.mark.parametrize(
    ("part", "change", "cause"),
    [
        ("pictures", {"data": "PHN2Zy8+"}, "not a WebP picture"),
        ("pictures", {"thumbnail": ""}, "not a WebP picture"),
        ("pictures", {"width": 9}, "stated width"),
        ("pictures", {"digest": "0"}, "digest"),
        ("maps", {"picture": 9}, "no number 9 in pictures"),
        ("maps", {"width_m": "0"}, "has both a width and a height"),
        ("maps", {"hex_m": "0"}, "hex_m"),
        ("maps", {"walls": [[1, 2, 3]]}, "walls"),
        ("maps", {"lines": [{"ends": [0, 0, 1, 1], "kind": "low_wall", "height_m": 500}]}, "lines"),
        ("maps", {"terrain": {"1,1": {"height_m": 500}}}, "terrain"),
        ("maps", {"last_door": 1}, "last_door"),
        ("maps", {"doors": [{"id": 1, "ends": [0, 0, 1, 1], "open": True}] * 2}, "same id"),
    ],
)
def test_a_damaged_map_in_an_archive_is_refused(cast, part, change, cause):
    document = json.loads(dumps(cast.campaign))
    document[part][0] |= change
    with pytest.raises(UnusableError, match=cause):
        archives.read(json.dumps(document).encode())
