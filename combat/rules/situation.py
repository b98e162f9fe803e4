"""The frozen facts of one resolution."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictBool, TypeAdapter, model_validator

from campaign.locations import HUMAN, Location
from campaign.terms import Eyesight, WeaponType
from combat.geometry.hexes import Face, Heading, Hex
from combat.rules.bodies import Use
from combat.rules.procedures import Traits, traits_of
from combat.rules.tables import Rulebook
from combat.rules.terms import Hindrance, Kind, Movement, Option, Posture, Ring
from combat.rules.values import changed, value

MOST = 1_000_000
Count = Annotated[int, Field(strict=True, ge=0, le=MOST)]
Positive = Annotated[int, Field(strict=True, ge=1, le=MOST)]
Measure = Annotated[Decimal, Field(ge=0, le=1_000_000_000, decimal_places=20)]


@value
class Armour:
    value: Measure
    covers: tuple[Location, ...]
    name: str = "armour"
    rigid: StrictBool = False


@value
class Weapon:
    type: WeaponType
    name: str = ""
    dpv: Measure | None = None
    range_m: Measure | None = None
    afv: Measure | None = None
    area_range_m: Measure | None = None
    blast_m: Measure | None = None
    thrown: StrictBool = False
    mq: Count | None = None
    dam: Count = 0
    mounted: StrictBool = False
    guided: StrictBool = False
    remote_sight: StrictBool = False
    long: StrictBool = False
    two_handed: StrictBool = False
    blunt: StrictBool = False
    jammed: StrictBool = False
    # Teeth or claws, which never jam or break.
    natural: StrictBool = False
    # The name of what it gives to those whom it hits, and for how long if not as long as usual.
    condition: str = ""
    turns: Positive | None = None
    only_on_a_wound: StrictBool = False

    @property
    def expendable(self) -> bool:
        """Each throw is of another one, as with grenades. A spear that is thrown is still the same spear."""
        return self.thrown and (self.type.fires or bool(self.blast_m))

    @property
    def touches_nobody(self) -> bool:
        """Of a blast such as smoke, which has no rolls for those within it."""
        return self.dpv == 0 and not self.condition

    def quality(self, book: Rulebook) -> int:
        return book.whole("default_mq") if self.mq is None else self.mq

    def broken(self, book: Rulebook) -> bool:
        return self.quality(book) - self.dam <= 0

    def usable(self, book: Rulebook) -> bool:
        return self.natural or not (self.jammed or self.broken(book))


BARE_HANDS = Weapon(name="bare hands", type=WeaponType.UNARMED, blunt=True)


@value
class Extra:
    """A labelled modifier of the GM's own."""

    label: str
    value: Annotated[int, Field(strict=True, ge=-999, le=999)]
    # The players know of it.
    public: StrictBool = False


def fallen(shock: int, stun: int, life: int, consciousness: int, killed: bool) -> str:
    """Gives "dead", "unconscious" or "". A killing wound kills whatever becomes of the Life level afterwards."""
    if killed or shock >= life:
        return "dead"
    return "unconscious" if shock + stun >= consciousness else ""


@value
class Profile:
    """A figure's numbers at the moment of a roll."""

    name: str
    key: Count = 0
    strength: Count = 10
    dexterity: Count = 10
    balance: Count = 0
    skill: Count | None = 0
    marksmanship: Count = 0
    coolness: Count = 0
    life: Positive = 8
    consciousness: Positive | None = None
    eyesight: Eyesight = Eyesight.AVERAGE
    posture: Posture = Posture.STANDING
    movement: Movement = Movement.WALKING
    speed_m: Measure = Decimal(0)
    size_m: Measure = Decimal("1.8")
    # The key of one of the rulebook's bodies.
    body: str = HUMAN
    mass_kg: Measure = Decimal(80)
    shock: Count = 0
    stun: Count = 0
    killed: StrictBool = False
    wounded: tuple[Location, ...] = ()
    armour: tuple[Armour, ...] = ()
    # What the figure is behind, for this attack.
    cover: tuple[Armour, ...] = ()
    # The light on it, to the eyes of whoever fires.
    light: Literal["bright", "dim"] = "bright"
    weapon: Weapon = BARE_HANDS
    wrong_hand: StrictBool = False
    two_weapons: StrictBool = False
    one_handed: StrictBool = False
    shield: StrictBool = False
    # What the figure did with its latest action. Each modifies its blocks.
    guarding: StrictBool = False
    charged: StrictBool = False
    higher: StrictBool = False
    grounded: StrictBool = False
    full_rigid_armour: StrictBool = False
    crossing: StrictBool = False
    # Where the figure is in a blast that lands on target.
    ring: Ring | None = None
    # An object has no hit locations and takes no wounds.
    inanimate: StrictBool = False
    # Its armour, and the structure that it has left. With None, damage is not counted.
    hull: Measure = Decimal(0)
    structure: Measure | None = None

    speed: Count = 0
    tackling: StrictBool = False
    heading: Heading = Heading.FORWARD
    # The face that a collision or an attack comes at.
    struck_on: Face = Face.FRONT
    unaware: StrictBool = False
    # How far a knock-back would make it fall.
    drop_m: Measure = Decimal(0)
    # A knock-back would put it out of the fight. It is only told.
    at_the_edge: StrictBool = False

    # The GM's say: modifiers on this figure's roll, on attacks against it, rows picked from the
    # GM's own table rows, and keys of modifiers set aside.
    extras: tuple[Extra, ...] = ()
    against: tuple[Extra, ...] = ()
    picked: tuple[str, ...] = ()
    waived: tuple[str, ...] = ()

    @property
    def out(self) -> bool:
        """Unconscious or dead. With no Consciousness level known, only Life can tell."""
        return bool(fallen(self.shock, self.stun, self.life, self.consciousness or self.life, self.killed))

    def weapon_arm_wounded(self, book: Rulebook) -> bool:
        return book.body(self.body).is_hampered(Use.OFF_HAND if self.wrong_hand else Use.WEAPON, self.wounded)


