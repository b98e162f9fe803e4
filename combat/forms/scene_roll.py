"""The roll form of a running encounter.

The fields listed in `auto` follow the scene: the server fills them in, whatever was sent. The page takes a
name off that list when the GM sets the field himself. So a quick click can never roll on a stale range.
"""

from decimal import Decimal
from functools import cached_property
from typing import Any

from django import forms

from campaign.models.character import SKILLS
from campaign.terms import RefusedError
from combat.forms import fields
from combat.forms.roll import FIRING, Data, RollForm, as_data
from combat.forms.suggestions import ZONE_M, Suggestions, arms_for, usual_kind, usual_target
from combat.models import Entry
from combat.rules.situation import Figure, Situation
from combat.rules.terms import Kind, Movement, Option, Posture
from combat.scene.fighter import Fighter
from combat.scene.scene import Scene
from combat.scene.sheet import Arm
from combat.services import rolls

# The conditions that modify each kind of roll.
_APPLYING = {
    Kind.FIRE: ("rolls", "fire"),
    Kind.AREA_FIRE: ("rolls", "fire"),
    Kind.MELEE: ("rolls", "melee"),
    Kind.COLLISION: ("collision",),
    Kind.UNJAM: ("rolls",),
    Kind.TASK: ("rolls",),
}
_UNARMED = {
    Kind.FIRE: "has no firearm",
    Kind.AREA_FIRE: "has no weapon that can use area fire",
    Kind.UNJAM: "has no jammed weapon",
}


def _listed(fighters: list[Fighter]) -> list[tuple[int, str]]:
    return [(f.number, f"{f.label} ({fallen})" if (fallen := f.sheet.fallen) else f.label) for f in fighters]


