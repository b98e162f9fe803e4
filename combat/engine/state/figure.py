"""Someone or something in a fight."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from operator import attrgetter
from typing import Any, Literal

from campaign.terms import Boldness, CharacterKind, RefusedError, Tactic, Term
from combat.engine.state.activity import Action, Habit, Stride, Zone
from combat.engine.state.belongings import Carried
from combat.engine.state.conditions import OVER_THE_EDGE, Condition, slowed
from combat.engine.state.entity import Entity
from combat.engine.state.sheet import Sheet
from combat.engine.state.sides import ENEMIES_OF, Side
from combat.engine.state.watch import Watch
from combat.geometry.hexes import Hex
from combat.rules.situation import Armour, Profile
from combat.rules.terms import Movement, Posture

MAX_COMBATANTS = 300
GRIPS = ("wrong_hand", "two_weapons", "one_handed", "shield")
_BEARING = ("speed_m", *GRIPS)
_bearing_of = attrgetter(*_BEARING)
# An object this big is taken for a vehicle even when it is parked and empty.
VEHICLE_M = Decimal(3)
DRIVEN = (Movement.VEHICLE, Movement.VEHICLE_EVADING)


class FigureRole(Term):
    FIGHTER = "fighter"
    # Neither of these takes actions, and an object takes no wounds.
    BYSTANDER = "bystander"
    OBJECT = "object"


@dataclass(slots=True, eq=False)
class Figure(Entity):
    KIND = "combatant"
    TRACKED = (
        *("removed", "label", "side", "hidden", "fogged", "left", "posture", "movement", "speed_m", "weapon", "down"),
        *(*GRIPS, "cover", "conditions", "actions", "tie", "habit", "hex", "facing", "turned", "stride"),
        *("tactic", "usual_tactic", "boldness", "sprung", "last_seen", "searched", "second_weapon", "zones", "held_by"),
        *("group", "reserve", "arrives", "morale_checked", "vehicle", "exposed", "damage"),
        *("lit", "flash", "unaware", "patrol", "watch"),
    )

    sheet: Sheet = field(repr=False)
    label: str
    role: FigureRole = FigureRole.FIGHTER
    side: Side = Side.ENEMIES
    hidden: bool = False
    # Hidden only because the map was put away while the fog hid this figure.
    fogged: bool = False
    # A figure who left keeps its label. One whose arrival was undone is `removed`, and frees it.
    left: bool = False

    posture: Posture = Posture.STANDING
    movement: Movement = Movement.WALKING
    speed_m: Decimal = Decimal(0)
    # The number of the weapon in hand; 0 is bare hands.
    weapon: int = 0
    # With the two-weapon grip, the one in the other hand; 0 is whichever suits.
    second_weapon: int = 0
    # Actions that getting up still needs.
    down: int = 0
    wrong_hand: bool = False
    two_weapons: bool = False
    one_handed: bool = False
    shield: bool = False
    # Set by the GM's hand. What the ground covers is worked out for each shot.
    cover: Armour | None = None
    conditions: tuple[Condition, ...] = ()

    actions: tuple[Action, ...] = ()
    # Set once the GM has reordered a tie.
    tie: tuple[int, int] | None = None
    habit: Habit = field(default_factory=Habit)

    hex: Hex | None = None
    facing: int = 0
    # Until somebody has turned it, a figure faces its nearest enemy, if movement follows the map.
    turned: bool = False
    stride: Stride = field(default_factory=Stride)

    # Empty follows the sheet. If that names no tactic either, an NPC has the usual one, set when he joins.
    tactic: Tactic | Literal[""] = ""
    boldness: Boldness | Literal[""] = ""
    usual_tactic: Tactic = Tactic.ADVANCE
    # A hidden figure holds fire under Play NPCs until the GM attacks with it, or sets this.
    sprung: bool = False
    # The hex where each side last saw or heard this figure, and the ground that it has searched, as packed text.
    last_seen: dict[Side, Hex] = field(default_factory=dict)
    searched: str = ""

    # The light that it carries is burning.
    lit: bool = False
    # The turn and the index of the action in which it fired a gun at night, until its next action begins.
    flash: tuple[int, int] | None = None
    # A sentry who has noticed nothing yet.
    unaware: bool = False
    # The waypoints that he walks while unaware, from the last one back to the first.
    patrol: tuple[Hex, ...] = ()
    watch: Watch = field(default_factory=Watch)

    zones: tuple[Zone, ...] = ()
    # The number of the figure who has this one in a hold, or 0.
    held_by: int = 0

    # Those added together share a number; 0 is no group.
    group: int = 0
    # A reserve is hidden too. It comes in the turn numbered `arrives`, or when the GM says.
    reserve: bool = False
    arrives: int | None = None
    # The figure has rolled for morale, or the GM has declined it.
    morale_checked: bool = False

    # The number of the object that it rides in, or 0. It shares that object's hex.
    vehicle: int = 0
    exposed: bool = False
    # What has come off an object's structure.
    damage: Decimal = Decimal(0)

    number: int = 0
    removed: bool = False
    # Everyone in the fight, by number. The fight sets it.
    fellows: Mapping[int, "Figure"] = field(default_factory=dict, repr=False)

    # These follow from the role, which never changes.
    acts: bool = field(init=False)
    inanimate: bool = field(init=False)
    # These are read far more often than they change, so the fight calls `update` when they do.
    present: bool = field(init=False)
    next_action: Action | None = field(init=False)
    # How the next action has been moved, if it has, and the shots fired in it.
    shift: str = field(init=False)
    shots_fired: int = field(init=False)

    def __post_init__(self) -> None:
        self.acts, self.inanimate = self.role == "fighter", self.role == "object"
        self.update()

    def update(self) -> None:
        self.present = not (self.left or self.removed)
        for action in self.actions:
            if action.state == "pending":
                self.next_action, self.shift, self.shots_fired = action, action.shift, action.shots
                return
        self.next_action, self.shift, self.shots_fired = None, "", 0

    @property
    def is_players(self) -> bool:
        """A player character, or any character that a player owns."""
        return self.sheet.kind == "player" or self.sheet.owner_id is not None

    @property
    def able(self) -> bool:
        """Whether it can take an action: here, conscious, and under no condition that skips them."""
        if not self.present or self.reserve or self.sheet.fallen:
            return False
        return not (self.conditions and any(condition.skips for condition in self.conditions))

    def at_most(self, movement: Movement) -> Movement:
        """How a movement counts under its conditions. A vehicle carries on."""
        return slowed(movement, self.conditions) if self.conditions and not self.riding else movement

    def has_condition(self, *names: str) -> bool:
        return bool(self.conditions) and any(condition.state in names for condition in self.conditions)

    @property
    def is_to_come(self) -> bool:
        """In reserve, and will be able to fight."""
        return self.reserve and self.acts and self.present and not (self.sheet.fallen or self.gave_up)

    @property
    def gave_up(self) -> bool:
        return bool(self.conditions) and self.has_condition("fled", "surrendered", OVER_THE_EDGE)

    @property
    def fled(self) -> bool:
        return self.has_condition("fled")

    def _fellow(self, number: int) -> "Figure | None":
        other = self.fellows.get(number)
        return other if other and other.present else None

    @property
    def riding_in(self) -> "Figure | None":
        return self._fellow(self.vehicle) if self.vehicle else None

    @property
    def unseen(self) -> bool:
        """Hidden from the players, or riding in something that is. A vehicle does not hide their own from them."""
        if self.hidden or self.reserve or not self.vehicle:
            return self.hidden or self.reserve
        vehicle = self.riding_in
        return vehicle is not None and vehicle.hidden and not self.is_players

    @property
    def pace_when_driven(self) -> Movement:
        """Of a vehicle. One that was evading goes on doing so."""
        return Movement.VEHICLE_EVADING if self.movement == Movement.VEHICLE_EVADING else Movement.VEHICLE

    @property
    def riders(self) -> list["Figure"]:
        if not self.inanimate:
            return []
        return [other for other in self.fellows.values() if other.vehicle == self.number and other.present]

    @property
    def is_vehicle(self) -> bool:
        """As against a crate or a door. Players learn this, so a hidden rider does not count."""
        if not self.inanimate:
            return False
        if self.sheet.kind == CharacterKind.VEHICLE or self.sheet.height_m >= VEHICLE_M:
            return True
        is_ridden = any(not rider.hidden for rider in self.riders)
        return bool(self.speed_m or self.riding or self.sheet.weapons or is_ridden)

    @property
    def structure(self) -> Decimal | None:
        """What an object has left. None when its damage is not counted."""
        whole = self.sheet.structure if self.inanimate else None
        return max(Decimal(0), whole - self.damage) if whole else None

    @property
    def wrecked(self) -> bool:
        return self.inanimate and self.structure == 0

    @property
    def holder(self) -> "Figure | None":
        return self._fellow(self.held_by)

    @property
    def holding(self) -> "Figure | None":
        for other in self.fellows.values():
            if other.held_by == self.number:
                return other
        return None

    @property
    def in_a_hold(self) -> bool:
        return bool(self.held_by or self.holding)

    @property
    def weapons(self) -> list[Carried]:
        """Its own, and those of the vehicle that it rides in."""
        vehicle = self.riding_in if self.vehicle else None
        if vehicle is None or vehicle.wrecked:
            return self.sheet.weapons
        return [*self.sheet.weapons, *vehicle.sheet.weapons]

    def find_weapon(self, number: int) -> Carried | None:
        for weapon in self.weapons if self.vehicle else self.sheet.weapons:
            if weapon.number == number:
                return weapon
        return None

    @property
    def in_hand(self) -> Carried | None:
        return self.find_weapon(self.weapon) if self.weapon else None

    def carrying(self, number: int) -> Carried:
        weapon = self.find_weapon(number)
        if weapon is None:
            raise RefusedError(f"{self.label} does not carry that weapon")
        return weapon

    @property
    def melee_weapon(self) -> Carried | None:
        """What it blocks with. A gun is no help, so its holder fights bare-handed."""
        weapon = self.in_hand
        if weapon is None or weapon.item.fires or weapon.trouble:
            return None
        return weapon

    @property
    def torch(self) -> Carried | None:
        """The brightest light that it carries, lit or not."""
        lights = (weapon for weapon in self.sheet.weapons if weapon.item.light_m)
        return max(lights, key=lambda weapon: weapon.item.light_m or 0, default=None)

    @property
    def shielded(self) -> bool:
        """By the grip that the GM set, or by a shield that it has a hand free for."""
        if self.shield or not self.sheet.has_shield:
            return self.shield
        both_on_weapon = self.in_hand is not None and self.in_hand.item.two_handed and not self.one_handed
        return not (both_on_weapon or self.two_weapons or self.holding)

    @property
    def tie_order(self) -> tuple[int, int, int]:
        """The lower one wins a tie."""
        first, second = self.tie or (-self.sheet.dexterity, self.number)
        return first, second, self.number

    @property
    def waiting(self) -> bool:
        return self.able and any(action.state == "waiting" for action in self.actions)

    @property
    def aiming(self) -> bool:
        """It has taken careful aim and not yet fired."""
        return self.shift == "aiming"

    @property
    def holds_aim(self) -> bool:
        return self.shift in ("aiming", "aimed")

    @property
    def in_mid_action(self) -> bool:
        """It has taken aim or fired, and the action is not over."""
        return bool(self.shots_fired) or self.shift in ("aiming", "aimed", "spoiled")

    @property
    def acts_in_secret(self) -> bool:
        """Secrecy holds for a whole action, and is a hidden figure's usual way."""
        return self.habit.secret if self.in_mid_action else self.unseen

    @property
    def effective_posture(self) -> Posture:
        return Posture.LYING if self.sheet.fallen else self.posture

    @property
    def riding(self) -> bool:
        return bool(self.vehicle) or self.movement in DRIVEN

    @property
    def effective_movement(self) -> Movement:
        """As declared; `pace` knows the map. A vehicle carries on whatever becomes of its passenger."""
        if self.vehicle:
            return self.movement
        if self.aiming or self.wrecked or (self.sheet.fallen and not self.riding):
            return Movement.STATIONARY
        return self.at_most(self.movement) if self.conditions else self.movement

    @property
    def effective_side(self) -> Side:
        """A vehicle takes its riders' side. Players see a token's side, so a hidden rider does not count."""
        if not self.inanimate:
            return self.side
        crew = (rider for rider in self.riders if rider.able and (self.hidden or not rider.hidden))
        return next((rider.side for rider in crew if rider.side != Side.NEUTRAL), self.side)

    def opposes(self, other: "Figure") -> bool:
        if self.inanimate or other.inanimate:
            return other.effective_side in ENEMIES_OF[self.effective_side]
        return other.side in ENEMIES_OF[self.side]

    def threatens(self, other: "Figure") -> bool:
        """It is an able enemy of the other."""
        return self.acts and self.opposes(other) and self.able

    def bars(self, mover: "Figure") -> bool:
        """Whether the mover has to go round this figure. Only the fallen and its own side make way for a vehicle."""
        if self is mover:
            return False
        if self.inanimate:
            return mover.inanimate or self.is_vehicle
        if mover.inanimate:
            return self.able and (self.opposes(mover) or Side.NEUTRAL in (self.effective_side, mover.effective_side))
        return self.threatens(mover)

    @property
    def all_armour(self) -> tuple[Armour, ...]:
        """What it wears, and the armour of the vehicle that it is inside."""
        vehicle = self.riding_in if self.vehicle else None
        if vehicle and not self.exposed and vehicle.sheet.hull:
            hull = Armour(vehicle.sheet.hull, self.sheet.anatomy.locations, "vehicle armour", rigid=True)
            return *self.sheet.armour, hull
        return self.sheet.armour

    def profile(self, weapon: Carried | None, /, **facts: Any) -> Profile:
        """Its numbers for one roll with `weapon`, with `facts` in place of its own. A `cover` adds to its own."""
        state: dict[str, Any] = {"key": self.number, "name": self.label}
        if "posture" not in facts:
            state["posture"] = self.effective_posture
        if "movement" not in facts:
            state["movement"] = self.effective_movement
        # Most figures have none of these, and a profile's defaults say so.
        if self.speed_m or self.wrong_hand or self.two_weapons or self.one_handed or self.shield:
            state |= zip(_BEARING, _bearing_of(self), strict=True)
        if self.vehicle:
            state["armour"] = self.all_armour
        if self.cover:
            facts["cover"] = (self.cover, *facts.get("cover", ()))
        if self.inanimate:
            state |= {"inanimate": True, "hull": self.sheet.hull, "structure": self.structure}
        state |= facts
        return self.sheet.profile(weapon, state)
