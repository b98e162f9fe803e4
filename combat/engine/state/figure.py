"""Someone or something in a fight: his stored row, his sheet, and what follows from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import permutations
from typing import Any

from campaign.models import Character
from campaign.terms import Location, RefusedError
from combat.engine.state.derived import Deriving, derived
from combat.engine.state.sheet import Carried, Sheet
from combat.geometry.hexes import Hex
from combat.models.encounter import FRIENDLY_SIDES, GRIPS, Combatant, Condition, Habit, Side, Zone
from combat.rules.initiative import Action, Stride
from combat.rules.situation import Armour, Profile
from combat.rules.terms import Movement, Posture

_OPPOSED = {sides for sides in permutations(Side, 2) if Side.NEUTRAL not in sides and set(sides) != FRIENDLY_SIDES}
# An object this big is taken for a vehicle even when it is parked and empty.
VEHICLE_M = Decimal(3)


@dataclass(eq=False)
class Figure(Deriving):
    row: Combatant
    sheet: Sheet
    # Everyone in his fight, by number. The fight sets it.
    fellows: Mapping[int, "Figure"] = field(default_factory=dict, repr=False)

    @derived
    def number(self) -> int:
        return self.row.number

    @property
    def label(self) -> str:
        return self.row.label

    @derived
    def present(self) -> bool:
        return not (self.row.left or self.row.removed)

    @derived
    def acts(self) -> bool:
        return self.row.role == Combatant.Role.FIGHTER

    @property
    def is_players(self) -> bool:
        """A player character, or any character that a player owns."""
        character = self.sheet.character
        return character.kind == Character.Kind.PLAYER or character.owner_id is not None

    @derived
    def inanimate(self) -> bool:
        return self.row.role == Combatant.Role.OBJECT

    @derived
    def able(self) -> bool:
        """Whether he can take an action: here, conscious, and under no condition that skips them."""
        skips = any(condition.get("skips") for condition in self.row.conditions)
        return self.present and not (skips or self.row.reserve or self.sheet.fallen)

    def has_condition(self, *names: str) -> bool:
        return any(condition["name"] in names for condition in self.row.conditions)

    @property
    def is_to_come(self) -> bool:
        """He is in reserve, and will be able to fight."""
        return self.row.reserve and self.acts and self.present and not (self.sheet.fallen or self.gave_up)

    @property
    def gave_up(self) -> bool:
        return self.has_condition("fled", "surrendered")

    @property
    def fled(self) -> bool:
        return self.has_condition("fled")

    def _fellow(self, number: int) -> "Figure | None":
        other = self.fellows.get(number)
        return other if other and other.present else None

    @property
    def vehicle(self) -> "Figure | None":
        """The object in which he rides."""
        return self._fellow(self.row.vehicle)

    @property
    def unseen(self) -> bool:
        """Hidden from the players, or riding in something that is. A vehicle does not hide their own from them."""
        if self.row.hidden or self.row.reserve:
            return True
        vehicle = self.vehicle if self.row.vehicle else None
        return vehicle is not None and vehicle.row.hidden and not self.is_players

    @property
    def pace_when_driven(self) -> Movement:
        """Of a vehicle. One that was evading goes on doing so."""
        return Movement.VEHICLE_EVADING if self.row.movement == Movement.VEHICLE_EVADING else Movement.VEHICLE

    @property
    def riders(self) -> list["Figure"]:
        if not self.inanimate:
            return []
        return [other for other in self.fellows.values() if other.row.vehicle == self.number and other.present]

    @property
    def is_vehicle(self) -> bool:
        """As against a crate or a door. Players learn this, so a hidden rider does not count."""
        character = self.sheet.character
        if not self.inanimate:
            return False
        if character.kind == Character.Kind.VEHICLE or character.height_m >= VEHICLE_M:
            return True
        is_ridden = any(not rider.row.hidden for rider in self.riders)
        return bool(self.row.speed_m or self.riding or self.sheet.weapons or is_ridden)

    @property
    def structure(self) -> Decimal | None:
        """What an object has left. None when its damage is not counted."""
        whole = self.sheet.character.structure if self.inanimate else None
        return max(Decimal(0), whole - self.row.damage) if whole else None

    @property
    def wrecked(self) -> bool:
        return self.structure == 0

    @property
    def holder(self) -> "Figure | None":
        return self._fellow(self.row.held_by)

    @property
    def holding(self) -> "Figure | None":
        return next((other for other in self.fellows.values() if other.row.held_by == self.number), None)

    @property
    def in_a_hold(self) -> bool:
        return bool(self.row.held_by or self.holding)

    @derived
    def zones(self) -> list[Zone]:
        return [Zone.model_validate(zone) for zone in self.row.zones]

    @property
    def weapons(self) -> list[Carried]:
        """His own, and those of the vehicle in which he rides."""
        vehicle = self.vehicle
        if vehicle is None or vehicle.wrecked:
            return self.sheet.weapons
        return [*self.sheet.weapons, *(replace(weapon, mounted=True) for weapon in vehicle.sheet.weapons)]

    def find_weapon(self, number: int) -> Carried | None:
        return next((weapon for weapon in self.weapons if weapon.row.number == number), None)

    @derived
    def weapon(self) -> Carried | None:
        """The one in hand."""
        return self.find_weapon(self.row.weapon)

    def carrying(self, number: int) -> Carried:
        weapon = self.find_weapon(number)
        if weapon is None:
            raise RefusedError(f"{self.label} does not carry that weapon")
        return weapon

    @property
    def melee_weapon(self) -> Carried | None:
        """What he blocks with. A gun is no help, so its holder fights bare-handed."""
        weapon = self.weapon
        if weapon is None or weapon.item.fires or weapon.trouble:
            return None
        return weapon

    @property
    def shielded(self) -> bool:
        """By the grip that the GM set, or by a shield that he has a hand free for."""
        if self.row.shield or not any(worn.armour.shield for worn in self.sheet.worn):
            return self.row.shield
        both_on_weapon = self.weapon is not None and self.weapon.item.two_handed and not self.row.one_handed
        return not (both_on_weapon or self.row.two_weapons or self.holding)

    @derived
    def conditions(self) -> list[Condition]:
        return [Condition.model_validate(condition) for condition in self.row.conditions]

    @derived
    def habit(self) -> Habit:
        return Habit.model_validate(self.row.habit)

    @derived
    def stride(self) -> Stride:
        return Stride(**self.row.stride)

    @derived
    def hex(self) -> Hex | None:
        return Hex(*self.row.hex) if self.row.hex else None

    @derived
    def tie(self) -> tuple[int, int, int]:
        """The lower one wins a tie."""
        first, second = self.row.tie or (-self.sheet.character.dexterity, self.number)
        return first, second, self.number

    @property
    def actions(self) -> list[Action]:
        """Copies: a change to one counts only once `Fight.turning` stores it."""
        # A copied row's actions still carry its original's number.
        return [Action(**action | {"figure": self.row.number}) for action in self.row.actions]

    @derived
    def next_action(self) -> Action | None:
        return next((action for action in self.actions if action.pending), None)

    @property
    def waiting(self) -> bool:
        return self.able and any(action["state"] == "waiting" for action in self.row.actions)

    @property
    def shift(self) -> str:
        """How his next action has been moved, if it has."""
        action = self.next_action
        return action.shift if action else ""

    @property
    def shots_fired(self) -> int:
        """In the action that he is in the middle of."""
        action = self.next_action
        return action.shots if action else 0

    @property
    def aiming(self) -> bool:
        """He has taken careful aim and not yet fired."""
        return self.shift == "aiming"

    @property
    def holds_aim(self) -> bool:
        return self.shift in ("aiming", "aimed")

    @property
    def in_mid_action(self) -> bool:
        """He has taken aim or fired, and the action is not over."""
        return bool(self.shots_fired) or self.shift in ("aiming", "aimed", "spoiled")

    @property
    def acts_in_secret(self) -> bool:
        """Secrecy holds for a whole action, and is a hidden figure's usual way."""
        return self.habit.secret if self.in_mid_action else self.unseen

    @derived
    def posture(self) -> Posture:
        return Posture.LYING if self.sheet.fallen else Posture(self.row.posture)

    @derived
    def riding(self) -> bool:
        return bool(self.row.vehicle) or self.row.movement in (Movement.VEHICLE, Movement.VEHICLE_EVADING)

    @property
    def movement(self) -> Movement:
        """As declared; `pace` knows the map. A vehicle carries on whatever becomes of its passenger."""
        if self.row.vehicle:
            return Movement(self.row.movement)
        if self.aiming or self.wrecked or (self.sheet.fallen and not self.riding):
            return Movement.STATIONARY
        return Movement(self.row.movement)

    @property
    def side(self) -> str:
        """A vehicle takes its riders' side. Players see a token's side, so a hidden rider does not count."""
        if not self.inanimate:
            return self.row.side
        crew = (rider for rider in self.riders if rider.able and (self.row.hidden or not rider.row.hidden))
        return next((rider.row.side for rider in crew if rider.row.side != Side.NEUTRAL), self.row.side)

    def opposes(self, other: "Figure") -> bool:
        return (self.side, other.side) in _OPPOSED

    def threatens(self, other: "Figure") -> bool:
        """He is an able enemy of the other."""
        return self.acts and self.opposes(other) and self.able

    def bars(self, mover: "Figure") -> bool:
        """Whether the mover has to go round this figure. Only the fallen and its own side make way for a vehicle."""
        if self is mover:
            return False
        if self.inanimate:
            return mover.inanimate or self.is_vehicle
        if mover.inanimate:
            return self.able and (self.opposes(mover) or Side.NEUTRAL in (self.side, mover.side))
        return self.threatens(mover)

    @property
    def cover(self) -> list[Armour]:
        cover = [Armour.model_validate(self.row.cover)] if self.row.cover else []
        vehicle = self.vehicle
        if vehicle and not self.row.exposed and (hull := vehicle.sheet.character.hull):
            cover.append(Armour(name="vehicle armour", value=hull, rigid=True, covers=tuple(Location)))
        return cover

    def profile(self, weapon: Carried | None, **facts: Any) -> Profile:
        """His numbers for one roll with `weapon`, with `facts` in place of his own."""
        row, profile = self.row, self.sheet.profile(weapon)
        state = {
            "key": row.number,
            "name": row.label,
            "posture": self.posture,
            "movement": self.movement,
            "speed_m": row.speed_m,
            "inanimate": self.inanimate,
            "armour": (*profile.armour, *self.cover),
            **{grip: getattr(row, grip) for grip in GRIPS},
        }
        if self.inanimate:
            state |= {"hull": self.sheet.character.hull, "structure": self.structure}
        return profile.model_copy(update=state | facts)
