"""What the players get under fog. In the sample fight, Guard 3 stands in the warehouse behind its west door."""

import re
from io import BytesIO

import pytest
from django.db import transaction
from PIL import Image, ImageDraw

from campaign.access import Viewer
from campaign.models import Campaign, Character
from campaign.services.writing import writing
from combat.engine.board import fog
from combat.geometry import hexsets, plane
from combat.geometry.hexes import Hex
from combat.models import Map, Picture
from combat.services.pictures import digest_of
from combat.store.cache import current_fight
from combat.web.encounter.parts import board_parts
from tests.table import text_of

WEST_DOOR, OFFICE_DOOR = 1, 3
PIXELS_A_METRE = 50


@pytest.fixture
def fogged(table):
    table.do("fog", fog="sight")
    return table


def parts(cast):
    return board_parts(Viewer(cast.player.user.pk, False), current_fight(Campaign.objects.get(), 1))


def figures(cast):
    sent = parts(cast)
    return sent["tracker"] + sent["order"] + sent["map-tokens"]


def tiles(cast, table):
    addresses = re.findall(r'href="(tiles/[^"]+)"', parts(cast)["map-picture"])
    return {address: cast.player.get(table.url + address).content for address in addresses}


def explored(table, name):
    return hexsets.has(hexsets.from_text(table.encounter.explored), Hex.named(name))


def repaint(cast, box=None, **drawing):
    """A white picture, with a red box. Lossless, or a change anywhere would stir every pixel."""
    image, encoded = Image.new("RGB", (31 * PIXELS_A_METRE, 22 * PIXELS_A_METRE), "white"), BytesIO()
    if box:
        ImageDraw.Draw(image).rectangle([metres * PIXELS_A_METRE for metres in box], fill="red")
    image.save(encoded, "WEBP", lossless=True, method=0)
    with writing(cast.campaign):
        data = encoded.getvalue()
        Picture.objects.update(data=data, digest=digest_of(data), width=image.width, height=image.height)
        Map.objects.update(revision=9, **drawing)


def test_a_figure_is_shown_only_while_he_is_in_sight_and_the_log_keeps_what_was_seen(cast, fogged):
    fogged.do("posture", fighter="Guard 3", posture="kneeling")
    assert "Guard 3" not in str(parts(cast))
    fogged.do("thin_door", door=WEST_DOOR)
    assert "Guard 3" in figures(cast)
    fogged.do("posture", fighter="Guard 3", posture="lying")
    fogged.do("thin_door", door=WEST_DOOR)
    assert "Guard 3" not in figures(cast)
    log = fogged.log(cast.player)
    assert "Guard 3 is lying" in log
    assert "kneeling" not in log
    assert explored(fogged, "13,5")


def test_players_are_not_told_how_far_someone_went_unseen(cast, fogged, mapped):
    fogged.do("fog", fog="sight", sight_m="4")
    while fogged.fight.up.label != "Guard 1":
        fogged.do("next")
    start = Hex(*fogged["Guard 1"].hex).name
    fogged.do("place", fighter="Guard 1", place="3,5")
    fogged.do("place", fighter="Guard 1", place=start)
    log = fogged.log(cast.player)
    assert re.search(r"Guard 1 \w+ out of sight\..*Guard 1 \w+ into sight\.", log, re.DOTALL)
    assert not re.search(r"Guard 1 \w+ \d+ m", log)


def test_an_attacker_out_of_sight_is_someone_unseen(cast, fogged):
    fogged.do("fog", fog="sight", sight_m="4")
    fogged.roll(actor="Guard 1", target="Vasquez", dice={"attack": [2]})
    assert "omeone unseen" in fogged.log(cast.player)
    assert "Guard 1" not in str(parts(cast))


def test_undo_takes_back_what_a_move_revealed(cast, fogged):
    before = parts(cast)
    fogged.do("place", fighter="Okafor", place="12,6")
    assert explored(fogged, "13,5")
    fogged.do("undo")
    assert not explored(fogged, "13,5")
    assert all(parts(cast)[name] == before[name] for name in ("map-picture", "map-ground", "map-fog"))


