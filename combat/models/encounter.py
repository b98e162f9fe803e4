"""The rows of `EncounterState` and `Figure`, whose fields say what each column means."""

from decimal import Decimal
from typing import Annotated

from django.core.exceptions import ValidationError
from django.db import models
from pydantic import Field, StrictBool, StrictInt, TypeAdapter

from campaign.models import Campaign, Character, Owned, fields
from campaign.terms import NAME_LENGTH, Boldness, Tactic
from combat.engine.state.activity import Action, Habit, Stride, Zone
from combat.engine.state.conditions import MAX_CONDITIONS, Condition
from combat.engine.state.drawing import HexName, Line, Paint
from combat.engine.state.encounter import Fog, Status, TimeOfDay, UnnoticedEdit
from combat.engine.state.figure import FigureRole
from combat.engine.state.sides import Side
from combat.engine.state.sources import MAX_SOURCES, Source
from combat.engine.state.watch import MAX_WAYPOINTS, Watch
from combat.geometry import hexsets
from combat.geometry.hexes import MAX_SIDE
from combat.rules.situation import Armour
from combat.rules.terms import Movement, Posture

_CONDITIONS: TypeAdapter[list[Condition]] = TypeAdapter(Annotated[list[Condition], Field(max_length=MAX_CONDITIONS)])
_PAIR: TypeAdapter[tuple[int, int] | None] = TypeAdapter(tuple[StrictInt, StrictInt] | None)
_DoorId = Annotated[str, Field(pattern=r"^[0-9]{1,9}$")]
_LineKey = Annotated[str, Field(pattern=r"^-?[0-9]{1,10}(,-?[0-9]{1,10}){3}$")]
_SourceKey = Annotated[str, Field(pattern=r"^(light|smoke)(,-?[0-9]{1,10}){2}$")]
_TERRAIN: TypeAdapter[dict[str, Paint]] = TypeAdapter(dict[HexName, Paint])
_LINES: TypeAdapter[dict[str, Line]] = TypeAdapter(dict[_LineKey, Line])
_DOORS: TypeAdapter[dict[str, bool]] = TypeAdapter(dict[_DoorId, StrictBool])


def validate_hexes(text: str) -> None:
    try:
        hexsets.from_text(text)
    except ValueError:
        raise ValidationError("It is not a packed set of hexes.") from None


class Encounter(Owned):
    SHAPES = {
        "up": _PAIR,
        "conditions": _CONDITIONS,
        "redo": TypeAdapter(list[StrictInt]),
        "terrain": _TERRAIN,
        "seen_terrain": _TERRAIN,
        "lines": _LINES,
        "seen_lines": _LINES,
        "sources": TypeAdapter(Annotated[dict[_SourceKey, Source], Field(max_length=2 * MAX_SOURCES)]),
        "doors": _DOORS,
        "seen_doors": _DOORS,
        "unnoticed": TypeAdapter(list[UnnoticedEdit]),
    }

    name = models.CharField(max_length=NAME_LENGTH)
    gm_notes = fields.notes("GM notes", help_text="Players never see these.")
    range_m = fields.measure("opening range (m)", default=Decimal(20), help_text="Filled in for each first shot.")
    status = models.CharField(max_length=8, choices=Status.choices(), default=Status.PLANNED.value)
    rehearsal = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=0)

    turn = models.PositiveIntegerField(default=0)
    count = models.IntegerField(null=True, blank=True)
    floor = models.IntegerField(null=True, blank=True)
    up = models.JSONField(null=True, blank=True)
    exploring = models.BooleanField(default=False)
    count_held = models.BooleanField(default=False)
    toss = models.PositiveSmallIntegerField(null=True, blank=True)
    npcs_play = models.BooleanField("NPCs play themselves", default=False)
    npc_pause_s = fields.whole("seconds between NPCs' actions", high=60, default=3)

    conditions = models.JSONField(default=list, blank=True)
    redo = models.JSONField(default=list, blank=True)
    requests = models.JSONField(default=list, blank=True)

    columns = fields.whole(high=MAX_SIDE, default=0)
    rows = fields.whole(high=MAX_SIDE, default=0)
    hex_m = fields.measure("metres per hex", high=1000, default=Decimal(2))
    terrain = models.JSONField(default=dict, blank=True)
    lines = models.JSONField(default=dict, blank=True)
    columns_put_away = fields.whole(high=MAX_SIDE, default=0)
    movement_follows_map = models.BooleanField("movement follows the map", default=True)

    map_number = models.PositiveIntegerField(default=0)
    width_m = fields.measure("width (m)", high=1_000_000, default=Decimal(0))
    height_m = fields.measure("height (m)", high=1_000_000, default=Decimal(0))
    doors = models.JSONField(default=dict, blank=True)

    time_of_day = models.CharField(max_length=8, choices=TimeOfDay.choices(), default=TimeOfDay.DAY.value)
    sources = models.JSONField(default=dict, blank=True)

    fog = models.CharField(max_length=8, choices=Fog.choices(), default=Fog.NONE.value)
    fog_declined = models.BooleanField(default=False)
    sight_m = fields.optional_measure("sight range (m)")
    explored = models.TextField(blank=True, default="", validators=[validate_hexes])
    revealed = models.TextField(blank=True, default="", validators=[validate_hexes])
    seen_terrain = models.JSONField(default=dict, blank=True)
    seen_lines = models.JSONField(default=dict, blank=True)
    seen_doors = models.JSONField(default=dict, blank=True)
    unnoticed = models.JSONField(default=list, blank=True)

    final_map = models.PositiveIntegerField(default=0)
    final_view = models.TextField(null=True, blank=True, validators=[validate_hexes])  # noqa: DJ001

    def __str__(self) -> str:
        return self.name

    @property
    def running(self) -> bool:
        return self.status == Status.RUNNING

    @property
    def ended(self) -> bool:
        return self.status == Status.ENDED


