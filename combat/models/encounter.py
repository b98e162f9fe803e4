from decimal import Decimal
from typing import Annotated, Literal

from django.core.exceptions import ValidationError
from django.db import models
from pydantic import AfterValidator, Field, JsonValue, StrictBool, StrictInt, TypeAdapter

from campaign.models import Campaign, Character, Owned, fields
from campaign.terms import Tactic
from combat.geometry import hexsets
from combat.geometry.hexes import MAX_SIDE, Hex, Terrain
from combat.geometry.walls import Segment
from combat.rules.initiative import Action, Stride
from combat.rules.situation import Armour, Measure, Positive
from combat.rules.terms import Frozen, Kind, Movement, Posture

MAX_COMBATANTS = 300
MAX_CONDITIONS = 20
GRIPS = ("wrong_hand", "two_weapons", "one_handed", "shield")
# Conditions that anyone at the table would notice. Any other is the GM's own business.
OBVIOUS = ("held", "surrendered", "fled")


class Condition(Frozen):
    """A named state or a GM's modifier, on a figure or on the whole scene."""

    name: Annotated[str, Field(max_length=fields.NAME_LENGTH)]
    modifier: Annotated[StrictInt, Field(ge=-99, le=99)] = 0
    applies: Literal["rolls", "fire", "melee", "collision", "against"] = "rolls"
    skips: StrictBool = False
    # The modifier is left out of the players' odds and log. Those stored by versions 1 and 2 all are.
    secret: StrictBool = True

    def stored(self) -> dict[str, JsonValue]:
        """A secret one is written as it always was, so that an old entry still gives the same when it is replayed."""
        return self.model_dump(exclude={"secret"} if self.secret else None)


class Habit(Frozen):
    """What a figure did last, for the form to start from."""

    kind: Kind | None = None
    target: StrictInt | None = None
    range_m: Measure | None = None
    secret: StrictBool = False
    # Those whom the GM last ticked, with no map to say.
    bystanders: tuple[StrictInt, ...] | None = None
    # The choices that hold for the rest of his action, as fields of an intent.
    declared: dict[str, JsonValue] = {}
    # The turn of his latest attack, and the target of each that he made in it.
    turn: StrictInt = 0
    attacked: tuple[StrictInt, ...] = ()
    # With no map, he is running only to close the range.
    closing: StrictBool = False
    # The weapon of each attack in the action that he is in the middle of, when he has two.
    used: tuple[StrictInt, ...] = ()


class Zone(Frozen):
    """An area that a figure is keeping under fire."""

    # The action that began it, and where he stood.
    turn: StrictInt
    index: StrictInt
    stood: Hex | None = None

    weapon: StrictInt
    bursts: Positive
    range_m: Measure
    hasty: StrictBool = False
    blind: StrictBool = False
    secret: StrictBool = False

    # With no map it has only a name.
    name: Annotated[str, Field(max_length=fields.NAME_LENGTH)] = ""
    centre: Hex | None = None
    radius_m: Measure = Decimal(0)
    # Each move that has drawn its fire, as (figure, turn, action).
    crossed: tuple[tuple[StrictInt, StrictInt, StrictInt], ...] = ()
    # Those in it who are owed no roll. Anyone else found there is fired at. With None, upkeep lists whoever is there.
    inside: tuple[StrictInt, ...] | None = None

    def stored(self) -> dict[str, JsonValue]:
        return self.model_dump(mode="json", exclude_defaults=True)


_CONDITIONS: TypeAdapter[list[Condition]] = TypeAdapter(Annotated[list[Condition], Field(max_length=MAX_CONDITIONS)])
_PAIR: TypeAdapter[tuple[int, int] | None] = TypeAdapter(tuple[StrictInt, StrictInt] | None)
HexName = Annotated[str, Field(pattern=r"^[0-9]{1,3},[0-9]{1,3}$")]
_DoorId = Annotated[str, Field(pattern=r"^[0-9]{1,9}$")]
_TERRAIN: TypeAdapter[dict[str, Terrain]] = TypeAdapter(dict[HexName, Terrain])
_DOORS: TypeAdapter[dict[str, bool]] = TypeAdapter(dict[_DoorId, StrictBool])


def validate_hexes(text: str) -> None:
    try:
        hexsets.from_text(text)
    except ValueError:
        raise ValidationError("It is not a packed set of hexes.") from None


def _packed(text: str) -> str:
    hexsets.from_text(text)
    return text


def _on_a_map(line: Segment) -> Segment:
    if not all(abs(metres) <= 1_000_000 for metres in line):
        raise ValueError("it is not on any map")
    return line


_Line = Annotated[Segment, AfterValidator(_on_a_map)]


class UnnoticedEdit(Frozen):
    """What one edit of the campaign's map drew or erased, and the ground where the players have yet to see it."""

    # Names the map and the grid that it was made on.
    site: Annotated[str, Field(max_length=100)]
    where: Annotated[str, AfterValidator(_packed)]
    walls: tuple[_Line, ...]
    # Each as its id, whether it starts open, and its ends.
    doors: tuple[tuple[StrictInt, StrictBool, _Line], ...]
    terrain: tuple[tuple[HexName, Terrain], ...]


