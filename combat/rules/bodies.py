"""A body as the rules use it. `Rulebook.body` builds each one from its rows."""

from collections.abc import Iterable
from decimal import Decimal

from campaign.locations import Location
from campaign.terms import Term, WoundLevel
from combat.rules.terms import Origin, Posture
from combat.rules.values import value

# A body with this many legs is hard to knock over.
FOUR_LEGS = 4


class Use(Term):
    """What a part does, and so what a wound to it hampers."""

    NOTHING = "nothing"
    WEAPON = "weapon"
    OFF_HAND = "off_hand"
    WALKING = "walking"


@value
class Part:
    """One row of a body. A part that the d10 gives in two places has two rows."""

    # The row's key.
    key: str
    location: Location
    faces: range
    potential: WoundLevel
    # The modifier for aiming at it, or None if it cannot be called.
    called: int | None
    origin: Origin
    use: Use
    armour: Decimal
    rigid: bool
    rear_only: bool
    # By posture, for each metre of a figure's size.
    heights: dict[Posture, float]
    corner: bool
    shield: bool

    @property
    def first_name(self) -> Location:
        """What it was called when its row was made."""
        return Location(self.key.rpartition("-")[2])


class Body:
    def __init__(self, key: str, label: str, legs: int, rows: Iterable[Part]) -> None:
        self.key, self.label, self.legs, self.rows = key, label, legs, tuple(rows)
        self.parts: dict[Location, Part] = {}
        for row in self.rows:
            self.parts.setdefault(row.location, row)
        parts = self.parts.values()
        self.locations = tuple(self.parts)
        self.by_face = {face: row for row in self.rows for face in row.faces}
        # A part that was renamed also answers to its first name, so that it keeps its wounds and armour.
        self._renamed = {part.first_name: part.location for part in parts if part.first_name not in self.parts}
        hit = {row.location for row in self.by_face.values()}
        self.callable = {part.location: part for part in parts if part.called is not None and part.location in hit}
        self.heights = {posture: {part.location: part.heights[posture] for part in parts} for posture in Posture}
        # It sees from its head, or with no head from its highest part.
        head = self.parts.get(self.current(Location.HEAD))
        self.eye = (head or max(parts, key=lambda part: part.heights[Posture.STANDING])).heights
        self.behind_a_corner = tuple(part.location for part in parts if part.corner)
        self.behind_a_shield = tuple(part.location for part in parts if part.shield)
        self.used_for = {use: frozenset(part.location for part in parts if part.use == use) for use in Use}
        # A beast holds its weapon in its jaws, and a centaur has an off hand.
        self.has_hands = legs < FOUR_LEGS or bool(self.used_for[Use.OFF_HAND])
        self.has_a_shell = any(part.armour and part.rear_only for part in parts)

    def __str__(self) -> str:
        return self.label

    def current(self, location: Location) -> Location:
        """The present name of a part that may have been renamed."""
        return self._renamed.get(location, location)

    def covered_by(self, covers: tuple[Location, ...]) -> tuple[Location, ...]:
        """What a piece of armour covers, by the parts' present names."""
        return tuple(map(self.current, covers)) if self._renamed else covers

    def is_hampered(self, use: Use, wounded: tuple[Location, ...]) -> bool:
        return not self.used_for[use].isdisjoint(wounded)

    def choices(self) -> list[tuple[Location, str]]:
        return [(location, location.heading) for location in self.locations]

    @property
    def vitals(self) -> list[Location]:
        """The parts that can be called and can kill, the easiest first."""
        deadly = (part for part in self.callable.values() if part.potential == WoundLevel.KILL)
        return [part.location for part in sorted(deadly, key=lambda part: -(part.called or 0))]

    @property
    def trunk(self) -> Location:
        """The lowest part that is no limb, such as a man's lower torso. With that covered, he is half hidden."""
        plain = [part for part in self.parts.values() if part.use == Use.NOTHING] or self.parts.values()
        return min(plain, key=lambda part: part.heights[Posture.STANDING]).location
