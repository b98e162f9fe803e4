"""The sample campaign's maps: a warehouse on a quay, a tavern and an outpost."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from campaign.models import Campaign
from campaign.services.writing import insert, writing
from campaign.terms import Residue
from combat.engine.state.drawing import Floor, Line, LineKind, Paint, Surface
from combat.engine.state.map_grid import Grid
from combat.engine.state.sources import Source
from combat.geometry.plane import Segment
from combat.models import Map
from combat.services.pictures import new_picture
from combat.store.maps import put_lights, put_lines, put_terrain

# Not under static/, where a player could fetch the whole picture.
_PICTURES = Path(__file__).with_name("sample_pictures")


class Plan(NamedTuple):
    name: str
    picture: str
    width_m: int
    height_m: int
    hex_m: Decimal
    lines: Sequence[Line]
    terrain: Mapping[str, Paint] = {}
    lights: Sequence[Source] = ()


def _wall(*corners: tuple[float, float], kind: LineKind = LineKind.WALL) -> list[Line]:
    return [Line(Segment(*start, *end), kind) for start, end in pairwise(corners)]


def _painted(paint: Paint, names: str) -> dict[str, Paint]:
    return dict.fromkeys(names.split(), paint)


QUAY = Plan(
    "Warehouse on the quay",
    "quay",
    width_m=31,
    height_m=22,
    hex_m=Decimal(2),
    lines=(
        *_wall((17.6, 9.6), (17.6, 4.5), (26.1, 4.5)),
        *_wall((28.2, 4.5), (29.7, 4.5), (29.7, 19.5), (24.8, 19.5)),
        *_wall((22.6, 19.5), (17.6, 19.5), (17.6, 17.6)),
        *_wall((17.6, 15.8), (17.6, 12.8)),
        Line(Segment(17.6, 9.6, 17.6, 12.8), LineKind.DOOR, id=1),
        Line(Segment(22.6, 19.5, 24.8, 19.5), LineKind.DOOR, id=2),
        Line(Segment(17.6, 15.8, 17.6, 17.6), LineKind.WINDOW),
        Line(Segment(14.1, 9.8, 14.1, 15.6), LineKind.LOW_WALL),
        Line(Segment(17.6, 19.5, 17.6, 22), LineKind.BARS),
        # The office.
        *_wall((24.5, 4.5), (24.5, 9.5), (26, 9.5)),
        *_wall((28.2, 9.5), (29.7, 9.5)),
        Line(Segment(26, 9.5, 28.2, 9.5), LineKind.LOCKED_DOOR, id=3),
        Line(Segment(26.1, 4.5, 28.2, 4.5), LineKind.SECRET_DOOR, id=4),
    ),
    terrain={
        **_painted(Floor(surface=Surface.NO_FLOOR), "0,0 0,1 0,2 0,3 0,4 0,5 0,6 0,7 0,8"),
        **_painted(Floor(surface=Surface.NO_FLOOR), "1,0 2,0 3,0 4,0 5,0 6,0 7,0 13,0 14,0"),
        **_painted(Floor(3), "8,2 8,3 9,2 9,3 15,0 16,0 17,0"),
        **_painted(Floor(surface=Surface.STAIRS), "9,1"),
        **_painted(Floor(surface=Surface.ROUGH), "5,5 6,5 6,6"),
        **_painted(Floor(1, Surface.CRATE), "4,4 4,5 5,3 6,8 9,8 10,2 10,7 11,2 11,3 11,8 12,2 13,2 14,7 15,8 16,7"),
    },
)

TAVERN = Plan(
    "The Drowned Bell",
    "tavern",
    width_m=15,
    height_m=11,
    # Two feet, to the millimetre.
    hex_m=Decimal("0.61"),
    lines=(
        *_wall((6.6, 8.9), (0.6, 8.9), (0.6, 0.6), (14.4, 0.6), (14.4, 8.9), (8, 8.9)),
        Line(Segment(6.6, 8.9, 8, 8.9), LineKind.DOOR, id=1),
        # The kitchen.
        *_wall((10.8, 0.6), (10.8, 1.9)),
        *_wall((10.8, 3.2), (10.8, 4.6), (12.4, 4.6)),
        *_wall((13.7, 4.6), (14.4, 4.6)),
        Line(Segment(10.8, 1.9, 10.8, 3.2), LineKind.DOOR, id=2),
        Line(Segment(12.4, 4.6, 13.7, 4.6), LineKind.DOOR, id=3),
    ),
)

OUTPOST = Plan(
    "Outpost on the ridge road",
    "outpost",
    width_m=64,
    height_m=40,
    hex_m=Decimal(2),
    lines=(
        # The wire has a gate in the west, and has been cut in the south.
        *_wall((26.3, 17.3), (26.3, 4.5), (59.2, 4.5), (59.2, 34.5), (38.3, 34.5), kind=LineKind.BARS),
        *_wall((33.3, 34.5), (26.3, 34.5), (26.3, 22.7), kind=LineKind.BARS),
        *_wall((22.8, 14.3), (22.8, 17.7), kind=LineKind.LOW_WALL),
        *_wall((22.8, 22.3), (22.8, 25.7), kind=LineKind.LOW_WALL),
        # The barracks.
        *_wall((43.6, 10.6), (43.6, 7.5), (55.7, 7.5), (55.7, 16.5), (50.3, 16.5)),
        *_wall((47.3, 16.5), (43.6, 16.5), (43.6, 13.4)),
        Line(Segment(43.6, 10.6, 43.6, 13.4), LineKind.WINDOW),
        Line(Segment(47.3, 16.5, 50.3, 16.5), LineKind.DOOR, id=1),
        # The radio hut.
        *_wall((47.1, 26.3), (47.1, 23.5), (55.7, 23.5), (55.7, 31.5), (47.1, 31.5), (47.1, 29.3)),
        Line(Segment(47.1, 26.3, 47.1, 29.3), LineKind.DOOR, id=2),
    ),
    terrain={
        **_painted(Floor(3), "16,3 16,4 17,3"),
        **_painted(Floor(surface=Surface.STAIRS), "18,3"),
        **_painted(Floor(1, Surface.CRATE), "18,13 19,13 19,12 23,14 24,14 22,6 22,7 31,9 32,10"),
        **_painted(Floor(1), "6,6 7,6 9,14 10,14"),
        **_painted(Floor(-1), "7,17 8,18 9,18 10,18 11,18 12,19 13,18 14,19"),
        **_painted(Floor(surface=Surface.ROUGH), "3,3 4,3 4,4 9,3 10,3 10,4 11,3 5,13 6,13 6,14 12,14 13,14 13,15"),
    },
    lights=(
        Source(Residue.LIGHT, 27.1, 20.0, 4.0),
        Source(Residue.LIGHT, 42.7, 21.0, 4.0),
        Source(Residue.LIGHT, 51.4, 28.0, 4.0),
    ),
)


def sample_map(campaign: Campaign, plan: Plan) -> Map:
    whole, small = (_PICTURES / f"{plan.picture}{suffix}.webp" for suffix in ("", "-small"))
    picture = new_picture(whole.read_bytes(), small.read_bytes())
    map = Map(name=plan.name, **dict(Grid.over(Decimal(plan.width_m), Decimal(plan.height_m), plan.hex_m)))
    put_lines(map, list(plan.lines))
    put_terrain(map, dict(plan.terrain))
    put_lights(map, list(plan.lights))
    map.last_door = len(map.doors)
    with writing(campaign) as locked:
        map.picture = insert(locked, picture)
        return insert(locked, map)
