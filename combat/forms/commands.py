"""Every change to an encounter but a roll: a service, and the fields that become its arguments."""

from collections.abc import Callable
from copy import deepcopy
from decimal import Decimal
from typing import Any

from django import forms

from campaign.forms.base import EditForm
from campaign.models import Character
from campaign.terms import Location, WoundLevel
from combat.forms import fields
from combat.models import Combatant, Encounter, Side
from combat.models.encounter import GRIPS, Condition
from combat.rules.hexes import MAX_SIDE, Hex, Terrain
from combat.rules.situation import Armour
from combat.rules.terms import Movement, Posture
from combat.scene.fighter import Fighter
from combat.scene.scene import Scene
from combat.scene.sheet import Arm
from combat.services import by_hand, characters, corrections, encounters, maps, roster, turns, undo
from combat.services.fight import Fight

MAX_COPIES = 100
NOTE_LENGTH = 2000

_HEX = "[0-9]{1,2},[0-9]{1,2}"
_APPLIES = {
    "rolls": "Every d10 roll",
    "fire": "Fire only",
    "melee": "Melee only",
    "against": "Attacks against",
    "collision": "Collision rating",
}


class EncounterForm(EditForm):
    class Meta:
        model = Encounter
        fields = ["name", "range_m", "gm_notes"]


def _number(**options: Any) -> forms.Field:
    return forms.IntegerField(min_value=0, max_value=999_999_999, widget=forms.HiddenInput, **options)


def _side(**options: Any) -> forms.Field:
    return fields.choice("Side", Side.choices, Side, initial=Side.ENEMIES, **options)


def _add_party(fight: Fight) -> None:
    roster.add_characters(
        fight, list(Character.living(fight.campaign).filter(kind=Character.Kind.PLAYER).order_by("number"))
    )


def _add_bystander(fight: Fight, name: str) -> None:
    roster.add_extra(fight, Combatant.Role.BYSTANDER, name, Decimal("1.8"), Decimal(0))


def _add_object(fight: Fight, name: str, size_m: Decimal, speed_m: Decimal) -> None:
    roster.add_extra(fight, Combatant.Role.OBJECT, name, size_m, speed_m)


def _service(fight: Fight, fighter: Fighter, arm: Arm, **values: Any) -> None:
    if values["mq"] == arm.mq:
        del values["mq"]
    known = {name: value for name, value in values.items() if value is not None}
    by_hand.change_sheet(fight, fighter, characters.servicing(arm.row.number, **known))


def _repair(fight: Fight, fighter: Fighter, arm: Arm) -> None:
    fight.set(arm.row, dam=0, jammed=False)
    fight.say(fighter, f"'s {arm.name} is repaired.")


def _cover(fight: Fight, fighter: Fighter, value: Decimal, covers: list[Location]) -> None:
    by_hand.set_cover(fight, fighter, Armour(name="cover", value=value, rigid=True, covers=tuple(covers)))


def _condition(fight: Fight, fighter: Fighter | None, name: str, modifier: int | None, **rest: Any) -> None:
    by_hand.add_condition(fight, fighter, Condition(name=name, modifier=modifier or 0, **rest))


def _paint(fight: Fight, places: str, terrain: Terrain | None) -> None:
    maps.paint(fight, dict.fromkeys(map(Hex.named, places.split())), terrain)


_FIGHTER = {"fighter": _number()}
_ARM = {**_FIGHTER, "arm": _number()}
_HIDDEN = fields.flag("Hidden")
_APPLIES_TO = fields.choice("Applies to", _APPLIES.items(), initial="rolls")

