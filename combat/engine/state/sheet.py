"""A character with equipment and wounds, and what follows from them."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, Self

from campaign.locations import HUMAN, Location
from campaign.skills import level_in
from campaign.terms import ATTRIBUTES, Boldness, CharacterKind, Eyesight, Tactic, WoundLevel
from combat.engine.state.belongings import Belonging, Carried, Piece, Worn, Wound
from combat.engine.state.entity import Entity
from combat.rules import situation
from combat.rules.bodies import Body
from combat.rules.situation import BARE_HANDS, MOST, Armour, Profile
from combat.rules.tables import Rulebook, WoundRow
from combat.rules.values import changed, changed_by


@dataclass(slots=True, eq=False)
class Sheet(Entity):
    KIND = "character"
    TRACKED = (
        *("removed", "name", "kind", *ATTRIBUTES, "mass_kg", "height_m", "coolness", "eyesight"),
        *("consciousness", "life", "skills", "gear", "tactic", "hull", "structure", "night_sight"),
        *("body", "walk_m", "run_m"),
        *("starting_condition", "starting_turns", "boldness"),
        *("width_m", "cover_height_m"),
    )

    book: Rulebook = field(repr=False)
    name: str = ""
    kind: CharacterKind = CharacterKind.COPY
    # The primary key of the user who plays it.
    owner_id: int | None = None
    size: int = 10
    strength: int = 10
    dexterity: int = 10
    endurance: int = 10
    determination: int = 10
    intelligence: int = 10
    eloquence: int = 10
    education: int = 10
    mass_kg: Decimal = Decimal(80)
    height_m: Decimal = Decimal("1.8")
    # With None, a creature fills one hex, and an object's width and height as cover follow from its size.
    width_m: Decimal | None = None
    cover_height_m: Decimal | None = None
    # The key of one of the rulebook's bodies.
    body: str = HUMAN
    # With None, the rulebook's.
    walk_m: Decimal | None = None
    run_m: Decimal | None = None
    coolness: int = 4
    eyesight: Eyesight = Eyesight.AVERAGE
    night_sight: bool = False
    # With None, the level follows from mass.
    consciousness: int | None = None
    life: int | None = None
    tactic: Tactic | Literal[""] = ""
    boldness: Boldness = Boldness.STEADY
    # The name of a condition that it has on joining a fight. With no turns, it lasts as long as usual.
    starting_condition: str = ""
    starting_turns: int | None = None
    # An object's armour and structure points. With no structure, it cannot be wrecked.
    hull: Decimal = Decimal(0)
    structure: Decimal | None = None
    skills: dict[str, int] = field(default_factory=dict)
    notes: str = ""
    gm_notes: str = ""
    gear: str = ""
    # The digest of its picture.
    portrait: str = ""
    # Removed ones may be among these, so that an undo can bring them back.
    belongings: list[Belonging] = field(default_factory=list)
    # The primary key, for the store.
    id: int = 0
    number: int = 0
    removed: bool = False

    # The rest follows from the above. A ledger calls `update` whenever any of that changes.
    weapons: list[Carried] = field(default_factory=list)
    worn: list[Worn] = field(default_factory=list)
    wounds: list[Wound] = field(default_factory=list)
    # The rulebook's description of its `body`.
    anatomy: Body = field(init=False, repr=False)
    # The metres in an action at a crawl, a walk and a run.
    paces: dict[str, Decimal] = field(default_factory=dict)
    life_level: int = 0
    consciousness_level: int = 0
    shock: int = 0
    stun: int = 0
    # "dead", "unconscious" or "".
    fallen: str = ""
    killed: bool = False
    # The locations that a wound has disabled.
    wounded: tuple[Location, ...] = ()
    unhurt_initiative: int = 0
    initiative: int = 0
    armour: tuple[Armour, ...] = ()
    has_shield: bool = False
    # By his own eyes, or by something worn.
    sees_at_night: bool = False
    # What has been worked out from it, such as profiles. Copies share it, so keys name any wounds and wear.
    answers: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        self.anatomy = self.book.body(self.body)

    def __str__(self) -> str:
        return self.name

    def update(self) -> Self:
        book = self.book
        self._list_belongings()
        names: list[str] = []
        for weapon in self.weapons:
            name = weapon.item.name
            names.append(name)
            weapon.name = name if names.count(name) == 1 else f"{name} ({names.count(name)})"
            weapon.quality = weapon.mq or weapon.item.mq or book.whole("default_mq")
        self.life_level = self.life or self._from_mass("life_mass")
        self.consciousness_level = self.consciousness or self._from_mass("consciousness_mass")
        items = [worn.item for worn in self.worn]
        body = self.anatomy = book.body(self.body)
        self.paces = self._paces()
        self.armour = tuple([Armour(item.value, body.covered_by(item.covers), item.name, item.rigid) for item in items])
        self.has_shield = any(item.shield for item in items)
        self.sees_at_night = self.night_sight or any(item.night_sight for item in items)
        self.unhurt_initiative = self.coolness - sum(item.initiative_penalty for item in items)
        self.answers = {}
        return self.update_wounds()

    def update_wounds(self) -> Self:
        """The part of `update` that follows from wounds, which change far more often than the rest."""
        self.wounds = [own for own in self.belongings if isinstance(own, Wound) and not own.removed]
        shock, stun, killed, initiative = 0, 0, False, self.unhurt_initiative
        wounded: tuple[Location, ...] = ()
        for wound in self.wounds:
            shock, stun, killed = shock + wound.shock, stun + wound.stun, killed or wound.level == WoundLevel.KILL
            if row := self.book.wound(wound.level):
                initiative += self._penalty(wound, row)
                if row.disables and (location := self.anatomy.current(wound.location)) not in wounded:
                    wounded += (location,)
        self.shock, self.stun, self.killed, self.wounded = shock, stun, killed, wounded
        self.fallen = situation.fallen(shock, stun, self.life_level, self.consciousness_level, killed)
        self.initiative = max(self.book.whole("lowest_initiative"), initiative)
        return self

    def _paces(self) -> dict[str, Decimal]:
        """No pace of the rulebook's is faster than one of its own that should be the faster."""
        crawl, walk, run = (self.book.number(f"{pace}_m") for pace in ("crawl", "walk", "run"))
        if self.run_m is not None:
            run, walk, crawl = self.run_m, min(walk, self.run_m), min(crawl, self.run_m)
        if self.walk_m is not None:
            run, walk, crawl = max(run, self.walk_m), self.walk_m, min(crawl, self.walk_m)
        return {"crawl": crawl, "walk": walk, "run": run}

    def _list_belongings(self) -> None:
        self.weapons, self.worn, self.wounds = [], [], []
        for belonging in self.belongings:
            if belonging.removed:
                continue
            if isinstance(belonging, Wound):
                self.wounds.append(belonging)
            elif belonging.item.removed:
                continue
            elif isinstance(belonging, Carried):
                self.weapons.append(belonging)
            else:
                self.worn.append(belonging)

    def copy(self) -> Self:
        copy = changed(self, belongings=[changed(belonging) for belonging in self.belongings])
        copy._list_belongings()
        return copy

    def varied(self, **changes: Any) -> Self:
        """A copy that differs, such as under another rulebook."""
        return changed(self.copy(), **changes).update()

    @property
    def equipment(self) -> list[Piece]:
        return [*self.weapons, *self.worn]

    def weapon(self, number: int) -> Carried | None:
        for weapon in self.weapons:
            if weapon.number == number:
                return weapon
        return None

    def skill(self, name: str) -> int | None:
        """None is no skill at all, which is worse than level 0."""
        return level_in(self.skills, name)

    def _from_mass(self, divisor: str) -> int:
        return max(1, int(self.mass_kg) // self.book.whole(divisor))

    @property
    def floored(self) -> bool:
        return any(row.knocks_down for wound in self.wounds if (row := self.book.wound(wound.level)))

    def _penalty(self, wound: Wound, row: WoundRow) -> int:
        if wound.treated and row.initiative < 0:
            return min(0, row.initiative + self.book.whole("treated_initiative"))
        return row.initiative

    def profile(self, weapon: Carried | None, facts: dict[str, Any] | None = None) -> Profile:
        """What the sheet gives with `weapon` in hand, and `facts` in place of any of that."""
        if weapon and weapon not in self.weapons:
            # It is a vehicle's, whose changes do not update this sheet.
            return changed_by(self._own_profile(weapon, mounted=True), facts or {})
        held = (weapon.number, weapon.jammed, weapon.dam) if weapon else None
        key = (held, self.name, self.shock, self.stun, self.killed, self.wounded)
        own: Profile | None = self.answers.get(key)
        if own is None:
            own = self.answers[key] = self._own_profile(weapon, mounted=False)
        return changed_by(own, facts) if facts else own

    def _own_profile(self, weapon: Carried | None, mounted: bool) -> Profile:
        return Profile(
            name=self.name,
            strength=self.strength,
            dexterity=self.dexterity,
            balance=self.skill("Balance") or 0,
            marksmanship=self.skill("Marksmanship") or 0,
            skill=self.skill(weapon.item.skill_name if weapon else "Melee"),
            weapon=weapon.facts(mounted) if weapon else BARE_HANDS,
            life=self.life_level,
            consciousness=self.consciousness_level,
            shock=min(self.shock, MOST),
            stun=min(self.stun, MOST),
            killed=self.killed,
            wounded=self.wounded,
            eyesight=self.eyesight,
            size_m=self.height_m,
            body=self.anatomy.key,
            mass_kg=self.mass_kg,
            armour=self.armour,
            full_rigid_armour=any(worn.item.rigid and worn.item.full_suit for worn in self.worn),
        )
