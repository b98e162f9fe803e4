"""What the encounter's roll form and the calculator share: the choices that a kind of roll offers."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.datastructures import MultiValueDict

from campaign.forms.base import sentence
from campaign.terms import Location, RefusedError
from combat.forms import fields
from combat.rules.fire import aim_row
from combat.rules.odds import Odds, odds
from combat.rules.situation import Extra, Figure, Situation, Weapon
from combat.rules.tables import ModifierTable, Rulebook
from combat.rules.terms import Face, Heading, Kind, Movement, Option, signed

Data = MultiValueDict[str, str]

TABS = {Kind.FIRE: "Fire", Kind.AREA_FIRE: "Area", Kind.MELEE: "Strike", Kind.COLLISION: "Collide", Kind.TASK: "Task"}
FIRING = (Kind.FIRE, Kind.AREA_FIRE)

_TABLES: dict[Kind, ModifierTable] = {
    Kind.FIRE: "fire_modifiers",
    Kind.AREA_FIRE: "fire_modifiers",
    Kind.MELEE: "melee_modifiers",
    Kind.COLLISION: "collision_modifiers",
}
_MOVEMENTS = {**dict(Movement.choices()), Movement.STATIONARY: "Still", Movement.VEHICLE_EVADING: "Evading"}


def as_data(values: Mapping[str, Any]) -> dict[str, list[str]]:
    """Python values as a browser would send them."""
    data = {}
    for name, value in values.items():
        items = value if isinstance(value, list) else [] if value is None or value is False else [value]
        data[name] = ["on" if item is True else str(item) for item in items]
    return data


class RollForm(forms.Form):
    """Always bound. A field named `attacker_x` or `target_x` sets the fact `x` of that figure."""

    data: Data

    def __init__(self, kind: Kind, book: Rulebook, data: Data) -> None:
        super().__init__(data)
        self.kind, self.book = kind, book
        # Field names by the part of the form that shows them.
        self.layout: dict[str, list[str]] = defaultdict(list)
        # Shown beside a field: the value of a choice, or where a filled-in value came from.
        self.notes: dict[str, str] = {}

    def add(self, section: str, name: str, field: forms.Field, note: str = "") -> None:
        self.fields[name] = field
        self.layout[section].append(name)
        if note:
            self.notes[name] = note

    def value(self, key: str) -> str:
        row = self.book.modifier(_TABLES[self.kind], key)
        return signed(row.value) if row.enabled else "off"

    def _harder(self, key: str) -> str:
        return signed(-self.book.whole(f"{key}_levels") * self.book.whole("level_points"))

    def note_aim(self, weapon: Weapon) -> None:
        key = aim_row(weapon)
        self.notes["careful_aim"] = signed(self.book.whole(key) if key else 0)

    def movement_field(self, label: str, role: str, **options: Any) -> forms.Field:
        valued = {row.key for row in self.book.fire_modifiers} if self.kind in FIRING else set()
        choices = (
            (key, f"{name} {self.value(f'{role}_{key}')}" if f"{role}_{key}" in valued else name)
            for key, name in _MOVEMENTS.items()
        )
        return fields.choice(label, choices, Movement, required=False, **options)

    def add_choices(self) -> None:
        if self.kind in FIRING:
            self._add_fire()
        elif self.kind == Kind.MELEE:
            self._add_melee()
        elif self.kind == Kind.COLLISION:
            self._add_collision()
        elif self.kind == Kind.TASK:
            self.add("main", "label", fields.text("Task", placeholder="Force the door"))
            levels = ((row.key, f"{row.label} {row.target}") for row in self.book.difficulties)
            self.add("main", "difficulty", fields.choice("Difficulty", levels))
        own = self.book.own_modifiers(_TABLES[self.kind]) if self.kind in _TABLES else []
        rows = [(row.key, f"{row.label} {signed(row.value)}") for row in own]
        whose = {"attacker": "Your own modifier"}
        if self.kind in (Kind.MELEE, Kind.COLLISION):
            whose["target"] = (
                "Own modifier on the block" if self.kind == Kind.MELEE else "Own modifier on the target's CR"
            )
        for side, label in whose.items():
            section = "main" if self.kind in (Kind.TASK, Kind.UNJAM) else "own"
            self.add(section, f"own_{side}_label", fields.text(label, placeholder="Reason"))
            self.add(section, f"own_{side}_value", fields.whole("Value", -99, required=False))
            if rows:
                name = "House modifiers" if side == "attacker" else "House modifiers for the target"
                self.add("house" if side == "attacker" else "lists", f"{side}_picked", fields.several(name, rows))

    def _add_fire(self) -> None:
        self.add("main", "range_m", fields.measure("Range (m)"))
        if self.kind == Kind.FIRE:
            called = [
                (r.location, f"{r.location.label.capitalize()} {signed(r.value)}") for r in self.book.callable_shots()
            ]
            self.add("main", "called", fields.choice("Aim at", [("", "Anywhere"), *called], Location, required=False))
            self.add("chips", "careful_aim", fields.flag("Careful aim"))
        else:
            self.add("main", "bursts", fields.whole("Bursts", 1))
        self.add("chips", "hasty", fields.flag("Hasty"), self._harder("hasty"))
        self.add("chips", "blind", fields.flag("Blind"), self._harder("blind"))
        if self.kind == Kind.FIRE:
            self.add("chips", "crowd", fields.flag("Crowd"), self.value("crowd"))
        self.add("grips", "attacker_wrong_hand", fields.flag("Wrong hand"), self.value("wrong_hand"))
        self.add("grips", "attacker_two_weapons", fields.flag("Two weapons"), self.value("two_weapons"))

    def _add_melee(self) -> None:
        high = self.value("higher")
        ground = [("", "Level"), ("attacker", f"Attacker higher {high}"), ("target", f"Defender higher {high}")]
        self.add("main", "higher", fields.choice("Ground", ground, required=False))
        self.add("chips", "behind", fields.flag("From behind"), self.value("behind"))
        self.add("chips", "surprise", fields.flag("Surprise"), self.value("surprise"))
        self.add("chips", "hasty", fields.flag("Hasty"), self._harder("hasty"))
        self.add("chips", "close_combat", fields.flag("Close combat"))
        self.add("chips", "no_block", fields.flag("No block"))
        self.add("grips", "attacker_wrong_hand", fields.flag("Wrong hand"), self.value("wrong_hand"))
        self.add("grips", "attacker_two_weapons", fields.flag("Two weapons"), self.value("two_weapons"))
        self.add("grips", "attacker_one_handed", fields.flag("One hand only"))
        self.add("grips", "target_shield", fields.flag("Defender's shield"), self.value("shield"))
        self.add("grips", "target_wrong_hand", fields.flag("Defender's wrong hand"), self.value("wrong_hand"))
        self.add("grips", "target_one_handed", fields.flag("Defender's one hand only"))

    def _add_collision(self) -> None:
        headings = [(key, f"{name} {self.value(f'heading_{key}')}") for key, name in Heading.choices()]
        faces = [(key, f"{name} {self.value(f'hits_{key}')}") for key, name in Face.choices()]
        self.add("main", "target_speed", fields.whole("Target's speed", high=999))
        self.add("main", "attacker_speed", fields.whole("Speed", high=999))
        self.add("main", "attacker_heading", fields.choice("Going", headings, Heading))
        self.add("main", "target_struck_on", fields.choice("Face struck", faces, Face))
        self.add("chips", "attacker_tackling", fields.flag("Tackle"), f"speed {self.book.whole('tackle_speed')}")
        self.add("chips", "target_unaware", fields.flag("Target is unaware"), self.value("other_unaware"))
        self.add("more", "target_heading", fields.choice("Target is going", headings, Heading))
        self.add("more", "attacker_struck_on", fields.choice("Mover's face struck", faces, Face))
        self.add("grips", "attacker_unaware", fields.flag("Mover is unaware"), self.value("other_unaware"))

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for side in ("attacker", "target"):
            if data.get(f"own_{side}_label") and data.get(f"own_{side}_value", 0) is None:
                self.add_error(f"own_{side}_value", "Give the modifier a value, such as -2.")
        return data

    def facts(self, side: str, key: int, extras: tuple[Extra, ...] = ()) -> dict[str, Any]:
        """What the form says about one figure."""
        data = self.cleaned_data
        named = ((name.removeprefix(f"{side}_"), value) for name, value in data.items() if name.startswith(f"{side}_"))
        facts = {name: value for name, value in named if name in Figure.model_fields and value is not None}
        if value := data.get(f"own_{side}_value"):
            extras = (*extras, Extra(label=data[f"own_{side}_label"] or "GM's modifier", value=value))
        waived = (item.partition(":") for item in self.data.getlist("waived"))
        return facts | {
            "key": key,
            "extras": extras,
            "picked": tuple(facts.get("picked", ())),
            "higher": data.get("higher") == side,
            "waived": tuple(name for figure, _, name in waived if figure == str(key) and name.isprintable()),
        }

    def build(self, **figures: Any) -> Situation:
        data = self.cleaned_data
        given = {name: data[name] for name in ("range_m", "bursts", "called", "label", "difficulty") if name in data}
        options = tuple(option for option in Option if data.get(option))
        return Situation(kind=self.kind, options=options, block=not data.get("no_block"), **given, **figures)

    def situation(self) -> Situation:
        raise NotImplementedError

    def refuse(self, refusal: RefusedError) -> None:
        """Puts the rules' reason at the field that caused it."""
        name = refusal.field
        if name == "options":
            name = next((option for option in ("careful_aim", "hasty") if self.cleaned_data.get(option)), None)
        name = {"speed": "attacker_speed"}.get(name or "", name)
        self.add_error(name if name in self.fields else None, sentence(refusal))

    def check(self, situation: Situation) -> None:
        """Raises RefusedError for whatever the rules alone cannot know."""

    def assess(self) -> tuple[Situation, Odds] | None:
        """The facts and their odds, or None with the reason among the form's errors."""
        if not self.is_valid():
            return None
        try:
            situation = self.situation()
            chances = odds(situation, self.book)
            self.check(situation)
        except RefusedError as refusal:
            self.refuse(refusal)
            return None
        return situation, chances
