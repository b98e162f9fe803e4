"""The calculator has a tab for each action. The numbers that it asks for follow from the action's procedure."""

from typing import Any

from django import forms

from campaign.terms import Eyesight, WeaponType
from combat.engine.actions.controls import movements
from combat.engine.kinds import ROLLS
from combat.rules.situation import Weapon
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Movement, Procedure, Ring
from combat.web.common import fields
from combat.web.rolls.calculator_form import MAX_FIGURES, CalculatorForm
from combat.web.rolls.form import Data, as_data

_FIGURE = {
    "strength": 10,
    "dexterity": 10,
    "balance": 0,
    "skill": 0,
    "marksmanship": 0,
    "life": 8,
    "mass_kg": 80,
    "size_m": "1.8",
    "speed": 0,
    "speed_m": 0,
    "heading": "forward",
    "struck_on": "front",
    "movement": "walking",
}
_START: dict[str, Any] = {
    **{f"{side}_{name}": value for side in ("attacker", "target") for name, value in _FIGURE.items()},
    "attacker_eyesight": "average",
    "attacker_speed": 12,
    "range_m": 100,
    "bursts": 1,
    "difficulty": "routine",
    "figures": 1,
    "bystanders": 0,
    "weapon_type": "rifle",
    "weapon_dpv": "0.7",
    "weapon_range_m": 500,
    "weapon_afv": 1,
    "weapon_area_range_m": 400,
    "weapon_dam": 0,
    "spare_weapon_type": "melee",
    "spare_weapon_dpv": "0.4",
    "spare_range_m": 18,
    "blast_thrown": True,
    "blast_dpv": 1,
    "blast_range_m": 200,
    "inner_figures": 1,
    "outer_figures": 1,
    "armour_value": 0,
    "armour_covers": ["upper_torso", "lower_torso"],
}


class _Ranged(CalculatorForm):
    def _add_movement(self, section: str, side: str, role: str, **options: Any) -> None:
        choices = movements(self.book, self.kind, role)
        self.add(section, f"{side}_movement", fields.choice("Movement", choices, Movement, required=False, **options))

    def _add_aimer(self) -> None:
        self.add_skill("attacker")
        self.add("attacker", "attacker_eyesight", fields.term("Eyesight", Eyesight))
        self._add_movement("movement", "attacker", "firer", widget=forms.RadioSelect)


class _Gunfire(_Ranged):
    def _add_own_numbers(self) -> None:
        raise NotImplementedError

    def add_numbers(self) -> None:
        self._add_aimer()
        guns = [choice for choice in WeaponType.choices() if WeaponType(choice[0]).fires]
        self.add("weapon", "weapon_type", fields.choice("Type", guns, WeaponType))
        self.add("weapon", "weapon_dpv", fields.measure("DPV", high=10_000))
        self._add_own_numbers()
        self.add("weapon", "weapon_guided", fields.flag("Guided"))
        self.add("weapon", "weapon_remote_sight", fields.flag("Remote sight"))
        self.add_hurt("attacker")
        self.add_posture("target")
        self._add_movement("target", "target", "target")
        self.add("target", "target_speed_m", fields.measure("Speed (m an action)"))
        self.add("target", "target_size_m", fields.measure("Size (m)"))
        self.add_quality()
        self.add_victim()


class _Fire(_Gunfire):
    def _add_own_numbers(self) -> None:
        self.add("attacker", "attacker_marksmanship", fields.whole("Marksmanship"))
        self.add("weapon", "weapon_range_m", fields.measure("Weapon's range (m)"))
        self.add("target", "behind", fields.flag("From behind"), "for a shell")
        self.add("weapon", "weapon_mounted", fields.flag("Mounted"))
        chosen = next((each for each in WeaponType if each == self.data.get("weapon_type")), WeaponType.RIFLE)
        self.note_aim(Weapon(type=chosen, mounted=bool(self.data.get("weapon_mounted"))))


class _AreaFire(_Gunfire):
    def _add_own_numbers(self) -> None:
        self.add("weapon", "weapon_afv", fields.measure("AFV", high=100))
        self.add("weapon", "weapon_area_range_m", fields.measure("Area range (m)"))
        self.add("main", "figures", fields.whole("Figures in the area", 1, MAX_FIGURES))
        self.add("target", "target_crossing", fields.flag("Entering or leaving"))

    def opponents(self) -> dict[str, Any]:
        return {"targets": [self.target(1 + n, f"Target {n}") for n in range(1, self.cleaned_data["figures"] + 1)]}


