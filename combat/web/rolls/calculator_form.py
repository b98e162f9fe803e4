"""The roll form with typed numbers in place of figures. `calculator_tabs` has a subclass for each procedure."""

import dataclasses
import re
from itertools import islice
from typing import Any, ClassVar

from campaign.locations import HUMAN, Location
from campaign.terms import NAME_LENGTH, WeaponType
from combat.engine.actions.controls import modifier
from combat.engine.actions.cost import FREE
from combat.engine.play import Assessment
from combat.rules.bodies import Use
from combat.rules.odds import odds
from combat.rules.situation import Extra, Profile, validated
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Option, Posture
from combat.web.common import fields
from combat.web.rolls.form import Data, RollForm

MAX_FIGURES = 20

# Any field's name, but none of those that steer a request.
_CARRIED = re.compile(
    r"(?!(kind|switch|keep|cancel|mode|throw|handful|waived|entering|token|revision|csrfmiddlewaretoken)$)[a-z_]{1,40}"
)
_MOST_CARRIED = 200
_OF_THE_SITUATION = ("range_m", "bursts", "called", "label", "difficulty")
# The controls that reach a roll with no fight. Any other needs the action's own `situation`, so it is left out.
_FACTS = {
    *(*_OF_THE_SITUATION, *Option, "no_block", "higher"),
    *(f"{side}_{fact.name}" for side in ("attacker", "target") for fact in dataclasses.fields(Profile)),
}


class CalculatorForm(RollForm):
    # Heads the numbers of the figure who rolls.
    roller = "Attacker"
    # Fields that it shares with other tabs, though their values would be no use to it.
    spared: ClassVar[tuple[str, ...]] = ()

    def __init__(self, kind: Kind, book: Rulebook, data: Data) -> None:
        super().__init__(kind, book, Data(dict(data.lists())))
        self.add_controls(control for control in self.action.rule_controls(book) if control.name in _FACTS)
        self.add_own_modifiers()
        self.add_numbers()

    def add_numbers(self) -> None:
        """Adds a field for each fact that the procedure would take from a sheet."""
        raise NotImplementedError

    def weapon(self) -> dict[str, Any]:
        """The attacker's, for a valid form."""
        return {"type": WeaponType.RIFLE} | self.group("weapon_")

    def opponents(self) -> dict[str, Any]:
        """The situation's `target` or `targets`, for a valid form."""
        return {"target": self.target(2, "Target", weapon={"type": WeaponType.MELEE, **self.group("parry_")})}

    def clean(self) -> dict[str, Any]:
        if self.data.get("kind") not in (None, "", self.kind):
            self.add_error(None, "The calculator has no such kind of roll. Choose one of its tabs.")
        return super().clean()

    def other_tabs(self) -> list[tuple[str, str]]:
        """The values that other tabs show, which this one carries unseen so that they are still there."""
        carried = (name for name in self.data if name not in self.fields and _CARRIED.fullmatch(name))
        values = ((name, value) for name in carried for value in self.data.getlist(name) if len(value) <= NAME_LENGTH)
        return list(islice(values, _MOST_CARRIED))

    def add_flag(self, section: str, name: str, label: str, row: str) -> None:
        """`row` is the key of the modifier that it gives."""
        self.add(section, name, fields.flag(label), modifier(self.book, self.kind, row))

    def add_skill(self, side: str) -> None:
        self.add(side, f"{side}_skill", fields.whole("Skill", required=False), "empty: unskilled")

    def add_posture(self, side: str) -> None:
        self.add(side, f"{side}_posture", fields.term("Posture", Posture, required=False))

    def add_body(self, side: str) -> None:
        bodies = [(body.key, body.label) for body in self.book.bodies]
        self.add(side, f"{side}_body", fields.choice("Body", bodies, required=False))

    def add_hurt(self, side: str) -> None:
        self.add_flag(side, f"hurt_{side}", "Has shock or stun", "wounded")
        self.add_flag(side, f"arm_{side}", "Weapon arm wounded", "weapon_arm_wounded")

    def add_quality(self) -> None:
        default = self.book.whole("default_mq")
        self.add("weapon", "weapon_mq", fields.whole("MQ", 1, required=False), f"empty: {default}")
        self.add("weapon", "weapon_dam", fields.whole("DAM"))

    def add_victim(self) -> None:
        self.add("main", "bystanders", fields.whole("Bystanders", 0, MAX_FIGURES))
        parts = [(location, location.heading) for location in self.book.locations()]
        self.add_body("target")
        self.add("target", "target_life", fields.whole("Life level", 1, 9999))
        self.add("armour", "armour_value", fields.measure("Armour value", high=10_000))
        self.add("armour", "armour_rigid", fields.flag("Rigid"))
        self.add("armour", "armour_covers", fields.several("Covers", parts, Location))

    def group(self, prefix: str) -> dict[str, Any]:
        return {
            name.removeprefix(prefix): value for name, value in self.cleaned_data.items() if name.startswith(prefix)
        }

    def _profile(self, side: str, key: int, name: str, **more: Any) -> dict[str, Any]:
        data = self.cleaned_data
        facts = {name: value for name, value in self.group(f"{side}_").items() if value is not None}
        used_for, wounded = self.book.body(facts.get("body", HUMAN)).used_for, list[Location]()
        if data.get(f"arm_{side}"):
            wounded += sorted(used_for[Use.OFF_HAND if facts.get("wrong_hand") else Use.WEAPON])
        if data.get(f"leg_{side}"):
            wounded += sorted(used_for[Use.WALKING])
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

    def target(self, key: int, name: str, **more: Any) -> dict[str, Any]:
        armour = [self.group("armour_")] if self.cleaned_data.get("armour_value") else []
        return self._profile("target", key, name, armour=armour, **more)

    def weigh(self) -> Assessment:
        data = self.cleaned_data
        facts = {
            "kind": self.kind,
            "attacker": self._profile("attacker", 1, "Attacker", weapon=self.weapon()),
            **self.opponents(),
            "bystanders": [Profile(key=100 + n, name=f"Bystander {n + 1}") for n in range(data.get("bystanders", 0))],
            "options": tuple(option for option in Option if data.get(option)),
            "block": not data.get("no_block"),
            **{name: data[name] for name in _OF_THE_SITUATION if name in data},
        }
        situation = validated(facts)
        return Assessment(FREE, [], situation, odds(situation, self.book))
