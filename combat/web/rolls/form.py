"""What the encounter's roll form and the calculator share: the choices that a kind of roll offers."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.datastructures import MultiValueDict

from campaign.terms import Location, RefusedError, plain, sentence
from combat.engine.play import Assessment
from combat.geometry.hexes import Face, Heading, Hex
from combat.rules.fire import aim_row
from combat.rules.procedures import traits_of
from combat.rules.situation import Weapon
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Movement, signed
from combat.web.common import fields

Data = MultiValueDict[str, str]

FIRING = (Kind.FIRE, Kind.AREA_FIRE, Kind.BLAST)
STRIKING = (Kind.MELEE, Kind.GRAPPLE)

_MOVEMENTS = {**dict(Movement.choices()), Movement.STATIONARY: "Still", Movement.VEHICLE_EVADING: "Evading"}


# More than a roll has modifiers, and longer than any of their keys.
_MOST_WAIVED = 1000
_LONGEST_WAIVED = 120


def _as_sent(value: Any) -> str:
    if value is True:
        return "on"
    return plain(value) if isinstance(value, Decimal) else str(value)


def as_data(values: Mapping[str, Any]) -> dict[str, list[str]]:
    """Python values as a browser would send them."""
    data: dict[str, list[str]] = {}
    for name, value in values.items():
        if isinstance(value, Hex):
            data[name] = [f"{value.column},{value.row}"]
        elif isinstance(value, list | tuple):
            data[name] = [_as_sent(item) for item in value]
        elif value is None or value is False:
            data[name] = []
        else:
            data[name] = [_as_sent(value)]
    return data


def kind_in(data: Data) -> Kind | None:
    return Kind.known.get(str(data.get("kind")))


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
        # The modifiers that the GM has set aside, each as "figure:key".
        sent = data.getlist("waived")[:_MOST_WAIVED]
        self.waived = tuple(dict.fromkeys(key for key in sent if len(key) <= _LONGEST_WAIVED and key.isprintable()))
        # Sentences about choices that were sent, but that the rulebook no longer offers.
        self.withdrawn: list[str] = []

    def add(self, section: str, name: str, field: forms.Field, note: str = "") -> None:
        self.fields[name] = field
        self.layout[section].append(name)
        if note:
            self.notes[name] = note

    def value(self, key: str) -> str:
        table = traits_of(self.kind).table
        assert table is not None
        row = self.book.modifier(table, key)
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
        """Any other kind of roll has only the GM's own modifier."""
        if self.kind in FIRING:
            self._add_fire()
        elif self.kind in STRIKING:
            self._add_melee()
        elif self.kind == Kind.COLLISION:
            self._add_collision()
        elif self.kind == Kind.TASK:
            self._add_task()
        self._add_own_modifiers("attacker", "Your own modifier")
        if self.kind in STRIKING:
            self._add_own_modifiers("target", "Own modifier on the block")
        elif self.kind == Kind.COLLISION:
            self._add_own_modifiers("target", "Own modifier on the target's CR")

    def _keep_offered(self, name: str, offered: Collection[str], what: str) -> None:
        """Otherwise the form would demand that a box be unticked which it no longer shows."""
        sent = self.data.getlist(name)
        kept = [value for value in sent if value in offered]
        if kept != sent:
            self.data.setlist(name, kept)
            self.withdrawn.append(f"{what} is no longer in the rulebook, so it is left out.")

    def _add_own_modifiers(self, side: str, label: str) -> None:
        table = traits_of(self.kind).table
        section = "own" if table else "main"
        self.add(section, f"own_{side}_label", fields.text(label, placeholder="Reason"))
        self.add(section, f"own_{side}_value", fields.whole("Value", -99, required=False))
        if table is None:
            return
        rows = {row.key: f"{row.label} {signed(row.value)}" for row in self.book.own_modifiers(table)}
        self._keep_offered(f"{side}_picked", rows, "A house modifier that was ticked")
        if rows and side == "attacker":
            self.add("house", "attacker_picked", fields.several("House modifiers", rows.items()))
        elif rows:
            self.add("lists", "target_picked", fields.several("House modifiers for the target", rows.items()))

    def _add_task(self) -> None:
        self.add("main", "label", fields.text("Task", placeholder="Force the door"))
        levels = ((row.key, f"{row.label} {row.target}") for row in self.book.difficulties)
        self.add("main", "difficulty", fields.choice("Difficulty", levels))

    def _add_fire(self) -> None:
        self.add("main", "range_m", fields.measure("Range (m)"))
        if self.kind == Kind.FIRE:
            called = {"": "Anywhere"}
            for row in self.book.callable_shots():
                called[row.location] = f"{row.location.label.capitalize()} {signed(row.value)}"
            self._keep_offered("called", called, "The location that was called")
            self.add("main", "called", fields.choice("Aim at", called.items(), Location, required=False))
        if self.kind == Kind.AREA_FIRE:
            self.add("main", "bursts", fields.whole("Bursts", 1))
        else:
            self.add("chips", "careful_aim", fields.flag("Careful aim"))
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
        self.add("grips", "attacker_grounded", fields.flag("On the ground"), self.value("grounded"))
        self.add("grips", "target_grounded", fields.flag("Defender on the ground"), self.value("grounded"))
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

    def refuse(self, refusal: RefusedError) -> None:
        """Puts the rules' reason at the field that caused it."""
        name = refusal.field
        if name == "options":
            name = "careful_aim" if self.data.get("careful_aim") else "hasty"
        elif name == "speed":
            name = "attacker_speed"
        self.add_error(name if name in self.fields else None, sentence(refusal))

    def weigh(self) -> Assessment:
        """For a valid form. Raises RefusedError."""
        raise NotImplementedError

    def assess(self) -> Assessment | None:
        """The facts and their odds, or None with the reason among the form's errors."""
        if not self.is_valid():
            return None
        try:
            return self.weigh()
        except RefusedError as refusal:
            self.refuse(refusal)
            return None