def test_what_happens_out_of_sight_sends_nothing(cast, fogged):
    # The office door and the floor have been seen, and are remembered.
    fogged.do("place", fighter="Okafor", place="14,6")
    fogged.do("place", fighter="Okafor", place="3,2")
    before = parts(cast)
    fogged.do("thin_door", door=OFFICE_DOOR)
    fogged.paint_door("12,7")
    fogged.do("door", place="12,7")
    fogged.do("place", fighter="Guard 3", place="13,6")
    fogged.do("copies", template=Character.objects.get(name="Guard").number, count=1, side="enemies")
    assert parts(cast) == before
    fogged.do("place", fighter="Okafor", place="14,6")
    fogged.do("place", fighter="Okafor", place="3,2")
    assert "thin-door open" in parts(cast)["map-ground"]
    assert "open_door" in parts(cast)["map-ground"]


def test_the_brush_reveals_and_hides(cast, table):
    assert "no fog" in text_of(table.do("brush", status=422, places="13,5", reveal="on"))
    table.do("fog", fog="brush")
    assert "Guard" not in figures(cast)
    assert not tiles(cast, table)
    table.do("brush", places="13,5 13,6 999,999", reveal="on")
    assert "Guard 3" in figures(cast)
    table.do("brush", places="13,5")
    assert "Guard 3" not in figures(cast)
    table.do("undo")
    assert "Guard 3" in figures(cast)
    assert "revealed" not in table.log()


def test_under_fog_by_sight_the_brush_shows_ground_without_its_figures(cast, fogged):
    fogged.do("brush", places="13,5", reveal="on")
    assert hexsets.has(fog.view(fogged.fight).known, Hex(13, 5))
    assert "Guard 3" not in figures(cast)


def test_players_get_the_whole_picture_only_without_fog(cast, table):
    whole = bytes(Picture.objects.get().data)
    assert cast.player.get(table.url + "picture.webp").content == whole
    table.do("fog", fog="brush")
    assert cast.player.get(table.url + "picture.webp").status_code == 404
    assert cast.player.get(table.url + "tiles/0-0.jpg").status_code == 404
    assert cast.gm.get(table.url + "picture.webp").content == whole


def test_maps_that_differ_only_in_unexplored_parts_send_the_same_bytes(cast, fogged):
    map = Map.objects.get()
    other_door = {"id": 9, "ends": [22, 12, 24, 12], "open": True}
    secrets = {"walls": [[22, 10, 26, 14], *map.walls], "doors": [other_door, *map.doors], "terrain": {"14,6": "wall"}}
    sent = []
    for box, drawing in ((None, {}), ((21.5, 9, 26, 15), secrets), ((5, 9, 7, 11), {})):
        with transaction.atomic():
            repaint(cast, box, **drawing)
            sent.append((parts(cast), tiles(cast, fogged)))
            transaction.set_rollback(True)
    plain, unexplored, in_view = sent
    assert plain == unexplored
    assert plain[1] != in_view[1]


def test_a_tile_shows_nothing_beyond_the_margin_and_keeps_its_address_until_it_changes(cast, table):
    repaint(cast)
    table.do("fog", fog="brush")
    table.do("brush", places="2,2", reveal="on")
    ((address, data),) = tiles(cast, table).items()
    image, margin = Image.open(BytesIO(data)).convert("L"), hexsets.grown(hexsets.of([Hex(2, 2)]))
    points = [(x, y) for x in range(0, 512, 4) for y in range(0, 512, 4) if image.getpixel((x, y)) > 128]
    shown = hexsets.of(plane.hex_at(x / PIXELS_A_METRE, y / PIXELS_A_METRE, 2) for x, y in points)
    assert shown == margin
    table.do("brush", places="15,8", reveal="on")
    assert "immutable" in cast.player.get(table.url + address)["Cache-Control"]
    table.do("brush", places="3,2", reveal="on")
    assert address not in tiles(cast, table)
    assert "immutable" not in cast.player.get(table.url + address)["Cache-Control"]