class Encounter(Owned):
    class Status(models.TextChoices):
        PLANNED = "planned"
        RUNNING = "running"
        ENDED = "ended"

    class Fog(models.TextChoices):
        NONE = "none", "None"
        BRUSH = "brush", "Revealed by brush"
        SIGHT = "sight", "By sight"

    TRACKED = (
        *("name", "gm_notes", "range_m", "status", "turn", "count", "floor", "up", "conditions"),
        *("columns", "rows", "hex_m", "terrain", "columns_put_away", "map_number", "width_m", "height_m", "doors"),
        *("movement_follows_map", "fog", "sight_m", "explored", "revealed", "seen_terrain", "seen_doors"),
        *("fog_declined", "final_map", "final_view"),
    )
    # An effect may change one key of these, as "terrain.3,4".
    BY_KEY = ("terrain", "doors", "seen_terrain", "seen_doors")
    # These hold sets of hexes, as `hexsets.to_text` writes them.
    HEX_SETS = ("explored", "revealed")
    SHAPES = {
        "up": _PAIR,
        "conditions": _CONDITIONS,
        "redo": TypeAdapter(list[StrictInt]),
        "terrain": _TERRAIN,
        "seen_terrain": _TERRAIN,
        "doors": _DOORS,
        "seen_doors": _DOORS,
        "unnoticed": TypeAdapter(list[UnnoticedEdit]),
    }

    name = models.CharField(max_length=fields.NAME_LENGTH)
    gm_notes = fields.notes("GM notes", help_text="Players never see these.")
    range_m = fields.measure("opening range (m)", default=Decimal(20), help_text="Filled in for each first shot.")
    status = models.CharField(max_length=8, choices=Status.choices, default=Status.PLANNED)
    # Fought on copies, out of the players' sight.
    rehearsal = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=0)

    # The fields of `initiative.Turn`.
    turn = models.PositiveIntegerField(default=0)
    count = models.IntegerField(null=True, blank=True)
    floor = models.IntegerField(null=True, blank=True)
    up = models.JSONField(null=True, blank=True)

    conditions = models.JSONField(default=list, blank=True)
    # The numbers of the undone entries that can still be redone, the next one last.
    redo = models.JSONField(default=list, blank=True)
    # Each is a `Request`. They are no part of the fight's history, and `waiting` says which still count.
    requests = models.JSONField(default=list, blank=True)

    # No columns means no map.
    columns = fields.whole(high=MAX_SIDE, default=0)
    rows = fields.whole(high=MAX_SIDE, default=0)
    hex_m = fields.measure("metres per hex", high=1000, default=Decimal(2))
    terrain = models.JSONField(default=dict, blank=True)
    columns_put_away = fields.whole(high=MAX_SIDE, default=0)
    movement_follows_map = models.BooleanField("movement follows the map", default=True)

    # The campaign's map, or 0. The encounter keeps the grid and the picture's size that its hexes refer to,
    # so that its log stays true when the map gets another scale.
    map_number = models.PositiveIntegerField(default=0)
    width_m = fields.measure("width (m)", high=1_000_000, default=Decimal(0))
    height_m = fields.measure("height (m)", high=1_000_000, default=Decimal(0))
    # Whether each thin door that has been moved is open, by its id.
    doors = models.JSONField(default=dict, blank=True)

    fog = models.CharField(max_length=8, choices=Fog.choices, default=Fog.NONE)
    # The GM has turned the fog off on this map, so its walls do not turn it on again.
    fog_declined = models.BooleanField(default=False)
    sight_m = fields.optional_measure("sight range (m)")
    # What the players' figures have seen, and what the GM's brush has shown.
    explored = models.TextField(blank=True, default="", validators=[validate_hexes])
    revealed = models.TextField(blank=True, default="", validators=[validate_hexes])
    # `terrain` and `doors` as the players last saw them.
    seen_terrain = models.JSONField(default=dict, blank=True)
    seen_doors = models.JSONField(default=dict, blank=True)
    # Each is an `UnnoticedEdit`. Like the edits themselves, they are no part of the fight's history.
    unnoticed = models.JSONField(default=list, blank=True)

    # Read only once it has ended: the number of the copy that keeps its map as it was then, or 0, and the hexes
    # that were in sight. Null, unlike an empty set, means that they were not recorded.
    final_map = models.PositiveIntegerField(default=0)
    final_view = models.TextField(null=True, blank=True, validators=[validate_hexes])  # noqa: DJ001

    def __str__(self) -> str:
        return self.name

    @property
    def running(self) -> bool:
        return self.status == self.Status.RUNNING

    @property
    def ended(self) -> bool:
        return self.status == self.Status.ENDED

    @property
    def shown_map(self) -> int:
        """The number of the map that is on the table, or 0."""
        if not self.columns:
            return 0
        return self.final_map if self.ended and self.final_map else self.map_number


