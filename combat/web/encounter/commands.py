"""Every change to an encounter but a roll: what it runs, and the fields that become the arguments."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django import forms

from campaign.forms.fields import NumberInput
from campaign.locations import Location
from campaign.models.character import MAX_WIDTH_M
from campaign.qualities import Quality
from campaign.terms import Boldness, Tactic, WoundLevel
from combat.engine.actions import exploring, order
from combat.engine.actions.door import swing_door, swing_thin_door
from combat.engine.actions.get_up import GetUp
from combat.engine.actions.grapple import LetGo
from combat.engine.actions.handling import Claim, Drop, Take
from combat.engine.actions.morale import CheckMorale, DeclineMorale
from combat.engine.actions.reload import Reload
from combat.engine.actions.ride import Expose, Seat
from combat.engine.actions.wait import StepIn
from combat.engine.edits import (
    by_hand,
    drawing,
    figure_edits,
    lighting,
    maps,
    placing,
    tactic_edits,
    vehicles,
)
from combat.engine.state.duration import MAX_TURNS
from combat.engine.state.encounter import Fog, TimeOfDay
from combat.engine.state.figure import GRIPS, MAX_COMBATANTS, VEHICLE_M
from combat.engine.state.sides import Side
from combat.engine.upkeep import reserves
from combat.geometry.hexes import MAX_SIDE
from combat.rules.terms import Movement, Posture
from combat.services import commands as runs
from combat.services import corrections, encounters, new_enemies, undo
from combat.web.common import fields
from combat.web.maps.strokes import StrokeField

MAX_COPIES = 100
NOTE_LENGTH = 2000

_HEX = "[0-9]{1,3},[0-9]{1,3}"
_APPLIES = {
    "rolls": "Every d10 roll",
    "fire": "Fire only",
    "melee": "Melee only",
    "against": "Attacks against",
    "collision": "Collision rating",
}


def _number(**options: Any) -> forms.Field:
    return forms.IntegerField(min_value=0, max_value=999_999_999, widget=forms.HiddenInput, **options)


def _side(**options: Any) -> forms.Field:
    return fields.choice("Side", Side.choices(), Side, initial=Side.ENEMIES, **options)


class CommandSpec(NamedTuple):
    run: Callable[..., object]
    fields: dict[str, forms.Field] = {}
    # These three are passed on to the service's `Command`.
    is_long: bool = False
    removed_too: bool = False
    after_the_end: bool = False
    # In a dialog that has several of its forms, the hidden field that tells them apart.
    one_for: str = ""
    # The command may lead to rolls, such as fire or a sentry's, so `run` is given `ask` for the GM's real dice.
    draws_fire: bool = False


# The names "fighter" and "arm" are part of the routes. The arguments are `figure` and `weapon`.
_FIGURE = {"fighter": _number()}
_FIGURES: dict[str, forms.Field] = {
    "fighters": forms.RegexField(
        r"^[0-9]{1,9}( [0-9]{1,9})*$", max_length=10 * MAX_COMBATANTS, widget=forms.HiddenInput
    )
}
_WEAPON = {**_FIGURE, "arm": _number()}
_ITEM = forms.CharField(max_length=32)
_PLACES = forms.RegexField(rf"^{_HEX}( {_HEX})*$", max_length=8 * MAX_SIDE**2)
_DESTINATION = {"place": fields.PlaceField(required=False), "reposition": fields.flag("Only reposition")}
_TURNS = fields.whole("Turns", 0, MAX_TURNS, required=False, help_text="Empty: until cleared.")
_ROUTE = forms.RegexField(rf"^{_HEX}( {_HEX})*$", max_length=8 * MAX_SIDE, required=False)
_UNAWARE = fields.flag("Unaware")
_HIDDEN = fields.flag("Hidden")
_ARRIVES = fields.whole("Arrives in turn", 1, 9999, required=False, help_text="Empty: when you say.")
_JOINING = {"hidden": _HIDDEN, "reserve": fields.flag("In reserve"), "arrives": _ARRIVES}
_UNCOUNTED = NumberInput(attrs={"placeholder": "uncounted"})
_USUAL = NumberInput(attrs={"placeholder": "usual"})
_SPEED = "Speed (m an action)"
_BULK: dict[str, forms.Field] = {
    "width_m": fields.measure("Width (m)", high=MAX_WIDTH_M, required=False, widget=_USUAL),
    "cover_height_m": fields.measure("Height (m)", high=100, required=False, widget=_USUAL),
}
_STURDINESS: dict[str, forms.Field] = {
    "hull": fields.measure("Armour", high=10_000, required=False),
    "structure": fields.measure("Structure", required=False, widget=_UNCOUNTED),
}
_SECRET = fields.flag("Secret")
_MOVEMENT = fields.term("Movement", Movement)
_APPLIES_TO = fields.choice("Applies to", _APPLIES.items(), initial="rolls")

COMMANDS = {
    "start": CommandSpec(runs.start),
    "end": CommandSpec(encounters.end),
    "note": CommandSpec(
        encounters.note, {"text": fields.text("GM note", required=True, max_length=NOTE_LENGTH)}, after_the_end=True
    ),
    "undo": CommandSpec(undo.undo, is_long=True, after_the_end=True),
    "redo": CommandSpec(undo.redo, is_long=True, after_the_end=True),
    "accept": CommandSpec(corrections.accept, {"number": _number()}),
    "replay": CommandSpec(corrections.replay_flagged, is_long=True, removed_too=True),
    "next": CommandSpec(runs.pass_on, draws_fire=True),
    "call": CommandSpec(runs.playing(order.Call), _FIGURE),
    "hasten": CommandSpec(runs.playing(order.Hasten), {**_FIGURE, "index": _number()}),
    "win_tie": CommandSpec(runs.playing(order.WinTie), _FIGURE),
    "step_in": CommandSpec(runs.playing(StepIn), _FIGURE),
    "start_count": CommandSpec(runs.start_count),
    "explore": CommandSpec(runs.playing(exploring.Explore)),
    "patrols": CommandSpec(runs.advance_patrols, draws_fire=True),
    "awareness": CommandSpec(runs.set_awareness, {**_FIGURES, "unaware": _UNAWARE}),
    "patrol": CommandSpec(runs.set_patrol, {**_FIGURES, "route": _ROUTE}),
    "check_morale": CommandSpec(runs.playing(CheckMorale), {"group": _number()}, draws_fire=True),
    "decline_morale": CommandSpec(runs.playing(DeclineMorale), {"group": _number()}),
    "let_go": CommandSpec(runs.playing(LetGo), _FIGURE),
    "get_up": CommandSpec(runs.playing(GetUp), {**_FIGURE, "secret": _SECRET}, draws_fire=True),
    "reload": CommandSpec(runs.playing(Reload), {**_WEAPON, "secret": _SECRET}),
    "give": CommandSpec(runs.give, {**_FIGURE, "item": _ITEM, "other": _number()}),
    "drop": CommandSpec(runs.playing(Drop), {**_FIGURE, "item": _ITEM}),
    "take": CommandSpec(runs.playing(Take), {**_FIGURE, "item": _ITEM}),
    "loot": CommandSpec(runs.loot, {"item": _ITEM, "other": _number()}),
    "claim": CommandSpec(runs.playing(Claim), {**_FIGURE, "item": _ITEM}, after_the_end=True),
    "party": CommandSpec(encounters.add_party),
    "characters": CommandSpec(
        runs.adding(encounters.add_characters),
        {
            "characters": fields.several("Characters", ()),
            "side": fields.choice("Side", [("", "Their usual side"), *Side.choices()], Side, required=False),
            "unaware": _UNAWARE,
            **_JOINING,
        },
    ),
    "copies": CommandSpec(
        runs.adding(encounters.add_copies),
        {
            "count": fields.whole("How many", 1, MAX_COPIES, initial=1),
            "template": fields.choice("Template", ()),
            "side": _side(),
            "unaware": _UNAWARE,
            **_JOINING,
        },
    ),
    "enemy": CommandSpec(
        runs.adding(new_enemies.add),
        {
            "name": fields.text("Name", placeholder=new_enemies.UNNAMED),
            "count": fields.whole("How many", 1, MAX_COPIES, initial=1),
            "quality": fields.term("Quality", Quality, initial=Quality.EXPERIENCED),
            "body": fields.choice("Body", ()),
            "armed_with": fields.choice("Weapon", (), required=False),
            "wearing": fields.several("Armour", ()),
            "side": _side(),
            "keep": fields.flag("Keep as a template"),
            "unaware": _UNAWARE,
            **_JOINING,
        },
    ),
    "bystander": CommandSpec(
        runs.adding(runs.add_bystander), {"name": fields.text("Name", placeholder="Bystander"), **_JOINING}
    ),
    "object": CommandSpec(
        runs.adding(vehicles.add),
        {
            "name": fields.text("Name", placeholder="Object"),
            "size_m": fields.measure(
                "Size (m)", high=10_000, initial=2, help_text=f"Its length. From {VEHICLE_M} m it is a vehicle."
            ),
            **_BULK,
            "speed_m": fields.measure(_SPEED, initial=0),
            **_STURDINESS,
            "mounted": fields.choice("Weapon", (), required=False),
            **_JOINING,
        },
    ),
    "bring_in": CommandSpec(reserves.bring_in, _FIGURES),
    "reserve": CommandSpec(reserves.hold_back, {**_FIGURES, "arrives": _ARRIVES}, one_for="fighters"),
    "regroup": CommandSpec(
        runs.regroup, {"members": fields.several("Figures", ()), "group": fields.choice("Into", ())}
    ),
    "vehicle": CommandSpec(
        runs.set_vehicle,
        {
            **_FIGURE,
            "speed_m": fields.measure(_SPEED),
            **_STURDINESS,
            "damage": fields.measure("Damage", required=False),
            "damage_shown": fields.measure("Damage", required=False, widget=forms.HiddenInput),
        },
    ),
    "repair_vehicle": CommandSpec(vehicles.repair, _FIGURE),
    "mount": CommandSpec(vehicles.mount, {**_FIGURE, "mounted": fields.choice("Weapon", ())}),
    "unmount": CommandSpec(vehicles.unmount, _WEAPON),
    "save_vehicle": CommandSpec(encounters.save_vehicle, {**_FIGURE, "name": fields.text("Name", required=True)}),
    "seat": CommandSpec(runs.playing(Seat), {**_FIGURE, "vehicle": _number()}),
    "expose": CommandSpec(runs.playing(Expose), {**_FIGURE, "exposed": fields.flag("Exposed")}),
    "remove": CommandSpec(runs.playing(by_hand.Withdraw), _FIGURE),
    "posture": CommandSpec(runs.pose, {**_FIGURE, "posture": fields.term("Posture", Posture)}, draws_fire=True),
    "knock_down": CommandSpec(runs.playing(by_hand.KnockDown), _FIGURE),
    "movement": CommandSpec(runs.playing(by_hand.SetMovement), {**_FIGURE, "movement": _MOVEMENT}),
    "side_movement": CommandSpec(runs.playing(by_hand.SetSideMovement), {"side": _side(), "movement": _MOVEMENT}),
    "tactic": CommandSpec(tactic_edits.set_tactic, {**_FIGURE, "tactic": fields.term("Tactic", Tactic)}),
    "boldness": CommandSpec(tactic_edits.set_boldness, {**_FIGURES, "boldness": fields.term("Boldness", Boldness)}),
    "ambush": CommandSpec(tactic_edits.set_ambush, {**_FIGURES, "attack": fields.flag("Attack")}),
    "side_tactic": CommandSpec(
        tactic_edits.set_side_tactic, {"side": _side(), "tactic": fields.term("Tactic", Tactic)}
    ),
    "draw": CommandSpec(runs.playing(by_hand.Draw), {**_FIGURE, "arm": _number(required=False)}),
    "grip": CommandSpec(
        figure_edits.set_grip,
        {**_FIGURE, "grip": fields.choice("Grip", zip(GRIPS, GRIPS, strict=True)), "on": fields.flag("On")},
    ),
    "second_weapon": CommandSpec(figure_edits.set_second_weapon, _WEAPON),
    "hide": CommandSpec(figure_edits.set_hidden, {**_FIGURE, "hidden": _HIDDEN}),
    "details": CommandSpec(
        figure_edits.set_details,
        {
            **_FIGURE,
            "label": fields.text("Label", required=True),
            "side": _side(),
            "size_m": fields.measure("Size (m)", high=10_000),
            **_BULK,
            "speed_m": fields.measure(_SPEED, required=False),
        },
    ),
    "wound": CommandSpec(
        runs.playing(by_hand.Injure),
        {
            **_FIGURE,
            "level": fields.choice("Wound", WoundLevel.choices()[1:], WoundLevel, initial="light"),
            "location": fields.choice("Location", (), Location),
            "stunning": fields.flag("Stun"),
        },
    ),
    "heal": CommandSpec(figure_edits.heal, {**_FIGURE, "number": _number()}),
    "service": CommandSpec(
        figure_edits.service,
        {
            **_WEAPON,
            "rounds": fields.whole("Rounds", high=99_999, required=False),
            "spare": fields.whole("Spare rounds", high=999_999, required=False, widget=_UNCOUNTED),
            "mq": fields.whole("MQ", 1),
            "dam": fields.whole("DAM", high=9999),
            "jammed": fields.flag("Jammed"),
        },
        one_for="arm",
    ),
    "repair": CommandSpec(runs.playing(by_hand.Repair), _WEAPON),
    "cover": CommandSpec(
        figure_edits.take_cover,
        {
            **_FIGURE,
            "value": fields.measure("Armour value", high=10_000, initial=2),
            "covers": fields.several("Hides", (), Location, required=True),
        },
    ),
    "uncover": CommandSpec(figure_edits.leave_cover, _FIGURE),
    "afflict": CommandSpec(
        runs.afflict,
        {
            **_FIGURE,
            "name": fields.text("Condition", required=True),
            "turns": fields.whole("Turns", 0, MAX_TURNS, required=False),
        },
    ),
    "condition": CommandSpec(
        runs.playing(by_hand.Afflict),
        {
            **_FIGURE,
            "name": fields.text("Condition or reason", required=True),
            "modifier": fields.whole("Modifier", -99, required=False),
            "applies": _APPLIES_TO,
            "turns": _TURNS,
            "skips": fields.flag("Skips actions"),
            "known": fields.flag("Players know"),
        },
    ),
    "scene_modifier": CommandSpec(
        figure_edits.add_condition,
        {
            "name": fields.text("Reason", required=True, placeholder="Darkness"),
            "modifier": fields.whole("Modifier", -99),
            "applies": _APPLIES_TO,
            "turns": _TURNS,
            "secret": fields.flag("Secret"),
        },
    ),
    "clear": CommandSpec(
        figure_edits.clear_condition, {"fighter": _number(required=False), "name": fields.text("Name", required=True)}
    ),
    "map": CommandSpec(
        maps.lay_out,
        {
            "columns": fields.whole("Columns", 2, MAX_SIDE),
            "rows": fields.whole("Rows", 2, MAX_SIDE),
            "hex_m": fields.measure("Metres per hex", high=1000, help_text="0.6 is Rhand's 2 feet."),
        },
    ),
    "use_map": CommandSpec(runs.use_map, {"map": fields.choice("Map", ())}),
    "unmap": CommandSpec(maps.put_away),
    "remap": CommandSpec(maps.bring_back),
    "show_fogged": CommandSpec(figure_edits.show_fogged),
    "thin_door": CommandSpec(swing_thin_door, {"door": _number()}),
    "fog": CommandSpec(
        maps.set_fog,
        {
            "fog": fields.choice("Fog", Fog.choices(), Fog),
            "sight_m": fields.measure("Sight range (m)", required=False, help_text="Empty is unlimited."),
        },
    ),
    "time_of_day": CommandSpec(
        lighting.set_time_of_day, {"time_of_day": fields.choice("Light", TimeOfDay.choices(), TimeOfDay)}
    ),
    "torch": CommandSpec(lighting.set_torch, {**_FIGURE, "lit": fields.flag("Lit")}),
    "brush": CommandSpec(runs.brush, {"places": _PLACES, "reveal": fields.flag("Reveal")}),
    "draw_on_map": CommandSpec(drawing.draw, {"stroke": StrokeField()}),
    "door": CommandSpec(swing_door, {"place": fields.PlaceField()}),
    "place": CommandSpec(runs.drag, {**_FIGURE, **_DESTINATION}, draws_fire=True),
    "place_group": CommandSpec(runs.drag_group, {**_FIGURES, **_DESTINATION}, draws_fire=True),
    "face": CommandSpec(runs.playing(placing.TurnFigure), {**_FIGURE, "facing": fields.whole("Facing", high=5)}),
    "follow_map": CommandSpec(runs.playing(placing.FollowMap), {"on": fields.flag("Movement follows the map")}),
}