class Combatant(Owned):
    SHAPES = {
        "cover": TypeAdapter(Armour | None),
        "conditions": _CONDITIONS,
        "actions": TypeAdapter(list[Action]),
        "tie": _PAIR,
        "flash": _PAIR,
        "habit": TypeAdapter(Habit),
        "hex": _PAIR,
        "stride": TypeAdapter(Stride),
        "patrol": TypeAdapter(Annotated[list[tuple[StrictInt, StrictInt]], Field(max_length=MAX_WAYPOINTS)]),
        "watch": TypeAdapter(Watch),
        "zones": TypeAdapter(list[Zone]),
        "last_seen": TypeAdapter(dict[Side, tuple[StrictInt, StrictInt]]),
    }

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="combatants")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    label = models.CharField(max_length=NAME_LENGTH + 10)
    role = models.CharField(max_length=10, choices=FigureRole.choices(), default=FigureRole.FIGHTER.value)
    side = models.CharField(max_length=8, choices=Side.choices(), default=Side.ENEMIES.value)
    hidden = models.BooleanField(default=False)
    fogged = models.BooleanField(default=False)
    left = models.BooleanField(default=False)

    posture = models.CharField(max_length=8, choices=Posture.choices(), default=Posture.STANDING.value)
    movement = models.CharField(max_length=16, choices=Movement.choices(), default=Movement.WALKING.value)
    speed_m = fields.measure("speed (m an action)", default=Decimal(0))
    weapon = models.PositiveIntegerField(default=0)
    second_weapon = models.PositiveIntegerField(default=0)
    down = fields.whole(default=0)
    wrong_hand = models.BooleanField(default=False)
    two_weapons = models.BooleanField(default=False)
    one_handed = models.BooleanField(default=False)
    shield = models.BooleanField(default=False)
    cover = models.JSONField(null=True, blank=True)
    conditions = models.JSONField(default=list, blank=True)

    actions = models.JSONField(default=list, blank=True)
    tie = models.JSONField(null=True, blank=True)
    habit = models.JSONField(default=dict, blank=True)

    hex = models.JSONField(null=True, blank=True)
    facing = fields.whole(high=5, default=0)
    turned = models.BooleanField(default=False)
    stride = models.JSONField(default=dict, blank=True)

    tactic = models.CharField(max_length=8, choices=Tactic.choices(), blank=True, default="")
    boldness = models.CharField(max_length=8, choices=Boldness.choices(), blank=True, default="")
    usual_tactic = models.CharField(max_length=8, choices=Tactic.choices(), default=Tactic.ADVANCE.value)
    searched = models.TextField(blank=True, default="", validators=[validate_hexes])
    sprung = models.BooleanField(default=False)
    last_seen = models.JSONField(default=dict, blank=True)

    lit = models.BooleanField(default=False)
    flash = models.JSONField(null=True, blank=True)
    unaware = models.BooleanField(default=False)
    patrol = models.JSONField(default=list, blank=True)
    watch = models.JSONField(default=dict, blank=True)

    zones = models.JSONField(default=list, blank=True)
    held_by = models.PositiveIntegerField(default=0)

    group = models.PositiveIntegerField(default=0)
    reserve = models.BooleanField(default=False)
    arrives = fields.optional_whole("turn of arrival", low=1, high=9999)
    morale_checked = models.BooleanField(default=False)

    vehicle = models.PositiveIntegerField(default=0)
    exposed = models.BooleanField(default=False)
    damage = fields.measure(default=Decimal(0))

    def __str__(self) -> str:
        return self.label

    @classmethod
    def fighting(cls, campaign: Campaign | int) -> models.QuerySet["Combatant"]:
        """The combatants who are in a running encounter now."""
        running = {"encounter__status": Status.RUNNING, "encounter__deleted_at": None}
        return cls.living(campaign).filter(left=False, **running)