class SceneRollForm(RollForm):
    def __init__(self, scene: Scene, data: Data, correcting: Entry | None = None, fresh: bool = False) -> None:
        """A `fresh` form takes at most its actor, kind and target from `data`, and fills in the rest."""
        actor = scene.numbered(data.get("actor")) or scene.up or next(iter(scene.present), None)
        if actor is None:
            raise RefusedError("there is nobody in the encounter")
        kind = Kind(str(data["kind"])) if data.get("kind") in list(Kind) else usual_kind(actor)
        self.scene, self.actor, self.correcting = scene, actor, correcting
        self.arms = arms_for(actor, kind)
        values = self._fresh_values(kind, scene.numbered(data.get("target"))) if fresh else dict(data.lists())
        super().__init__(kind, scene.book, Data(values))
        self.target = scene.numbered(self.data.get("target")) if kind not in (Kind.TASK, Kind.UNJAM) else None
        self.arm = next((arm for arm in self.arms if str(arm.row.number) == self.data.get("weapon")), None)
        # Filled in by `check`.
        self.cost = ""
        self.aim_point: int | None = None
        self._add_figures()
        self.add_choices()
        if kind == Kind.TASK:
            self.add("chips", "free", fields.flag("Takes no action"))
        self.add("chips", "secret", fields.flag("Secret"))
        self._follow(set(self.fields) if fresh else set(str(self.data.get("auto", "")).split()))

    def _fresh_values(self, kind: Kind, target: Fighter | None) -> dict[str, list[str]]:
        actor = self.actor
        target = target if target and target is not actor else usual_target(self.scene, actor)
        weapon = self.arms[0].row.number if self.arms else 0
        if kind == Kind.MELEE and not actor.row.weapon and actor.habit.kind == Kind.MELEE:
            weapon = 0
        start = {"actor": actor.number, "kind": kind, "target": target and target.number, "weapon": weapon}
        return as_data(start | {"bursts": 1, "difficulty": "routine", "zone_m": ZONE_M, "skill": "-"})

    def _add_figures(self) -> None:
        kind, actor = self.kind, self.actor
        others = _listed([fighter for fighter in self.scene.present if fighter is not actor])
        self.add(
            "head", "actor", fields.choice("Acting", _listed([actor] if self.correcting else self.scene.present), int)
        )
        mapped = bool(self.scene.encounter.columns and actor.hex)
        if kind == Kind.AREA_FIRE:
            self.add("figures", "targets", fields.several("In the area", others, int, required=True))
            self.add("lists", "crossing", fields.several("Entering or leaving the area", others, int))
            if mapped:
                self.add("main", "target", fields.choice("Centred on", others, int, required=False))
        elif kind not in (Kind.TASK, Kind.UNJAM):
            self.add("main", "target", fields.choice("Target", others, int))
            section = "main" if kind == Kind.COLLISION else "more"
            self.add(section, "target_movement", self.movement_field("Target is", "target"))
            self.add("more", "target_posture", fields.term("Target's posture", Posture, required=False))
        if kind in FIRING and mapped:
            label = "Radius of the area (m)" if kind == Kind.AREA_FIRE else "Radius if blind (m)"
            self.add("more", "zone_m", fields.measure(label, high=1000, required=False))
        if kind in rolls.ATTACKS:
            self.add("lists", "bystanders", fields.several("Bystanders", others, int))
        if kind not in (Kind.TASK, Kind.COLLISION):
            weapons = [(arm.row.number, f"{arm.name} {arm.ammunition} {arm.trouble}".strip()) for arm in self.arms]
            weapons += [(0, "Bare hands")] * (kind == Kind.MELEE) or [(0, "None")] * (not weapons)
            self.add("main", "weapon", fields.choice("Weapon", weapons, int))
        if kind == Kind.TASK:
            character = actor.sheet.character
            levels = {name: character.skill(name) for name in (*character.skills, *SKILLS)}
            skills = [(name, f"{name} {'unskilled' if level is None else level}") for name, level in levels.items()]
            choices = [("-", "None needed"), *sorted(skills), ("?", "Another: unskilled")]
            self.add("main", "skill", fields.choice("Skill", choices))
        elif kind != Kind.UNJAM:
            self.add(
                "movement", "attacker_movement", self.movement_field("Movement", "firer", widget=forms.RadioSelect)
            )

    def _zone_m(self) -> Decimal:
        try:
            zone: Decimal | None = self.fields["zone_m"].clean(self.data.get("zone_m"))
        except (KeyError, forms.ValidationError):
            zone = None
        return ZONE_M if zone is None else zone

    def _follow(self, auto: set[str]) -> None:
        found = self.suggestions = Suggestions(self.scene, self.kind, self.actor, self.target)
        found.from_state()
        found.from_map(bool(self.data.get("blind")), self._zone_m())
        for side, fighter in (("attacker", self.actor), ("target", self.target)):
            name = f"{side}_movement"
            found.from_movement(side, fighter.movement if fighter and name in auto else self.data.get(name))
        self.followed = {
            name: value for name, value in as_data(found.values).items() if name in auto & set(self.fields)
        }
        for name, value in self.followed.items():
            self.data.setlist(name, value)
        self.data["auto"] = " ".join(self.followed)

        for name in found.mapped.intersection(self.fields):
            source = "by map" if name in auto else "by hand"
            if name == "range_m" and name not in auto:
                source = f"map: {found.values[name]}"
            if name != "behind" or found.values[name]:
                self.notes[name] = f"{self.notes[name]}, {source}" if name in self.notes else source
        if self.kind == Kind.FIRE and self.arm:
            self.note_aim(self.arm.facts())

    @property
    def per_target(self) -> str:
        """The fields that go back to following the scene when the target changes."""
        return " ".join(name for name in self.fields if name.startswith("target_") or name in self.suggestions.mapped)

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.data.get("kind") != self.kind:
            self.add_error(None, "Choose a kind of action.")
        for name in ("target", "targets", "bystanders"):
            if name in self.errors and str(self.actor.number) in self.data.getlist(name):
                self.errors[name] = self.error_class([f"{self.actor.label} cannot be his own target."])
            elif name in self.errors and not self.data.getlist(name):
                self.errors[name] = self.error_class(["Choose at least one figure."])
        if self.kind in _UNARMED and not self.arms:
            self.errors["weapon"] = self.error_class([f"{self.actor.label} {_UNARMED[self.kind]}."])
        return data

    def _defender(self, fighter: Fighter, side: str, **more: Any) -> Figure:
        rolls_too = self.kind in (Kind.MELEE, Kind.COLLISION)
        facts = self.facts(side, fighter.number, self.scene.extras(fighter, *_APPLYING[self.kind]) if rolls_too else ())
        against = self.scene.extras(fighter, "against")
        return fighter.figure(fighter.melee_arm, against=against, **facts, **more)

    @cached_property
    def deed(self) -> rolls.Deed:
        data, actor, fighters = self.cleaned_data, self.actor, self.scene.fighters
        facts = self.facts("attacker", actor.number, self.scene.extras(actor, *_APPLYING[self.kind]))
        if self.kind == Kind.TASK:
            facts["skill"] = 0 if data["skill"] == "-" else actor.sheet.character.skill(data["skill"])
        figures: dict[str, Any] = {
            "attacker": actor.figure(self.arm, **{"movement": Movement(actor.row.movement)} | facts)
        }
        aimed_at = list(dict.fromkeys(data.get("targets", [])))
        if self.kind == Kind.AREA_FIRE:
            aimed_at.sort(key=lambda number: number != data.get("target"))
            figures["targets"] = [self._defender(fighters[n], "area", crossing=n in data["crossing"]) for n in aimed_at]
        elif self.target:
            figures["target"], aimed_at = self._defender(self.target, "target"), [self.target.number]
        bystanders = (number for number in dict.fromkeys(data.get("bystanders", [])) if number not in aimed_at)
        figures["bystanders"] = [fighters[number].figure(None) for number in bystanders]

        moved = {actor: data.get("attacker_movement")} if data.get("attacker_movement") != actor.row.movement else {}
        postures = {}
        if self.target:
            if data.get("target_movement") != self.target.movement:
                moved[self.target] = data.get("target_movement")
            if data.get("target_posture") not in (None, self.target.posture):
                postures[self.target] = data["target_posture"]
        return rolls.Deed(
            self.build(**figures),
            actor,
            self.arm,
            self.target or (fighters[aimed_at[0]] if aimed_at else None),
            costs_action=data["attacker_tackling"] if self.kind == Kind.COLLISION else not data.get("free"),
            secret=data["secret"],
            movements={fighter: movement for fighter, movement in moved.items() if movement},
            postures=postures,
            inputs={name: self._kept(name) for name in (*self.fields, "kind", "waived")},
        )

    def _kept(self, name: str) -> list[str]:
        return [value for value in self.data.getlist(name) if "\0" not in value]

    def situation(self) -> Situation:
        return self.deed.situation

    def check(self, situation: Situation) -> None:
        rolls.require_possible(self.deed)
        if self.correcting:
            return
        turn = self.scene.turn()
        self.cost = rolls.pay(turn, self.deed)
        if Option.CAREFUL_AIM in situation.options and not self.actor.holds_aim:
            turn = self.scene.turn()
            action = turn.next_of(self.actor.number)
            if action and not action.shots:
                turn.take_aim(action)
                if turn.up != action.id:
                    self.aim_point, self.cost = action.point, ""

    @property
    def walled(self) -> bool:
        return self.suggestions.walled and not self.data.get("blind")

    @property
    def remedy(self) -> Arm | None:
        """The chosen weapon, if it has to be put right before it can be used."""
        return (
            self.arm if self.arm and self.arm.trouble and self.kind in rolls.ATTACKS and not self.correcting else None
        )
