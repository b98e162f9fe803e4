"""What is on a sheet besides its scores: weapons, armour and wounds."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from campaign.locations import Location
from campaign.terms import Residue, Treatment, WeaponType, WoundLevel, usual_skill
from combat.engine.state.entity import Entity
from combat.geometry.hexes import Hex
from combat.rules import situation
from combat.rules.values import value

# The armoury has no type for bows, so they are known by their skill or their name.
_BOW = re.compile(r"\b(cross|long|short)?bows?\b|\barchery\b", re.IGNORECASE)


@value
class WeaponItem:
    """A weapon as the armoury describes it."""

    name: str
    type: WeaponType
    dpv: Decimal
    skill: str = ""
    range_m: Decimal | None = None
    rate_of_fire: int = 1
    magazine: int | None = None
    afv: Decimal | None = None
    area_range_m: Decimal | None = None
    rounds_per_burst: int = 10
    blast_m: Decimal | None = None
    mq: int | None = None
    # The name of what it gives to those whom it hits.
    condition: str = ""
    leaves: Residue | Literal[""] = ""
    turns: int | None = None
    light_m: Decimal | None = None
    mounted: bool = False
    guided: bool = False
    thrown: bool = False
    remote_sight: bool = False
    long: bool = False
    two_handed: bool = False
    blunt: bool = False
    natural: bool = False
    quiet: bool = False
    only_on_a_wound: bool = False
    # The primary key, for the store.
    id: int = 0
    number: int = 0
    removed: bool = False

    fires: bool = field(init=False)
    # A spear may be thrown as well as struck with.
    ranged: bool = field(init=False)
    # The rounds that it holds, or None when they are not counted.
    capacity: int | None = field(init=False)
    # It wounds nobody, as smoke or a flare. A melee weapon has Strength behind it, whatever its DPV.
    harmless: bool = field(init=False)

    def __post_init__(self) -> None:
        ranged = self.type.fires or self.thrown
        object.__setattr__(self, "fires", self.type.fires)
        object.__setattr__(self, "ranged", ranged)
        object.__setattr__(self, "capacity", self.magazine if ranged else None)
        object.__setattr__(self, "harmless", self.type.fires and not self.dpv)

    def __str__(self) -> str:
        return self.name

    @property
    def skill_name(self) -> str:
        return self.skill or usual_skill(self.type, self.thrown)

    @property
    def is_a_gun(self) -> bool:
        return self.fires and not (self.thrown or _BOW.search(f"{self.skill_name} {self.name}"))


@value
class ArmourItem:
    """A piece of armour as the armoury describes it."""

    name: str
    value: Decimal
    covers: tuple[Location, ...] = ()
    rigid: bool = False
    full_suit: bool = False
    shield: bool = False
    night_sight: bool = False
    initiative_penalty: int = 0
    # The primary key, for the store.
    id: int = 0
    number: int = 0
    removed: bool = False

    def __str__(self) -> str:
        return self.name


# These say who has a piece of equipment, or where it lies.
WHEREABOUTS = ("holder", "dropped_in", "dropped_at")


@dataclass(slots=True, eq=False)
class Carried(Entity):
    """One weapon in its present state. It stays the same entity when it changes hands, so it is never doubled."""

    KIND = "carriedweapon"
    TRACKED = ("removed", "rounds", "spare", "full_spare", "mq", "dam", "jammed", *WHEREABOUTS)

    item: WeaponItem
    rounds: int = 0
    spare: int | None = None
    # The spare rounds that restocking gives.
    full_spare: int | None = None
    # The rounds that came out when the armoury made the magazine smaller, and go back in if it grows again.
    unloaded: int = 0
    # It was empty when the armoury took its magazine away, so it is not filled if it gets one again.
    was_empty: bool = False
    mq: int | None = None
    dam: int = 0
    jammed: bool = False

    # The number of the sheet that it is on.
    holder: int = 0
    # The number of the encounter where it lies on the ground, or 0. While it does, it is `removed` from its sheet.
    dropped_in: int = 0
    dropped_at: Hex | None = None
    number: int = 0
    removed: bool = False

    # Its sheet keeps these up to date. The name tells it from others of the same item.
    name: str = ""
    quality: int = 0

    def __str__(self) -> str:
        return self.item.name

    @property
    def is_natural(self) -> bool:
        return self.item.natural

    @property
    def loaded(self) -> int | None:
        """The rounds that it can fire. None when they are not counted."""
        capacity = self.item.capacity
        return min(self.rounds, capacity) if capacity else None

    @property
    def short(self) -> bool:
        """Whether reloading would add rounds."""
        return self.to_load > 0

    @property
    def spare_rounds(self) -> int | None:
        """None when they are not counted. Nobody has an endless supply of things to throw."""
        return 0 if self.spare is None and self.item.thrown else self.spare

    @property
    def stocked(self) -> int | None:
        """The spare rounds before any were spent."""
        return self.spare if self.full_spare is None else self.full_spare

    @property
    def to_load(self) -> int:
        room = (self.item.capacity or 0) - (self.loaded or 0)
        return room if self.spare_rounds is None else min(room, self.spare_rounds)

    @property
    def ammunition(self) -> str:
        return "" if self.loaded is None else f"{self.loaded}/{self.item.magazine}"

    @property
    def trouble(self) -> str:
        if (self.jammed or self.dam >= self.quality) and not self.item.natural:
            return "broken" if self.dam >= self.quality else "jammed"
        return "empty" if self.item.capacity and not self.rounds else ""

    @property
    def most_bursts(self) -> int:
        loaded, item = self.loaded, self.item
        return item.rate_of_fire if loaded is None else min(item.rate_of_fire, loaded // item.rounds_per_burst)

    def facts(self, mounted: bool = False) -> situation.Weapon:
        """A vehicle's weapon is `mounted` in the hands of a rider."""
        item = self.item
        return situation.Weapon(
            name=item.name,
            type=item.type,
            dpv=item.dpv,
            range_m=item.range_m,
            afv=item.afv,
            area_range_m=item.area_range_m,
            blast_m=item.blast_m,
            thrown=item.thrown,
            mq=self.quality,
            dam=0 if item.natural else self.dam,
            mounted=mounted or item.mounted,
            guided=item.guided,
            remote_sight=item.remote_sight,
            long=item.long,
            two_handed=item.two_handed,
            blunt=item.blunt,
            jammed=self.jammed and not item.natural,
            natural=item.natural,
            condition=item.condition,
            turns=item.turns,
            only_on_a_wound=item.only_on_a_wound,
        )


