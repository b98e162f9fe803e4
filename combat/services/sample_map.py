"""The sample campaign's map: a warehouse on a quay."""

from decimal import Decimal
from itertools import pairwise
from pathlib import Path

from campaign.models import Campaign
from campaign.services.writing import insert, writing
from combat.engine.map_grid import Grid
from combat.models import Map
from combat.services.pictures import new_picture

# Not under static/, where a player could fetch the whole picture.
_PICTURES = Path(__file__).with_name("sample_pictures")

_WALLS = (
    # The warehouse, from one doorway to the next.
    [(17.6, 9.6), (17.6, 4.5), (29.7, 4.5), (29.7, 19.5), (24.8, 19.5)],
    [(22.6, 19.5), (17.6, 19.5), (17.6, 12.8)],
    # Its office.
    [(24.5, 4.5), (24.5, 9.5), (26, 9.5)],
    [(28.2, 9.5), (29.7, 9.5)],
)
_DOORS = ([17.6, 9.6, 17.6, 12.8], [22.6, 19.5, 24.8, 19.5], [26, 9.5, 28.2, 9.5])


def sample_map(campaign: Campaign) -> Map:
    picture = new_picture((_PICTURES / "quay.webp").read_bytes(), (_PICTURES / "quay-small.webp").read_bytes())
    map = Map(name="Warehouse on the quay", **dict(Grid.over(Decimal(31), Decimal(22), hex_m=Decimal(2))))
    map.walls = [[*start, *end] for corners in _WALLS for start, end in pairwise(corners)]
    map.doors = [{"id": number, "ends": list(ends), "open": False} for number, ends in enumerate(_DOORS, 1)]
    map.last_door = len(map.doors)
    with writing(campaign) as locked:
        map.picture = insert(locked, picture)
        return insert(locked, map)
