"""A campaign's maps and their pictures. `BattleMap` says what a map's columns mean."""

from decimal import Decimal
from typing import Annotated, Literal, NotRequired, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from pydantic import AfterValidator, ConfigDict, Field, StrictBool, StrictInt, TypeAdapter
from typing_extensions import TypedDict

from campaign.models import Campaign, Owned, fields
from campaign.terms import NAME_LENGTH, Residue
from combat.engine.state.battle_map import MAX_HEX_M, MIN_HEX_M, Withheld
from combat.engine.state.drawing import MAX_MAP_DOOR, MAX_METRES, HexName, Line, LineKind, Paint
from combat.engine.state.sources import MAX_SOURCES, Source
from combat.engine.state.strokes import MAX_DOORS, MAX_WALLS
from combat.geometry.hexes import MAX_SIDE

# Larger pictures are shrunk to these limits.
MAX_STORED_SIDE = 8_192
MAX_STORED_PIXELS = 25_000_000


_Metres = Annotated[float, Field(strict=True, ge=-MAX_METRES, le=MAX_METRES, allow_inf_nan=False)]
_Ends = Annotated[list[_Metres], Field(min_length=4, max_length=4)]


class Door(TypedDict):
    __pydantic_config__ = ConfigDict(extra="forbid")  # type: ignore[misc]

    id: Annotated[StrictInt, Field(ge=1, le=MAX_MAP_DOOR)]
    ends: _Ends
    open: StrictBool
    kind: NotRequired[Literal["locked_door", "secret_door"]]


def _no_doors(lines: list[Line]) -> list[Line]:
    if any(line.is_door or line.id or line.kind == LineKind.ERASED for line in lines):
        raise ValueError("only walls, low walls, windows and bars belong here")
    return lines


def _distinct(doors: list[Door]) -> list[Door]:
    if len({door["id"] for door in doors}) < len(doors):
        raise ValueError("two doors have the same id")
    return doors


def _lamps(sources: list[Source]) -> list[Source]:
    if any(source.kind != Residue.LIGHT or source.until or not source.radius_m for source in sources):
        raise ValueError("only lasting lights with a radius belong here")
    return sources


class Picture(Owned):
    """An immutable picture. A row is megabytes, so pages load only the columns that they need."""

    width = fields.whole("width (pixels)", low=1, high=MAX_STORED_SIDE)
    height = fields.whole("height (pixels)", low=1, high=MAX_STORED_SIDE)
    # Part of the picture's URL, so that a browser can cache it forever.
    digest = models.SlugField(max_length=16, db_index=False)
    # Both are WebP.
    data = models.BinaryField(max_length=40_000_000)
    thumbnail = models.BinaryField(max_length=1_000_000)

    def __str__(self) -> str:
        return f"Picture {self.number}"


class Tile(models.Model):
    """A square of a picture, so that part of it can be shown without decoding the whole. Tiles can be rebuilt."""

    SIDE = 512

    picture = models.ForeignKey(Picture, models.CASCADE, related_name="tiles")
    column = models.PositiveSmallIntegerField()
    row = models.PositiveSmallIntegerField()
    # JPEG, which is the quickest to decode.
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["picture", "column", "row"], name="one_tile")]

    def __str__(self) -> str:
        return f"Tile {self.column},{self.row}"


class Map(Owned):
    """Its lines are in three columns, as archives have them: plain `walls`, `doors`, and the other `lines`."""

    SHAPES = {
        "terrain": TypeAdapter(dict[HexName, Paint]),
        "walls": TypeAdapter(Annotated[list[_Ends], Field(max_length=MAX_WALLS)]),
        "lines": TypeAdapter(Annotated[list[Line], Field(max_length=MAX_WALLS), AfterValidator(_no_doors)]),
        "doors": TypeAdapter(Annotated[list[Door], Field(max_length=MAX_DOORS), AfterValidator(_distinct)]),
        "lights": TypeAdapter(Annotated[list[Source], Field(max_length=MAX_SOURCES), AfterValidator(_lamps)]),
    }

    name = models.CharField(max_length=NAME_LENGTH)
    columns = fields.whole(low=1, high=MAX_SIDE, default=30)
    rows = fields.whole(low=1, high=MAX_SIDE, default=20)
    hex_m = models.DecimalField(
        "metres per hex",
        max_digits=12,
        decimal_places=3,
        default=Decimal(1),
        validators=[MinValueValidator(MIN_HEX_M), MaxValueValidator(MAX_HEX_M)],
    )

    picture = models.ForeignKey(Picture, models.CASCADE, null=True, blank=True, related_name="+")
    width_m = fields.measure("width (m)", high=MAX_METRES, default=Decimal(0))
    height_m = fields.measure("height (m)", high=MAX_METRES, default=Decimal(0))
    squares = fields.optional_measure()

    terrain = models.JSONField(default=dict, blank=True)
    walls = models.JSONField(default=list, blank=True)
    doors = models.JSONField(default=list, blank=True)
    lines = models.JSONField(default=list, blank=True)
    lights = models.JSONField(default=list, blank=True)
    last_door = models.PositiveIntegerField(default=0)
    revision = models.PositiveIntegerField(default=0)

    # The original's number, if this is a hidden copy that keeps a map as it was when an encounter ended.
    copy_of = models.PositiveIntegerField(default=0)
    withheld = models.CharField(max_length=8, choices=Withheld.choices(), blank=True, default="")

    def __str__(self) -> str:
        return self.name

    @classmethod
    def living(cls, campaign: Campaign | int) -> models.QuerySet[Self]:
        return super().living(campaign).filter(copy_of=0)