class _Blast(_Ranged):
    spared = ("range_m",)

    def add_numbers(self) -> None:
        self._add_aimer()
        self.add("attacker", "attacker_strength", fields.whole("Strength"))
        self.add_hurt("attacker")
        self.add("weapon", "blast_dpv", fields.measure("DPV", high=10_000))
        self.add("weapon", "blast_thrown", fields.flag("Thrown"))
        self.add("weapon", "blast_range_m", fields.measure("Range if fired (m)"))
        self.note_aim(Weapon(type=WeaponType.HEAVY, thrown=bool(self.data.get("blast_thrown"))))
        for ring in Ring:
            self.add("main", f"{ring}_figures", fields.whole(f"In the {ring} ring", 0, MAX_FIGURES))
        self.add_posture("target")
        self.add_quality()
        self.add_victim()

    def weapon(self) -> dict[str, Any]:
        # With no map the rings are given, so any radius will do.
        return super().weapon() | {"type": WeaponType.HEAVY, "blast_m": 1, **self.group("blast_")}

    def opponents(self) -> dict[str, Any]:
        rings = [ring for ring in Ring for _ in range(self.cleaned_data[f"{ring}_figures"])]
        return {"targets": [self.target(1 + n, f"Target {n}", ring=ring) for n, ring in enumerate(rings, 1)]}


class _Melee(CalculatorForm):
    spared = ("weapon_type", "weapon_dpv")

    def add_numbers(self) -> None:
        for side in ("attacker", "target"):
            self.add_skill(side)
            self.add(side, f"{side}_strength", fields.whole("Strength"))
            self.add(side, f"{side}_dexterity", fields.whole("Dexterity"))
            self.add_hurt(side)
            self.add_flag(side, f"leg_{side}", "Leg wounded", "leg_wounded")
            self.add_flag(side, f"{side}_full_rigid_armour", "Full rigid armour", "full_rigid_armour")
        self.add("target", "parry_long", fields.flag("Long weapon"))
        self.add("target", "parry_two_handed", fields.flag("Two-handed weapon"))
        if self.action.harmless:
            return
        types = [("melee", "Weapon"), ("unarmed", "Bare hands")]
        self.add("weapon", "weapon_type", fields.choice("Type", types, WeaponType))
        self.add("weapon", "weapon_dpv", fields.measure("DPV", high=10_000))
        for name, label in (("long", "Long"), ("two_handed", "Two-handed"), ("blunt", "Blunt")):
            self.add("weapon", f"weapon_{name}", fields.flag(label))
        self.add_quality()
        self.add_victim()

    def weapon(self) -> dict[str, Any]:
        is_armed = self.cleaned_data.get("weapon_type") == WeaponType.MELEE
        return super().weapon() if is_armed else {"type": WeaponType.UNARMED}


class _Collision(CalculatorForm):
    def add_numbers(self) -> None:
        for side in ("attacker", "target"):
            self.add(side, f"{side}_strength", fields.whole("Strength"))
            self.add(side, f"{side}_balance", fields.whole("Balance"))
            self.add(side, f"{side}_mass_kg", fields.measure("Mass (kg)", required=False))
            self.add_body(side)
            self.add_posture(side)


class _Task(CalculatorForm):
    roller = "Character"

    def add_numbers(self) -> None:
        if self.kind.task.coolness:
            self.add("attacker", "attacker_coolness", fields.whole("Coolness"))
        else:
            self.add_skill("attacker")
        if self.kind.task.opposed:
            self.add("attacker", "attacker_strength", fields.whole("Strength"))
            self.add("attacker", "target_strength", fields.whole("Holder's Strength"))

    def opponents(self) -> dict[str, Any]:
        return super().opponents() if self.kind.task.has_target else {}


class _Unjam(_Task):
    def add_numbers(self) -> None:
        self.add_skill("attacker")
        self.add_quality()

    def weapon(self) -> dict[str, Any]:
        return super().weapon() | {"jammed": True}


_FORMS: dict[Procedure, type[CalculatorForm]] = {
    Procedure.FIRE: _Fire,
    Procedure.AREA_FIRE: _AreaFire,
    Procedure.BLAST: _Blast,
    Procedure.MELEE: _Melee,
    Procedure.COLLISION: _Collision,
    Procedure.TASK: _Task,
    Procedure.UNJAM: _Unjam,
}


def kinds() -> list[Kind]:
    """In the order of their tabs."""
    actions = sorted(ROLLS.values(), key=lambda action: action.ready_made)
    return [action.kind for action in actions if action.is_in_calculator() and action.kind.procedure in _FORMS]


def _tab(name: object) -> Kind:
    """The first tab stands in for one that does not exist, and its form reports that."""
    listed = kinds()
    return next((kind for kind in listed if kind == name), listed[0])


def form_for(book: Rulebook, data: Data) -> CalculatorForm:
    kind = _tab(data.get("kind"))
    return _FORMS[kind.procedure](kind, book, data)


def starting_data(kind: str) -> Data:
    return switched(Data(as_data(_START)), kind)


def switched(data: Data, kind: str) -> Data:
    """What was sent from one tab, for another. Values that it must not share wait as spares."""
    values = dict(data.lists())
    left, entered = (set(_FORMS[_tab(name).procedure].spared) for name in (data.get("kind"), kind))
    for name in sorted(left ^ entered):
        values[name], values[f"spare_{name}"] = data.getlist(f"spare_{name}"), data.getlist(name)
    kept = {name: sent for name, sent in values.items() if name != "waived" and not name.startswith("die-")}
    return Data(kept | {"kind": [kind]})
