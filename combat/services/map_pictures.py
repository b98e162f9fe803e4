"""Putting another picture under a map's drawing."""

from decimal import Decimal

from campaign.models import Campaign
from campaign.services.writing import writing
from campaign.terms import RefusedError
from combat.engine.state.map_grid import Grid, finest_hex_m
from combat.geometry import hexsets
from combat.geometry.hexes import Hex
from combat.models.map import Map, Picture, Tile
from combat.services import pictures
from combat.store.maps import lay

# A picture is stretched to the map's shape. Much more than this, and the walls would visibly miss it.
_MOST_STRETCH = 0.02


def _fitting_height(picture: Picture, map: Map) -> float:
    return picture.width * float(map.height_m / map.width_m)


def fits(picture: Picture, map: Map) -> bool:
    """A map that is only a grid takes a picture of any shape."""
    if not map.width_m:
        return True
    height = _fitting_height(picture, map)
    return abs(picture.height - height) <= max(height * _MOST_STRETCH, 1)


def _require_fit(picture: Picture, map: Map) -> None:
    if not fits(picture, map):
        raise RefusedError(
            f"this picture is {picture.width} × {picture.height} pixels, and the map's shape is {picture.width} × "
            f"{round(_fitting_height(picture, map))}, so its walls would not line up. "
            "Crop it to the same ground, or add it as a new map"
        )


def _give_size(picture: Picture, map: Map) -> None:
    """The picture is made just large enough to cover every hex of a bare grid."""
    across_m = (map.columns + Decimal(1) / 3) * map.hex_m * Decimal(3).sqrt() / 2
    down_m = (map.rows + Decimal("0.5")) * map.hex_m
    pixel_m = max(across_m / picture.width, down_m / picture.height)
    width_m, height_m = picture.width * pixel_m, picture.height * pixel_m
    # Drops painted hexes outside the grid, which would otherwise be moved onto the picture.
    whole = hexsets.whole(map.columns, map.rows)
    map.terrain = {name: kind for name, kind in map.terrain.items() if hexsets.has(whole, Hex.named(name))}
    lay(map, Grid.over(width_m, height_m, max(map.hex_m, finest_hex_m(width_m, height_m))))


def put(map: Map, number: int) -> None:
    """Gives a map one of the campaign's pictures, or with 0 none, without saving it."""
    if not number:
        map.picture_id = None
        return
    picture = Picture.living(map.campaign).defer("data", "thumbnail").filter(number=number).first()
    if picture is None:
        raise RefusedError("that picture is no longer kept. Upload its file again")
    _require_fit(picture, map)
    if not map.width_m:
        _give_size(picture, map)
    map.picture_id = picture.pk


def keep(campaign: Campaign, map: Map, picture: Picture) -> int:
    """Stores a picture for a later change to refer to, and returns its number.

    No picture is ever deleted, since Undo in any open editor may refer to it.
    """
    _require_fit(picture, map)
    with writing(campaign) as locked:
        # Unused pictures lose their tiles, which can be rebuilt.
        used = Map.objects.filter(campaign=locked, picture__isnull=False).values("picture")
        Tile.objects.filter(picture__campaign=locked).exclude(picture__in=used).delete()
        same = Picture.living(locked).filter(digest=picture.digest).only("number").first()
        if same:
            pictures.cut_after_commit(same.pk)
        return (same or pictures.store(locked, picture)).number
