"""A character with his equipment and wounds, and what follows from them."""

from collections import Counter
from dataclasses import dataclass, field

from campaign.models import CarriedWeapon, Character, Owned, Piece, Weapon, WornArmour, Wound
from campaign.terms import Location, WeaponType, WoundLevel
from combat.engine.state.derived import Deriving, derived
from combat.rules import situation
from combat.rules.tables import Rulebook, WoundRow

_SAME_NAME = (
    "dpv",
    "range_m",
    "afv",
    "area_range_m",
    "blast_m",
    "thrown",
    "guided",
    "remote_sight",
    "long",
    "two_handed",
    "blunt",
)


@dataclass(frozen=True)
class Carried:
    """A carried weapon in its present state."""

    row: CarriedWeapon
    book: Rulebook
    # It is a vehicle's, in the hands of a rider.
    mounted: bool = False
    # Its place among the weapons of the same name on its sheet.
    ordinal: int = 1

    @property
    def number(self) -> int:
        return self.row.number

    @property
    def item(self) -> Weapon:
        """What the armoury says of it."""
        return self.row.weapon

    @property
    def name(self) -> str:
        return self.item.name if self.ordinal == 1 else f"{self.item.name} ({self.ordinal})"

    @property
    def mq(self) -> int:
        return self.row.mq or self.item.mq or self.book.whole("default_mq")

    @property
    def rounds(self) -> int | None:
        """None when rounds are not counted."""
        magazine = self.item.magazine
        return min(self.row.rounds, magazine) if magazine and self.item.ranged else None

    @property
    def short(self) -> bool:
        """Whether reloading would add rounds."""
        return self.to_load > 0

    @property
    def spare(self) -> int | None:
        """None when they are not counted. Nobody has an endless supply of things to throw."""
        return 0 if self.row.spare is None and self.item.thrown else self.row.spare

    @property
    def to_load(self) -> int:
        room = 0 if self.rounds is None else (self.item.magazine or 0) - self.rounds
        return room if self.spare is None else min(room, self.spare)

    @property
    def ammunition(self) -> str:
        return "" if self.rounds is None else f"{self.rounds}/{self.item.magazine}"

    @property
    def trouble(self) -> str:
        if self.row.dam >= self.mq:
            return "broken"
        if self.row.jammed:
            return "jammed"
        return "empty" if self.rounds == 0 else ""

    @property
    def most_bursts(self) -> int:
        weapon = self.item
        if self.rounds is None:
            return weapon.rate_of_fire
        return min(weapon.rate_of_fire, self.rounds // weapon.rounds_per_burst)

    def facts(self) -> situation.Weapon:
        row = self.row
        same = {name: getattr(row.weapon, name) for name in _SAME_NAME}
        same["mounted"] = self.mounted or row.weapon.mounted
        return situation.Weapon(
            name=self.item.name, type=WeaponType(row.weapon.type), mq=self.mq, dam=row.dam, jammed=row.jammed, **same
        )


@dataclass
class Sheet(Deriving):
    character: Character
    book: Rulebook
    # Removed rows may be among these, so that an undo can bring them back.
    belongings: list[Owned] = field(default_factory=list)

    @derived
    def weapons(self) -> list[Carried]:
        weapons, namesakes = [], Counter[str]()
        for row in self.belongings:
            if isinstance(row, CarriedWeapon) and not (row.removed or row.weapon.removed):
                namesakes[row.weapon.name] += 1
                weapons.append(Carried(row, self.book, ordinal=namesakes[row.weapon.name]))
        return weapons

    @property
    def worn(self) -> list[WornArmour]:
        worn = (row for row in self.belongings if isinstance(row, WornArmour))
        return [row for row in worn if not (row.removed or row.armour.removed)]

    @derived
    def wounds(self) -> list[Wound]:
        return [row for row in self.belongings if isinstance(row, Wound) and not row.removed]

    @property
    def equipment(self) -> list[Piece]:
        return [*(weapon.row for weapon in self.weapons), *self.worn]

    def let_go(self, row: Owned) -> None:
        self.belongings = [other for other in self.belongings if other.key != row.key]

    def take_in(self, row: Owned) -> None:
        """In the place that it will have when the sheet is next read."""
        kinds = (CarriedWeapon, WornArmour, Wound)
        self.belongings = sorted([*self.belongings, row], key=lambda row: (kinds.index(type(row)), row.number))

    def weapon(self, number: int) -> Carried | None:
        for weapon in self.weapons:
            if weapon.row.number == number:
                return weapon
        return None

    def _level(self, stated: int | None, divisor: str) -> int:
        return stated or max(1, int(self.character.mass_kg) // self.book.whole(divisor))

    @derived
    def life(self) -> int:
        return self._level(self.character.life, "life_mass")

    @derived
    def consciousness(self) -> int:
        return self._level(self.character.consciousness, "consciousness_mass")

    @property
    def shock(self) -> int:
        return sum(wound.shock for wound in self.wounds)

    @property
    def stun(self) -> int:
        return sum(wound.stun for wound in self.wounds)

    @property
    def killed(self) -> bool:
        return any(wound.level == WoundLevel.KILL for wound in self.wounds)

    @derived
    def fallen(self) -> str:
        """ "dead", "unconscious" or ""."""
        if not self.wounds:
            return ""
        return situation.fallen(self.shock, self.stun, self.life, self.consciousness, self.killed)

    def _wound_rows(self) -> list[tuple[Wound, WoundRow]]:
        return [(wound, row) for wound in self.wounds if (row := self.book.wound(WoundLevel(wound.level)))]

    @property
    def wounded(self) -> tuple[Location, ...]:
        return tuple(dict.fromkeys(Location(wound.location) for wound, row in self._wound_rows() if row.disables))

    @property
    def floored(self) -> bool:
        return any(row.knocks_down for _, row in self._wound_rows())

    def _penalty(self, wound: Wound, row: WoundRow) -> int:
        if wound.treated and row.initiative < 0:
            return min(0, row.initiative + self.book.whole("treated_initiative"))
        return row.initiative

    @derived
    def initiative(self) -> int:
        wounds = sum(self._penalty(wound, row) for wound, row in self._wound_rows())
        armour = sum(row.armour.initiative_penalty for row in self.worn)
        return max(self.book.whole("lowest_initiative"), self.character.coolness + wounds - armour)

    def armour(self) -> tuple[situation.Armour, ...]:
        pieces = (row.armour for row in self.worn)
        return tuple(situation.Armour(name=p.name, value=p.value, rigid=p.rigid, covers=p.covers) for p in pieces)

    @derived
    def _profiles(self) -> dict[int, situation.Profile]:
        """Those that have been asked for, by the weapon in hand."""
        return {}

    def profile(self, weapon: Carried | None) -> situation.Profile:
        """The facts that the sheet alone gives, with `weapon` in hand."""
        if weapon and weapon.mounted:
            # Its state is on the vehicle's sheet, which this one does not watch.
            return self._profile(weapon)
        profiles, number = self._profiles, weapon.number if weapon else 0
        if number not in profiles:
            profiles[number] = self._profile(weapon)
        return profiles[number]

    def _profile(self, weapon: Carried | None) -> situation.Profile:
        character = self.character
        return situation.Profile.model_validate(
            {
                "name": character.name,
                "strength": character.strength,
                "dexterity": character.dexterity,
                "balance": character.skill("Balance") or 0,
                "marksmanship": character.skill("Marksmanship") or 0,
                "skill": character.skill(weapon.item.skill_name if weapon else "Melee"),
                "weapon": weapon.facts() if weapon else situation.BARE_HANDS,
                "life": self.life,
                "consciousness": self.consciousness,
                "eyesight": character.eyesight,
                "size_m": character.height_m,
                "shock": min(self.shock, situation.MOST),
                "stun": min(self.stun, situation.MOST),
                "killed": self.killed,
                "wounded": self.wounded,
                "armour": self.armour(),
                "full_rigid_armour": any(row.armour.rigid and row.armour.full_suit for row in self.worn),
            }
        )
