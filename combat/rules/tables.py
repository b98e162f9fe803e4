"""The lookup tables, as one immutable value. Procedures take every number from here."""

from collections import defaultdict
from decimal import Decimal
from functools import cached_property
from operator import attrgetter
from typing import Any, Literal

from campaign.locations import HUMAN, Location
from campaign.names import identity
from campaign.terms import RefusedError, WoundLevel, quoted
from combat.rules.bodies import Body, Part, Use
from combat.rules.terms import Frozen, FumbleEffect, Origin, Pace, Posture

ModifierTable = Literal["collision_modifiers", "fire_modifiers", "melee_modifiers"]

# Rows that a GM added have keys with this prefix, so that they never collide with a later stock row.
OWN = "own_"

RULING_CHOICES = {
    "between_columns": ("down", "up", "interpolate"),
    "fumble_rule": ("table", "simple"),
    "attribute_divisor": ("1", "4"),
    "unjam_modifiers": ("helpful", "literal"),
}


class Row(Frozen):
    key: str
    origin: Origin = Origin.HOUSE


class CollisionColumn(Row):
    rating: int
    knock_down: int
    knock_back: int


class ModifierRow(Row):
    label: str
    value: int
    enabled: bool = True


class Band(Row):
    """A size or speed band. It includes its upper end; the last one has none."""

    up_to: Decimal | None
    value: int


class RangeBand(Row):
    label: str
    multiple: Decimal
    difficulty: str
    damage_factor: Decimal
    shift: int | None


class Difficulty(Row):
    label: str
    target: int


class BodyRow(Row):
    label: str
    legs: int = 2


class PartRow(Row):
    """Its key is its body's, a hyphen, and its first name."""

    body: str
    label: str
    # With no faces it is never hit.
    first_face: int | None
    last_face: int | None
    potential: WoundLevel
    called: int | None = None
    use: Use = Use.NOTHING
    # Natural armour.
    armour: Decimal = Decimal(0)
    rigid: bool = False
    rear_only: bool = False
    # Metres above the floor, for a figure of ordinary size.
    standing: Decimal
    kneeling: Decimal
    lying: Decimal
    # Whether a corner covers it, and whether a shield does.
    corner: bool = False
    shield: bool = False

    def as_part(self, size_m: Decimal) -> Part:
        first, last = self.first_face, self.last_face
        return Part(
            location=Location.named(self.label),
            faces=range(first, last + 1) if first and last else range(0),
            heights={posture: float(getattr(self, posture) / size_m) for posture in Posture},
            **self.model_dump(exclude={"body", "label", "first_face", "last_face", *Posture}),
        )


class WoundRow(Row):
    """Keyed by wound level. A kill has no row: what it costs follows from the victim's Life level."""

    points: int
    initiative: int
    knocks_down: bool
    disables: bool


class FumbleRow(Row):
    lowest: int | None
    highest: int | None
    effect: FumbleEffect


class ConditionRow(Row):
    label: str
    # Its modifiers, by what they apply to.
    rolls: int = 0
    fire: int = 0
    melee: int = 0
    against: int = 0
    collision: int = 0
    skips: bool = False
    initiative: int = 0
    pace: Pace = Pace.RUN
    # Points of shock at the start of each turn.
    damage: int = 0
    # By the players.
    seen: bool = True
    turns: int | None = None
    # The key of the condition that follows when its time is up.
    then: str = ""

    @property
    def name(self) -> str:
        """As it reads within a sentence."""
        return self.label.lower() if self.label == self.label.capitalize() else self.label


class Number(Row):
    value: Decimal


class Ruling(Row):
    choice: str