@dataclass(slots=True, eq=False)
class Worn(Entity):
    """One piece of armour. Its other fields are as for `Carried`."""

    KIND = "wornarmour"
    TRACKED = ("removed", *WHEREABOUTS)
    is_natural = False

    item: ArmourItem
    holder: int = 0
    dropped_in: int = 0
    dropped_at: Hex | None = None
    number: int = 0
    removed: bool = False

    def __str__(self) -> str:
        return self.item.name


@dataclass(slots=True, eq=False)
class Wound(Entity):
    KIND = "wound"
    TRACKED = ("removed", "location", "level", "shock", "stun", "first_aid", "rested")

    location: Location
    level: WoundLevel
    shock: int = 0
    stun: int = 0
    # Empty until it has been tried, which it may be once.
    first_aid: Treatment | Literal[""] = ""
    # The days of rest that count toward healing its next point.
    rested: Decimal = Decimal(0)
    # The condition that did this harm. Such a wound has no level, and its location means nothing.
    cause: str = ""
    holder: int = 0
    number: int = 0
    removed: bool = False

    def __str__(self) -> str:
        return f"harm from {self.cause}" if self.cause else f"{self.level.noun} to the {self.location.label}"

    @property
    def treated(self) -> bool:
        return self.first_aid == Treatment.TREATED


Item = WeaponItem | ArmourItem
Piece = Carried | Worn
Belonging = Carried | Worn | Wound


def issued(item: Item) -> Piece:
    """New, and for a weapon fully loaded."""
    return Carried(item, rounds=item.magazine or 0) if isinstance(item, WeaponItem) else Worn(item)
