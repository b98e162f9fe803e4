"""The roll form with typed numbers in place of figures."""

import re
from itertools import islice
from typing import Any

from django import forms

from campaign.terms import NAME_LENGTH, Eyesight, Location, WeaponType
from combat.engine.actions.controls import modifier, movements
from combat.engine.actions.cost import FREE
from combat.engine.play import Assessment
from combat.rules.odds import odds
from combat.rules.situation import Extra, Profile, Weapon, validated
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Movement, Option, Posture, Ring
from combat.web.common import fields
from combat.web.rolls.form import Data, RollForm, as_data, kind_in

MAX_FIGURES = 20
# In the order of their tabs.
KINDS = (
    *(Kind.FIRE, Kind.AREA_FIRE, Kind.BLAST, Kind.MELEE, Kind.GRAPPLE, Kind.BREAK_FREE),
    *(Kind.COLLISION, Kind.TASK, Kind.UNJAM),
)

_FIGURE = {
    "strength": 10,
    "dexterity": 10,
    "balance": 0,
    "skill": 0,
    "marksmanship": 0,
    "life": 8,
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
# Any field's name, but none of those that steer a request.
_CARRIED = re.compile(r"(?!(kind|switch|keep|mode|waived|entering|token|revision|csrfmiddlewaretoken)$)[a-z_]{1,40}")
_MOST_CARRIED = 200
_BLAST_TYPE = WeaponType.HEAVY
# Fields that a tab shares with the others, though their values would be no use to it.
_SPARED = {Kind.MELEE: ("weapon_type", "weapon_dpv"), Kind.BLAST: ("range_m",)}


def starting_data(kind: str) -> Data:
    return switched(Data(as_data({**_START, "kind": Kind.FIRE})), kind)


def switched(data: Data, kind: str) -> Data:
    """What was sent from one tab, for another. Values that it must not share wait as spares."""
    values = dict(data.lists())
    for tab, names in _SPARED.items():
        for name in names if (kind_in(data) == tab) != (kind == tab) else ():
            values[name], values[f"spare_{name}"] = data.getlist(f"spare_{name}"), data.getlist(name)
    kept = {name: sent for name, sent in values.items() if name != "waived" and not name.startswith("die-")}
    return Data(kept | {"kind": [kind]})


class CalculatorForm(RollForm):
    def __init__(self, book: Rulebook, data: Data) -> None:
        kind = next((kind for kind in KINDS if kind == data.get("kind")), Kind.FIRE)
        super().__init__(kind, book, Data(dict(data.lists())))
        self.add_controls(self.action.rule_controls(book))
        self.add_own_modifiers()
        if kind == Kind.COLLISION:
            self._add_colliders()
            return
        self._add_skill("attacker")
        if kind == Kind.BREAK_FREE:
            self.add("attacker", "attacker_strength", fields.whole("Strength"))
            self.add("attacker", "target_strength", fields.whole("Holder's Strength"))
        elif kind == Kind.BLAST:
            self._add_thrower()
        elif kind in (Kind.FIRE, Kind.AREA_FIRE):
            self._add_firer()
        elif kind in (Kind.MELEE, Kind.GRAPPLE):
            self._add_fighters()
        if kind not in (Kind.TASK, Kind.GRAPPLE, Kind.BREAK_FREE):
            self.add("weapon", "weapon_mq", fields.whole("MQ", 1, required=False), f"empty: {book.whole('default_mq')}")
            self.add("weapon", "weapon_dam", fields.whole("DAM"))
        if kind not in (Kind.TASK, Kind.UNJAM, Kind.GRAPPLE, Kind.BREAK_FREE):
            self._add_victim()

    def clean(self) -> dict[str, Any]:
        if (self.data.get("kind") or Kind.FIRE) != self.kind:
            self.add_error(None, "The calculator has no such kind of roll. Choose one of its tabs.")
        return super().clean()

    def other_tabs(self) -> list[tuple[str, str]]:
        """The values that other tabs show, which this one carries unseen so that they are still there."""
        carried = (name for name in self.data if name not in self.fields and _CARRIED.fullmatch(name))
        values = ((name, value) for name in carried for value in self.data.getlist(name) if len(value) <= NAME_LENGTH)
        return list(islice(values, _MOST_CARRIED))

    def value(self, key: str) -> str:
        return modifier(self.book, self.kind, key)

    def movement_field(self, label: str, role: str, **options: Any) -> forms.Field:
        return fields.choice(label, movements(self.book, self.kind, role), Movement, required=False, **options)

    def _add_skill(self, side: str) -> None:
        self.add(side, f"{side}_skill", fields.whole("Skill", required=False), "empty: unskilled")

    def _add_colliders(self) -> None:
        for side in ("attacker", "target"):
            self.add(side, f"{side}_strength", fields.whole("Strength"))
            self.add(side, f"{side}_balance", fields.whole("Balance"))
            self.add(side, f"{side}_posture", fields.term("Posture", Posture, required=False))

    def _add_hurt(self, side: str) -> None:
        self.add(side, f"hurt_{side}", fields.flag("Has shock or stun"), self.value("wounded"))
        self.add(side, f"arm_{side}", fields.flag("Weapon arm wounded"), self.value("weapon_arm_wounded"))

    def _add_aimer(self) -> None:
        self.add("attacker", "attacker_eyesight", fields.term("Eyesight", Eyesight))
        self.add("movement", "attacker_movement", self.movement_field("Movement", "firer", widget=forms.RadioSelect))

    def _add_thrower(self) -> None:
        self._add_aimer()
        self.add("attacker", "attacker_strength", fields.whole("Strength"))
        self._add_hurt("attacker")
        self.add("weapon", "blast_dpv", fields.measure("DPV", high=10_000))
        self.add("weapon", "blast_thrown", fields.flag("Thrown"))
        self.add("weapon", "blast_range_m", fields.measure("Range if fired (m)"))
        self.note_aim(Weapon(type=_BLAST_TYPE, thrown=bool(self.data.get("blast_thrown"))))
        for ring in Ring:
            self.add("main", f"{ring}_figures", fields.whole(f"In the {ring} ring", 0, MAX_FIGURES))
        self.add("target", "target_posture", fields.term("Posture", Posture, required=False))

    def _add_firer(self) -> None:
        self._add_aimer()
        guns = [choice for choice in WeaponType.choices() if WeaponType(choice[0]).fires]
        self.add("weapon", "weapon_type", fields.choice("Type", guns, WeaponType))
        self.add("weapon", "weapon_dpv", fields.measure("DPV", high=10_000))
        if self.kind == Kind.FIRE:
            self.add("attacker", "attacker_marksmanship", fields.whole("Marksmanship"))
            self.add("weapon", "weapon_range_m", fields.measure("Weapon's range (m)"))
            self.add("weapon", "weapon_mounted", fields.flag("Mounted"))
            kind = next((kind for kind in WeaponType if kind == self.data.get("weapon_type")), WeaponType.RIFLE)
            self.note_aim(Weapon(type=kind, mounted=bool(self.data.get("weapon_mounted"))))
        else:
            self.add("weapon", "weapon_afv", fields.measure("AFV", high=100))
            self.add("weapon", "weapon_area_range_m", fields.measure("Area range (m)"))
            self.add("main", "figures", fields.whole("Figures in the area", 1, MAX_FIGURES))
            self.add("target", "target_crossing", fields.flag("Entering or leaving"))
        self.add("weapon", "weapon_guided", fields.flag("Guided"))
        self.add("weapon", "weapon_remote_sight", fields.flag("Remote sight"))
        self._add_hurt("attacker")
        self.add("target", "target_posture", fields.term("Posture", Posture, required=False))
        self.add("target", "target_movement", self.movement_field("Movement", "target"))
        self.add("target", "target_speed_m", fields.measure("Speed (m an action)"))
        self.add("target", "target_size_m", fields.measure("Size (m)"))

    def _add_fighters(self) -> None:
        self._add_skill("target")
        for side in ("attacker", "target"):
            self.add(side, f"{side}_strength", fields.whole("Strength"))
            self.add(side, f"{side}_dexterity", fields.whole("Dexterity"))
            self._add_hurt(side)
            self.add(side, f"leg_{side}", fields.flag("Leg wounded"), self.value("leg_wounded"))
            self.add(
                side, f"{side}_full_rigid_armour", fields.flag("Full rigid armour"), self.value("full_rigid_armour")
            )
        self.add("target", "parry_long", fields.flag("Long weapon"))
        self.add("target", "parry_two_handed", fields.flag("Two-handed weapon"))
        if self.kind == Kind.GRAPPLE:
            return
        self.add(
            "weapon", "weapon_type", fields.choice("Type", [("melee", "Weapon"), ("unarmed", "Bare hands")], WeaponType)
        )
        self.add("weapon", "weapon_dpv", fields.measure("DPV", high=10_000))
        for name, label in (("long", "Long"), ("two_handed", "Two-handed"), ("blunt", "Blunt")):
            self.add("weapon", f"weapon_{name}", fields.flag(label))

    def _add_victim(self) -> None:
        self.add("main", "bystanders", fields.whole("Bystanders", 0, MAX_FIGURES))
        self.add("target", "target_life", fields.whole("Life level", 1, 9999))
        self.add("armour", "armour_value", fields.measure("Armour value", high=10_000))
        self.add("armour", "armour_rigid", fields.flag("Rigid"))
        self.add("armour", "armour_covers", fields.several("Covers", Location.choices(), Location))

    def _group(self, prefix: str) -> dict[str, Any]:
        return {
            name.removeprefix(prefix): value for name, value in self.cleaned_data.items() if name.startswith(prefix)
        }

    def _profile(self, side: str, key: int, name: str, **more: Any) -> dict[str, Any]:
        data = self.cleaned_data
        facts = {name: value for name, value in self._group(f"{side}_").items() if value is not None}
        wounded = []
        if data.get(f"arm_{side}"):
            wounded.append(Location.OFF_ARM if facts.get("wrong_hand") else Location.WEAPON_ARM)
        if data.get(f"leg_{side}"):
            wounded.append(Location.LEG)
        if value := data.get(f"own_{side}_value"):
            facts["extras"] = [Extra(label=data[f"own_{side}_label"] or "GM's modifier", value=value)]
        facts |= {
            "key": key,
            "skill": data.get(f"{side}_skill", 0),
            "higher": data.get("higher") == side,
            "wounded": wounded,
            "stun": 1 if data.get(f"hurt_{side}") else 0,
            "consciousness": 99,
            "waived": [item.removeprefix(f"{key}:") for item in self.waived if item.startswith(f"{key}:")],
        }
        return {"name": name, **facts, **more}

    def _figures(self) -> dict[str, Any]:
        data = self.cleaned_data
        weapon = {"type": WeaponType.RIFLE, "jammed": self.kind == Kind.UNJAM} | self._group("weapon_")
        if weapon["type"] == WeaponType.UNARMED or self.kind == Kind.GRAPPLE:
            weapon = {"type": WeaponType.UNARMED}
        elif self.kind == Kind.BLAST:
            # With no map the rings are given, so any radius will do.
            weapon |= {"type": _BLAST_TYPE, "blast_m": 1, **self._group("blast_")}
        armour = [self._group("armour_")] if data.get("armour_value") else []
        figures: dict[str, Any] = {
            "attacker": self._profile("attacker", 1, "Attacker", weapon=weapon),
            "bystanders": [Profile(key=100 + n, name=f"Bystander {n + 1}") for n in range(data.get("bystanders", 0))],
        }
        if self.kind == Kind.AREA_FIRE:
            places = range(1, data["figures"] + 1)
            figures["targets"] = [self._profile("target", 1 + n, f"Target {n}", armour=armour) for n in places]
        elif self.kind == Kind.BLAST:
            rings = [ring for ring in Ring for _ in range(data[f"{ring}_figures"])]
            figures["targets"] = [
                self._profile("target", 1 + n, f"Target {n}", armour=armour, ring=ring)
                for n, ring in enumerate(rings, 1)
            ]
        elif self.kind not in (Kind.TASK, Kind.UNJAM):
            parry = {"type": WeaponType.MELEE, **self._group("parry_")}
            figures["target"] = self._profile("target", 2, "Target", weapon=parry, armour=armour)
        return figures

    def weigh(self) -> Assessment:
        data = self.cleaned_data
        given = {name: data[name] for name in ("range_m", "bursts", "called", "label", "difficulty") if name in data}
        options = tuple(option for option in Option if data.get(option))
        block = not data.get("no_block")
        situation = validated({"kind": self.kind, "options": options, "block": block, **given, **self._figures()})
        return Assessment(FREE, [], situation, odds(situation, self.book))
