"""The sample campaign's maps: a warehouse on a quay, and a tavern."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from campaign.models import Campaign
from campaign.services.writing import insert, writing
from combat.engine.state.map_grid import Grid
from combat.models import Map
from combat.services.pictures import new_picture

# Not under static/, where a player could fetch the whole picture.
_PICTURES = Path(__file__).with_name("sample_pictures")


class Plan(NamedTuple):
    name: str
    picture: str
    width_m: int
    height_m: int
    hex_m: Decimal
    # Each runs from one doorway to the next.
    walls: Sequence[Sequence[tuple[float, float]]]
    doors: Sequence[Sequence[float]]


QUAY = Plan(
    "Warehouse on the quay",
    "quay",
    width_m=31,
    height_m=22,
    hex_m=Decimal(2),
    walls=(
        [(17.6, 9.6), (17.6, 4.5), (29.7, 4.5), (29.7, 19.5), (24.8, 19.5)],
        [(22.6, 19.5), (17.6, 19.5), (17.6, 12.8)],
        # The office.
        [(24.5, 4.5), (24.5, 9.5), (26, 9.5)],
        [(28.2, 9.5), (29.7, 9.5)],
    ),
    doors=([17.6, 9.6, 17.6, 12.8], [22.6, 19.5, 24.8, 19.5], [26, 9.5, 28.2, 9.5]),
)

TAVERN = Plan(
    "The Drowned Bell",
    "tavern",
    width_m=15,
    height_m=11,
    # Two feet, to the millimetre.
    hex_m=Decimal("0.61"),
    walls=(
        [(6.6, 8.9), (0.6, 8.9), (0.6, 0.6), (14.4, 0.6), (14.4, 8.9), (8, 8.9)],
        # The kitchen.
        [(10.8, 0.6), (10.8, 1.9)],
        [(10.8, 3.2), (10.8, 4.6), (12.4, 4.6)],
        [(13.7, 4.6), (14.4, 4.6)],
    ),
    doors=([6.6, 8.9, 8, 8.9], [10.8, 1.9, 10.8, 3.2], [12.4, 4.6, 13.7, 4.6]),
)


def sample_map(campaign: Campaign, plan: Plan = QUAY) -> Map:
    whole, small = (_PICTURES / f"{plan.picture}{suffix}.webp" for suffix in ("", "-small"))
    picture = new_picture(whole.read_bytes(), small.read_bytes())
    map = Map(name=plan.name, **dict(Grid.over(Decimal(plan.width_m), Decimal(plan.height_m), plan.hex_m)))
    map.walls = [[*start, *end] for corners in plan.walls for start, end in pairwise(corners)]
    map.doors = [{"id": number, "ends": list(ends), "open": False} for number, ends in enumerate(plan.doors, 1)]
    map.last_door = len(map.doors)
    with writing(campaign) as locked:
        map.picture = insert(locked, picture)
        return insert(locked, map)