class Rulebook(Frozen):
    collision_columns: tuple[CollisionColumn, ...]
    collision_modifiers: tuple[ModifierRow, ...]
    fire_modifiers: tuple[ModifierRow, ...]
    melee_modifiers: tuple[ModifierRow, ...]
    size_bands: tuple[Band, ...]
    speed_bands: tuple[Band, ...]
    range_bands: tuple[RangeBand, ...]
    difficulties: tuple[Difficulty, ...]
    bodies: tuple[BodyRow, ...]
    parts: tuple[PartRow, ...]
    wounds: tuple[WoundRow, ...]
    fumbles: tuple[FumbleRow, ...]
    conditions: tuple[ConditionRow, ...]
    numbers: tuple[Number, ...]
    rulings: tuple[Ruling, ...]

    @cached_property
    def _rows(self) -> dict[str, dict[str, Any]]:
        """By table and key."""
        return {table: {row.key: row for row in getattr(self, table)} for table in Rulebook.model_fields}

    @cached_property
    def _numbers(self) -> dict[str, Number]:
        return self._rows["numbers"]

    @cached_property
    def _wholes(self) -> dict[str, int]:
        return {key: int(row.value) for key, row in self._numbers.items()}

    @cached_property
    def nearest_bands_first(self) -> list[RangeBand]:
        return sorted(self.range_bands, key=attrgetter("multiple"))

    @cached_property
    def sizes(self) -> list[Band]:
        return _narrowest_first(self.size_bands)

    @cached_property
    def speeds(self) -> list[Band]:
        return _narrowest_first(self.speed_bands)

    @cached_property
    def every_body(self) -> dict[str, Body]:
        """By key."""
        parts: dict[str, list[Part]] = defaultdict(list)
        for part in self.parts:
            parts[part.body].append(part.as_part(self.number("part_heights_m")))
        return {row.key: Body(row.key, row.label, row.legs, parts[row.key]) for row in self.bodies}

    def body(self, key: str) -> Body:
        """A sheet whose body has left the rulebook is human until it returns."""
        return self.every_body.get(key) or self.every_body[HUMAN]

    def require_body(self, name: str) -> Body:
        """By its key or its name."""
        bodies = self.every_body.values()
        named = {identity(body.label.replace("-", " ")): body for body in bodies}
        body = self.every_body.get(name) or named.get(identity(name.replace("_", " ").replace("-", " ")))
        body = body or self.every_body.get(Location.named(name))
        if body is None:
            known = ", ".join(other.label.lower() for other in bodies)
            raise RefusedError(f"{quoted(name)} is not one of the rules' bodies: {known}", "body")
        return body

    def locations(self) -> list[Location]:
        """Of every body."""
        return list(dict.fromkeys(part for body in self.every_body.values() for part in body.locations))

    def number(self, key: str) -> Decimal:
        return self._numbers[key].value

    def whole(self, key: str) -> int:
        return self._wholes[key]

    def origin(self, stated: Origin, *numbers: str) -> Origin:
        """A rule is a house rule once any number that it uses is one."""
        return Origin.HOUSE if any(self._numbers[key].origin == Origin.HOUSE for key in numbers) else stated

    def ruling(self, key: str) -> str:
        row: Ruling = self._rows["rulings"][key]
        return row.choice

    def modifier(self, table: ModifierTable, key: str) -> ModifierRow:
        row: ModifierRow = self._rows[table][key]
        return row

    def own_modifiers(self, table: ModifierTable) -> list[ModifierRow]:
        return [row for row in getattr(self, table) if row.key.startswith(OWN) and row.enabled]

    def difficulty(self, key: str) -> Difficulty:
        row: Difficulty | None = self._rows["difficulties"].get(key)
        if row is None:
            raise RefusedError(f"there is no difficulty called “{key}”", "difficulty")
        return row

    def range_band(self, key: str) -> RangeBand:
        row: RangeBand = self._rows["range_bands"][key]
        return row

    @cached_property
    def _conditions(self) -> dict[str, ConditionRow]:
        first_names = {row.key.removeprefix(OWN).replace("_", " "): row for row in self.conditions}
        return first_names | {identity(row.label): row for row in self.conditions}

    def condition(self, key: str) -> ConditionRow | None:
        return self._rows["conditions"].get(key)

    def condition_called(self, name: str) -> ConditionRow | None:
        """A row that was renamed also answers to its first name, so that the weapons which give it still do."""
        return self._conditions.get(identity(name)) if name else None

    def require_condition(self, name: str) -> ConditionRow:
        row = self.condition_called(name)
        if row is None:
            known = ", ".join(other.name for other in self.conditions)
            raise RefusedError(f"{quoted(name)} is not one of the rules' conditions: {known}")
        return row

    def wound(self, level: str) -> WoundRow | None:
        return self._rows["wounds"].get(level)

    def replaced(self, **tables: tuple[Row, ...]) -> "Rulebook":
        # Not model_copy, which would carry the cached rows over.
        return Rulebook(**{name: tables.get(name, getattr(self, name)) for name in Rulebook.model_fields})

    @property
    def secret_conditions(self) -> set[str]:
        """The keys of those that players do not see."""
        return {row.key for row in self.conditions if not row.seen}

    def without_conditions(self, keys: set[str]) -> "Rulebook":
        """For showing, with no trace of them."""
        kept = (row for row in self.conditions if row.key not in keys)
        rows = (row.model_copy(update={"then": ""}) if row.then in keys else row for row in kept)
        return self.replaced(conditions=tuple(rows))

    def with_rulings(self, choices: dict[str, str]) -> "Rulebook":
        if not choices:
            return self
        rows = (row.model_copy(update={"choice": choices.get(row.key, row.choice)}) for row in self.rulings)
        return self.replaced(rulings=tuple(rows))


def _narrowest_first(bands: tuple[Band, ...]) -> list[Band]:
    return sorted(bands, key=lambda band: (band.up_to is None, band.up_to))


def band_for(bands: list[Band], amount: Decimal) -> Band:
    """`bands` are the narrowest first."""
    for band in bands:
        if band.up_to is not None and amount <= band.up_to:
            return band
    return bands[-1]
