"""A combatant with his sheet."""

from dataclasses import dataclass
from typing import Any

from combat.models.encounter import GRIPS, Combatant, Condition, Habit, Side
from combat.rules.hexes import Hex
from combat.rules.initiative import Actor
from combat.rules.situation import Armour, Figure
from combat.rules.terms import Movement, Posture
from combat.scene.sheet import Arm, Sheet

_FRIENDLY = (Side.PARTY, Side.ALLIES)


@dataclass(eq=False)
class Fighter:
    row: Combatant
    sheet: Sheet

    @property
    def number(self) -> int:
        return self.row.number

    @property
    def label(self) -> str:
        return self.row.label

    @property
    def present(self) -> bool:
        return not (self.row.left or self.row.removed)

    @property
    def acts(self) -> bool:
        return self.row.role == Combatant.Role.FIGHTER

    @property
    def inanimate(self) -> bool:
        return self.row.role == Combatant.Role.OBJECT

    @property
    def arm(self) -> Arm | None:
        return self.sheet.arm(self.row.weapon)

    @property
    def melee_arm(self) -> Arm | None:
        """What he strikes or blocks with. A gun is no help, so its holder fights bare-handed."""
        arm = self.arm
        return arm if arm and not arm.row.weapon.fires and not arm.trouble else None

    @property
    def conditions(self) -> list[Condition]:
        return [Condition.model_validate(condition) for condition in self.row.conditions]

    @property
    def habit(self) -> Habit:
        return Habit.model_validate(self.row.habit)

    @property
    def hex(self) -> Hex | None:
        return Hex(*self.row.hex) if self.row.hex else None

    @property
    def next_action(self) -> dict[str, Any]:
        return next((action for action in self.row.actions if action["state"] == "pending"), {})

    @property
    def aiming(self) -> bool:
        """He has taken careful aim and not yet fired."""
        return self.next_action.get("shift") == "aiming"

    @property
    def holds_aim(self) -> bool:
        return self.next_action.get("shift") in ("aiming", "aimed")

    @property
    def out_of_action(self) -> bool:
        return bool(self.sheet.fallen) or any(condition.get("skips") for condition in self.row.conditions)

    @property
    def posture(self) -> Posture:
        return Posture.LYING if self.sheet.fallen else Posture(self.row.posture)

    @property
    def riding(self) -> bool:
        return self.row.movement in (Movement.VEHICLE, Movement.VEHICLE_EVADING)

    @property
    def movement(self) -> Movement:
        """How he moves as a target. A vehicle carries on whatever becomes of its passenger."""
        movement = Movement(self.row.movement)
        still = self.aiming or (self.sheet.fallen and not self.riding)
        return Movement.STATIONARY if still else movement

    def opposes(self, other: "Fighter") -> bool:
        sides = {self.row.side, other.row.side}
        return len(sides) == 2 and Side.NEUTRAL not in sides and not sides.issubset(_FRIENDLY)

    def actor(self) -> Actor:
        row = self.row
        return Actor(
            name=row.label,
            initiative=self.sheet.initiative,
            tie=(*(row.tie or (-self.sheet.character.dexterity, row.number)), row.number),
            able=not self.out_of_action,
            present=self.present,
        )

    def figure(self, arm: Arm | None, **facts: Any) -> Figure:
        row, figure = self.row, self.sheet.figure(arm)
        state = {
            "key": row.number,
            "name": row.label,
            "posture": self.posture,
            "movement": self.movement,
            "speed_m": row.speed_m,
            "inanimate": self.inanimate,
            "armour": (*figure.armour, Armour.model_validate(row.cover)) if row.cover else figure.armour,
            **{grip: getattr(row, grip) for grip in GRIPS},
        }
        return figure.model_copy(update=state | facts)