@value
class Landing:
    """One place where a blast may come down, and whom it reaches there."""

    # All three are 0 on target. A miss has its points and, on a map, a d6. A stray has its bystander, from 1.
    missed_by: Count = 0
    direction: Count = 0
    bystander: Count = 0

    place: Hex | None = None
    # A wall or the map's edge kept it from going as far as it would have.
    stopped: StrictBool = False
    # Places in `Situation.exposed`.
    inner: tuple[Count, ...] = ()
    outer: tuple[Count, ...] = ()
    # What the ground covers of each of them, seen from here.
    cover: tuple[tuple[Count, tuple[Armour, ...]], ...] = ()
    # Those whose shells are toward it.
    backs: tuple[Count, ...] = ()

    @property
    def rings(self) -> list[tuple[int, Ring]]:
        """In the order of their rolls."""
        return sorted([*((place, Ring.INNER) for place in self.inner), *((place, Ring.OUTER) for place in self.outer)])


@value
class Situation:
    kind: Kind
    attacker: Profile
    target: Profile | None = None
    targets: tuple[Profile, ...] = ()
    bystanders: tuple[Profile, ...] = ()
    range_m: Measure | None = None
    bursts: Positive = 1
    called: Location | None = None
    block: StrictBool = True
    options: tuple[Option, ...] = ()
    # What a task is, the wound that is given first aid, or an area that may be empty.
    label: str = ""
    # Area fire at a hex where nobody is to be seen. A fumble would show that someone is there after all.
    seems_empty: StrictBool = False
    # How far the attacker ran up to a collision, on a map. Only the log uses it.
    charge_m: Measure | None = None
    # A plain task only.
    difficulty: str = "routine"
    # A notice roll only. The target's skill is his Stealth.
    hindrances: tuple[Hindrance, ...] = ()
    # A blast on a map: those whom only a miss or a stray can reach, and every place where it may land.
    nearby: tuple[Profile, ...] = ()
    landings: tuple[Landing, ...] = ()
    # Its targets' keys, from the nearest to the spot aimed at. It is only told.
    nearest: tuple[Count, ...] = ()

    @model_validator(mode="after")
    def complete(self) -> Self:
        """Checks one that comes from outside the engine."""
        if self.target is None and (self.traits.one_target or self.kind.task.has_target) and not self.is_at_a_hex:
            raise ValueError(f"{self.kind.label} needs a target")
        if self.kind == Kind.AREA_FIRE and not (self.targets or self.label):
            raise ValueError("area fire needs targets")
        if self.kind == Kind.CROSSING and not self.targets:
            raise ValueError("crossing needs targets")
        if self.traits.scatters and not all(target.ring for target in self.targets):
            raise ValueError("each of a blast's targets needs a ring")
        if any(place >= len(self.exposed) for landing in self.landings for place in (*landing.inner, *landing.outer)):
            raise ValueError("a landing reaches someone who is not there")
        if self.traits.ranged and self.range_m is None:
            raise ValueError(f"{self.kind.label} needs range_m")
        return self

    @property
    def traits(self) -> Traits:
        return traits_of(self.kind)

    @property
    def is_at_a_hex(self) -> bool:
        """A blind shot, whose target is whoever is nearest to that hex. There may be nobody."""
        return self.kind == Kind.BLIND_FIRE and Option.BLIND in self.options

    @property
    def opponent(self) -> Profile:
        assert self.target is not None
        return self.target

    @property
    def distance(self) -> Decimal:
        assert self.range_m is not None
        return self.range_m

    @property
    def figures(self) -> tuple[Profile, ...]:
        return (self.attacker, *self.aimed_at, *self.bystanders, *self.nearby)

    @property
    def exposed(self) -> tuple[Profile, ...]:
        """Everyone whom a blast may reach, which can include the thrower."""
        return (*self.targets, *self.bystanders, *self.nearby)

    def caught_by(self, landing: Landing, place: int) -> Profile:
        """One of the `exposed`, with the cover that it has from there."""
        figure, behind = self.exposed[place], dict(landing.cover).get(place)
        if place in landing.backs:
            figure = changed(figure, struck_on=Face.REAR)
        return changed(figure, cover=figure.cover + behind) if behind else figure

    @property
    def aimed_at(self) -> tuple[Profile, ...]:
        return (self.target, *self.targets) if self.target else self.targets


_SITUATION = TypeAdapter(Situation)


def validated(facts: Mapping[str, Any]) -> Situation:
    """From plain values, with a dictionary for each profile. Raises pydantic's ValidationError."""
    return _SITUATION.validate_python(facts)