COMMANDS: dict[str, tuple[Callable[..., object], dict[str, forms.Field]]] = {
    "start": (encounters.start, {}),
    "end": (encounters.end, {}),
    "note": (encounters.note, {"text": fields.text("GM note", required=True, max_length=NOTE_LENGTH)}),
    "undo": (undo.undo, {}),
    "redo": (undo.redo, {}),
    "accept": (corrections.accept, {"number": _number()}),
    "next": (turns.next_action, {}),
    "call": (turns.call, _FIGHTER),
    "hasten": (turns.hasten, {**_FIGHTER, "index": _number()}),
    "win_tie": (turns.win_tie, _FIGHTER),
    "get_up": (turns.get_up, _FIGHTER),
    "reload": (turns.reload, _ARM),
    "party": (_add_party, {}),
    "characters": (
        roster.add_characters,
        {
            "characters": fields.several("Characters", ()),
            "side": fields.choice("Side", [("", "Their usual side"), *Side.choices], Side, required=False),
            "hidden": _HIDDEN,
        },
    ),
    "copies": (
        roster.add_copies,
        {
            "count": fields.whole("How many", 1, MAX_COPIES, initial=1),
            "template": forms.ModelChoiceField(None, to_field_name="number", empty_label=None),
            "side": _side(),
            "hidden": _HIDDEN,
        },
    ),
    "bystander": (_add_bystander, {"name": fields.text("Name", placeholder="Bystander")}),
    "object": (
        _add_object,
        {
            "name": fields.text("Name", placeholder="Object"),
            "size_m": fields.measure("Size (m)", high=10_000, initial=6),
            "speed_m": fields.measure("Speed (m an action)", initial=0),
        },
    ),
    "remove": (roster.withdraw, _FIGHTER),
    "posture": (by_hand.set_posture, {**_FIGHTER, "posture": fields.term("Posture", Posture)}),
    "knock_down": (by_hand.knock_down, _FIGHTER),
    "movement": (by_hand.set_movement, {**_FIGHTER, "movement": fields.term("Movement", Movement)}),
    "side_movement": (by_hand.set_side_movement, {"side": _side(), "movement": fields.term("Movement", Movement)}),
    "draw": (by_hand.draw, {**_FIGHTER, "arm": _number(required=False)}),
    "grip": (
        by_hand.set_grip,
        {**_FIGHTER, "grip": fields.choice("Grip", zip(GRIPS, GRIPS, strict=True)), "on": fields.flag("On")},
    ),
    "hide": (by_hand.set_hidden, {**_FIGHTER, "hidden": _HIDDEN}),
    "details": (
        by_hand.set_details,
        {
            **_FIGHTER,
            "label": fields.text("Label", required=True),
            "side": _side(),
            "size_m": fields.measure("Size (m)", high=10_000),
            "speed_m": fields.measure("Speed (m an action)"),
        },
    ),
    "wound": (
        by_hand.wound,
        {
            **_FIGHTER,
            "level": fields.choice("Wound", WoundLevel.choices()[1:], WoundLevel, initial="light"),
            "location": fields.term("Location", Location, initial="upper_torso"),
            "stunning": fields.flag("Stun"),
        },
    ),
    "heal": (by_hand.heal, {**_FIGHTER, "number": _number()}),
    "service": (
        _service,
        {
            **_ARM,
            "rounds": fields.whole("Rounds", high=99_999, required=False),
            "mq": fields.whole("MQ", 1),
            "dam": fields.whole("DAM", high=9999),
            "jammed": fields.flag("Jammed"),
        },
    ),
    "repair": (_repair, _ARM),
    "cover": (
        _cover,
        {
            **_FIGHTER,
            "value": fields.measure("Armour value", high=10_000, initial=2),
            "covers": fields.several(
                "Hides", Location.choices(), Location, required=True, initial=("lower_torso", "leg", "foot")
            ),
        },
    ),
    "uncover": (lambda fight, fighter: by_hand.set_cover(fight, fighter, None), _FIGHTER),
    "condition": (
        _condition,
        {
            **_FIGHTER,
            "name": fields.text("Condition or reason", required=True),
            "modifier": fields.whole("Modifier", -99, required=False),
            "applies": _APPLIES_TO,
            "skips": fields.flag("Skips actions"),
        },
    ),
    "scene_modifier": (
        lambda fight, **values: _condition(fight, None, **values),
        {
            "name": fields.text("Reason", required=True, placeholder="Darkness"),
            "modifier": fields.whole("Modifier", -99),
            "applies": _APPLIES_TO,
        },
    ),
    "clear": (
        by_hand.clear_condition,
        {"fighter": _number(required=False), "name": fields.text("Name", required=True)},
    ),
    "map": (
        maps.lay_out,
        {
            "columns": fields.whole("Columns", 2, MAX_SIDE),
            "rows": fields.whole("Rows", 2, MAX_SIDE),
            "hex_m": fields.measure("Metres per hex", high=1000, help_text="0.6 is Rhand's 2 feet."),
        },
    ),
    "unmap": (maps.put_away, {}),
    "paint": (
        _paint,
        {
            "places": forms.RegexField(rf"^{_HEX}( {_HEX})*$", max_length=6 * MAX_SIDE**2),
            "terrain": fields.term("Terrain", Terrain, required=False),
        },
    ),
    "door": (
        lambda fight, place: maps.swing_door(fight, Hex.named(place)),
        {"place": forms.RegexField(f"^{_HEX}$", strip=True)},
    ),
    "place": (
        lambda fight, fighter, place: maps.place_figure(fight, fighter, Hex.named(place) if place else None),
        {**_FIGHTER, "place": forms.RegexField(f"^{_HEX}$", required=False, strip=True)},
    ),
    "face": (maps.turn_figure, {**_FIGHTER, "facing": fields.whole("Facing", high=5)}),
}

# These may bring removed rows back.
REWINDING = ("undo", "redo")
AFTER_THE_END = (*REWINDING, "note")


class CommandForm(forms.Form):
    def __init__(self, name: str, scene: Scene, data: Any = None, suffix: object = "", **initial: Any) -> None:
        super().__init__(data, initial=initial, auto_id=f"{name}{suffix}-%s")
        self.command, self.scene = name, scene
        self.service, declared = COMMANDS[name]
        self.fields = deepcopy(declared)
        roster = Character.living(scene.campaign).exclude(kind=Character.Kind.COPY)
        if isinstance(field := self.fields.get("template"), forms.ModelChoiceField):
            field.queryset = roster.exclude(kind=Character.Kind.PLAYER).order_by("-kind", "name")
        if name == "characters":
            named = roster.exclude(kind=Character.Kind.TEMPLATE).order_by("-kind", "name")
            self.absent = [character for character in named if not scene.has(character)]
            known = {str(character.number): character for character in self.absent}
            choices = ((number, character.name) for number, character in known.items())
            self.fields["characters"] = fields.several("Characters", choices, known.get, required=True)

    def clean_fighter(self) -> Fighter | None:
        number = self.cleaned_data["fighter"]
        fighter = self.scene.fighters.get(number)
        if number is not None and not (fighter and fighter.present):
            raise forms.ValidationError("That figure is not in this encounter.")
        return fighter

    def clean_arm(self) -> Arm | None:
        number, fighter = self.cleaned_data["arm"], self.cleaned_data.get("fighter")
        arm: Arm | None = fighter and fighter.sheet.arm(number)
        if number is not None and arm is None:
            raise forms.ValidationError("That figure does not carry that weapon.")
        return arm

    def clean_hex_m(self) -> Decimal:
        metres: Decimal = self.cleaned_data["hex_m"]
        if not metres:
            raise forms.ValidationError("A hex must be more than 0 m across.")
        return metres

    def run(self, fight: Fight) -> None:
        self.service(fight, **self.cleaned_data)
