"""A campaign's maps and their pictures. Lengths are metres from the top left corner, x to the right and y down."""

from copy import copy
from decimal import Decimal
from typing import Annotated, NamedTuple, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from pydantic import AfterValidator, ConfigDict, Field, StrictBool, StrictInt, TypeAdapter
from typing_extensions import TypedDict

from campaign.models import Campaign, Owned, fields
from combat.geometry.hexes import MAX_SIDE, Hex, Terrain
from combat.geometry.walls import Layout, Segment
from combat.models.encounter import HexName

MAX_WALLS = 20_000
MAX_DOORS = 1_000
MAX_METRES = 1_000_000
MIN_HEX_M = Decimal("0.1")
MAX_HEX_M = 1_000
# The most that is kept of a picture.
MAX_STORED_SIDE = 8_192
MAX_STORED_PIXELS = 25_000_000

Metres = Annotated[float, Field(strict=True, ge=-MAX_METRES, le=MAX_METRES, allow_inf_nan=False)]
# x1, y1, x2, y2
Ends = Annotated[list[Metres], Field(min_length=4, max_length=4)]


class Door(TypedDict):
    __pydantic_config__ = ConfigDict(extra="forbid")  # type: ignore[misc]

    # Never reused on one map, so that an encounter can remember which doors it has opened.
    id: Annotated[StrictInt, Field(ge=1, le=100_000_000)]
    ends: Ends
    # How it stands when an encounter begins.
    open: StrictBool


def _distinct(doors: list[Door]) -> list[Door]:
    if len({door["id"] for door in doors}) < len(doors):
        raise ValueError("two doors have the same id")
    return doors


class Picture(Owned):
    """It never changes. Loading one loads megabytes, so pages ask only for the columns that they need."""

    width = fields.whole("width (pixels)", low=1, high=MAX_STORED_SIDE)
    height = fields.whole("height (pixels)", low=1, high=MAX_STORED_SIDE)
    # Part of its address, so that a browser may keep it for good.
    digest = models.SlugField(max_length=16, db_index=False)
    # Both are WebP.
    data = models.BinaryField(max_length=40_000_000)
    thumbnail = models.BinaryField(max_length=1_000_000)

    def __str__(self) -> str:
        return f"Picture {self.number}"


class PictureFacts(NamedTuple):
    number: int
    digest: str
    width: int
    height: int


class Tile(models.Model):
    """A square of a picture, so that part of it can be shown without decoding the whole. It can be cut again."""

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
    class Withheld(models.TextChoices):
        DRAWING = "drawing"
        # The picture too.
        ALL = "all"

    SHAPES = {
        "terrain": TypeAdapter(dict[HexName, Terrain]),
        "walls": TypeAdapter(Annotated[list[Ends], Field(max_length=MAX_WALLS)]),
        "doors": TypeAdapter(Annotated[list[Door], Field(max_length=MAX_DOORS), AfterValidator(_distinct)]),
    }

    name = models.CharField(max_length=fields.NAME_LENGTH)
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
    # The size on the ground of the picture, or of the one that a Universal VTT file came without. 0 for a bare grid.
    width_m = fields.measure("width (m)", high=MAX_METRES, default=Decimal(0))
    height_m = fields.measure("height (m)", high=MAX_METRES, default=Decimal(0))
    # How many squares wide the picture is, if it came with a grid of its own.
    squares = fields.optional_measure()

    terrain = models.JSONField(default=dict, blank=True)
    walls = models.JSONField(default=list, blank=True)
    doors = models.JSONField(default=list, blank=True)
    last_door = models.PositiveIntegerField(default=0)
    # Counts the changes to the layout and the drawing.
    revision = models.PositiveIntegerField(default=0)

    # Not 0 for a copy that keeps another map as it was when an encounter ended. No page lists or edits such a copy.
    copy_of = models.PositiveIntegerField(default=0)
    # Of a copy that was made later, by an upgrade: what may be newer than the ending, and so is kept from players.
    withheld = models.CharField(max_length=8, choices=Withheld.choices, blank=True, default="")

    # A fight's map is read with this, since reading `picture` loads megabytes.
    pictured: PictureFacts | None = None

    def __str__(self) -> str:
        return self.name

    @classmethod
    def living(cls, campaign: Campaign) -> models.QuerySet[Self]:
        return super().living(campaign).filter(copy_of=0)

    @property
    def square_m(self) -> Decimal | None:
        return round(self.width_m / self.squares, 3) if self.squares else None

    @property
    def has_walls(self) -> bool:
        """Doors and solid hexes count too."""
        return bool(self.walls or self.doors or self.terrain)

    def without_picture(self) -> "Map":
        """A copy, for drawing."""
        bare = copy(self)
        bare.picture_id = bare.pictured = None
        return bare

    def layout(self) -> Layout:
        """What stops a step or a line, with the doors as they start."""
        return Layout(
            columns=self.columns,
            rows=self.rows,
            hex_m=self.hex_m,
            solid=frozenset(Hex.named(name) for name, kind in self.terrain.items() if kind != Terrain.OPEN_DOOR),
            walls=tuple(Segment(*ends) for ends in self.walls),
            doors=tuple(Segment(*door["ends"]) for door in self.doors if not door["open"]),
            picture=(float(self.width_m), float(self.height_m)) if self.width_m else None,
        )