class Side(models.TextChoices):
    PARTY = "party"
    ALLIES = "allies"
    ENEMIES = "enemies"
    RIVALS = "rivals"
    NEUTRAL = "neutral"


FRIENDLY_SIDES = frozenset({Side.PARTY, Side.ALLIES})


class Combatant(Owned):
    class Role(models.TextChoices):
        FIGHTER = "fighter"
        # Neither of these takes actions, and an object takes no wounds.
        BYSTANDER = "bystander"
        OBJECT = "object"

    TRACKED = (
        *("label", "side", "hidden", "fogged", "left", "posture", "movement", "speed_m", "weapon", "down", *GRIPS),
        *("cover", "conditions", "actions", "tie", "habit", "hex", "facing", "turned", "stride"),
        *("tactic", "sprung", "last_seen", "second_weapon", "zones", "held_by"),
        *("group", "reserve", "arrives", "morale_checked", "vehicle", "exposed", "damage"),
    )
    SHAPES = {
        "cover": TypeAdapter(Armour | None),
        "conditions": _CONDITIONS,
        "actions": TypeAdapter(list[Action]),
        "tie": _PAIR,
        "habit": TypeAdapter(Habit),
        "hex": _PAIR,
        "stride": TypeAdapter(Stride),
        "zones": TypeAdapter(list[Zone]),
        "last_seen": TypeAdapter(dict[Side, tuple[StrictInt, StrictInt]]),
    }

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="combatants")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    label = models.CharField(max_length=fields.NAME_LENGTH + 10)
    role = models.CharField(max_length=10, choices=Role.choices, default=Role.FIGHTER)
    side = models.CharField(max_length=8, choices=Side.choices, default=Side.ENEMIES)
    hidden = models.BooleanField(default=False)
    # Hidden only because the map was put away while the fog hid this figure.
    fogged = models.BooleanField(default=False)
    # One who left keeps his label; one whose arrival was undone is `removed`, and frees it.
    left = models.BooleanField(default=False)

    posture = models.CharField(max_length=8, choices=Posture.choices(), default=Posture.STANDING.value)
    movement = models.CharField(max_length=16, choices=Movement.choices(), default=Movement.WALKING.value)
    speed_m = fields.measure("speed (m an action)", default=Decimal(0))
    # The number of the CarriedWeapon in hand; 0 is bare hands.
    weapon = models.PositiveIntegerField(default=0)
    # With the two-weapon grip, the one in his other hand; 0 is whichever suits.
    second_weapon = models.PositiveIntegerField(default=0)
    # Actions that getting up still needs.
    down = fields.whole(default=0)
    wrong_hand = models.BooleanField(default=False)
    two_weapons = models.BooleanField(default=False)
    one_handed = models.BooleanField(default=False)
    shield = models.BooleanField(default=False)
    cover = models.JSONField(null=True, blank=True)
    conditions = models.JSONField(default=list, blank=True)

    actions = models.JSONField(default=list, blank=True)
    # Set once the GM has reordered a tie.
    tie = models.JSONField(null=True, blank=True)
    habit = models.JSONField(default=dict, blank=True)

    # [column, row], or null when off the map.
    hex = models.JSONField(null=True, blank=True)
    facing = fields.whole(high=5, default=0)
    # Until he is, he faces his nearest enemy, if movement follows the map.
    turned = models.BooleanField(default=False)
    stride = models.JSONField(default=dict, blank=True)

    # Empty follows his sheet.
    tactic = models.CharField(max_length=8, choices=Tactic.choices(), blank=True, default="")
    # A hidden figure holds fire under Play NPCs until the GM attacks with it, or sets this.
    sprung = models.BooleanField(default=False)
    # By side: the hex where that side last saw him.
    last_seen = models.JSONField(default=dict, blank=True)

    zones = models.JSONField(default=list, blank=True)
    # The number of the figure who has him in a hold, or 0.
    held_by = models.PositiveIntegerField(default=0)

    # Those added together share a number; 0 is no group.
    group = models.PositiveIntegerField(default=0)
    # One in reserve is hidden too.
    reserve = models.BooleanField(default=False)
    arrives = fields.optional_whole("turn of arrival", low=1, high=9999)
    # He has rolled, or the GM has declined it.
    morale_checked = models.BooleanField(default=False)

    # The number of the object in which he rides, or 0. He shares its hex.
    vehicle = models.PositiveIntegerField(default=0)
    exposed = models.BooleanField(default=False)
    # What has come off an object's structure.
    damage = fields.measure(default=Decimal(0))

    def __str__(self) -> str:
        return self.label

    @classmethod
    def fighting(cls, campaign: Campaign) -> models.QuerySet["Combatant"]:
        """Those who are in a running encounter now."""
        running = {"encounter__status": Encounter.Status.RUNNING, "encounter__deleted_at": None}
        return cls.living(campaign).filter(left=False, **running)
