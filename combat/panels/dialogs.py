"""The encounter screen's dialogs."""

from decimal import Decimal
from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from campaign.models import Character
from campaign.terms import RefusedError, Tactic
from combat.display.equipment import handling
from combat.engine import pace, tactic_edits, tactics
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.map_grid import Grid
from combat.engine.sheet import Carried
from combat.engine.site import grid_of
from combat.forms.commands import CommandForm
from combat.models import Map, Side
from combat.models.encounter import GRIPS, OBVIOUS
from combat.panels.differences import difference_of
from combat.rules.terms import Movement, Posture
from combat.services import corrections

# Changed rolls that the replay's dialog spells out. It counts the rest.
MOST_DIFFERENCES = 200


class _TacticChoice(NamedTuple):
    value: str
    label: str
    meaning: str


_TACTICS = (
    _TacticChoice(Tactic.HOLD, "Hold", "Never moves"),
    _TacticChoice(Tactic.ADVANCE, "Advance", "Moves only to get a shot"),
    _TacticChoice(Tactic.CHARGE, "Charge", "Closes and strikes"),
    _TacticChoice(Tactic.BY_HAND, "By hand", "Play NPCs stops when he is up"),
)


class _SideTactic(NamedTuple):
    side: Side
    # None unless all of its NPCs share one.
    chosen: Tactic | None


def _side_tactics(fight: Fight) -> list[_SideTactic]:
    sides = []
    for side in Side:
        if held := {tactics.tactic_of(figure) for figure in tactic_edits.npcs_of(fight, side)}:
            sides.append(_SideTactic(side, held.pop() if len(held) == 1 else None))
    return sides


def render(template: str, fight: Fight, **context: Any) -> SafeString:
    context |= {"fight": fight, "encounter": fight.encounter, "slug": fight.campaign.slug}
    return mark_safe(render_to_string(template, context))


def _form(fight: Fight, failed: CommandForm | None, name: str, suffix: object = "", **initial: Any) -> CommandForm:
    """A dialog's form: the one that failed, with what was typed, or else a new one."""
    if failed and failed.command == name and (name != "service" or str(suffix) == failed.data.get("arm")):
        return failed
    return CommandForm(name, fight, suffix=suffix, **initial)


class MapForms(NamedTuple):
    # None when the campaign has no other map.
    choose: CommandForm | None
    grid: CommandForm
    fog: CommandForm
    # The campaign's map that the encounter has, whether or not it is put away.
    map: Map | None
    # The map has another grid than the encounter, which Undo has taken back.
    outdated: bool


def map_form(fight: Fight, failed: CommandForm | None, suffix: str = "") -> MapForms:
    encounter = fight.encounter
    map = fight.maps[encounter.map_number] if encounter.map_number else None
    choose = _form(fight, failed, "use_map", suffix, map=encounter.map_number)
    others = [option for option in choose["map"] if option.data["value"] != encounter.map_number]
    columns = encounter.columns or encounter.columns_put_away or 20
    return MapForms(
        choose=choose if others else None,
        grid=_form(fight, failed, "map", suffix, columns=columns, rows=encounter.rows or 14, hex_m=encounter.hex_m),
        fog=_form(fight, failed, "fog", suffix, fog=encounter.fog, sight_m=encounter.sight_m),
        map=map,
        outdated=map is not None and Grid.of(map) != grid_of(encounter),
    )


def adding(fight: Fight, failed: CommandForm | None) -> dict[str, Any]:
    forms = {name: _form(fight, failed, name) for name in ("characters", "copies", "bystander", "object")}
    absent = list(forms["characters"].offered.values())
    party = [character.name for character in absent if character.kind == Character.Kind.PLAYER]
    return {"forms": forms, "party": party, "absent": absent}


class _Servicing(NamedTuple):
    weapon: Carried
    form: CommandForm


def _servicing(fight: Fight, figure: Figure, weapon: Carried, failed: CommandForm | None) -> _Servicing:
    state = {"rounds": weapon.rounds, "mq": weapon.mq, "dam": weapon.row.dam, "jammed": weapon.row.jammed}
    state["spare"] = weapon.row.spare
    form = _form(fight, failed, "service", weapon.number, fighter=figure.number, arm=weapon.number, **state)
    if weapon.rounds is None:
        del form.fields["rounds"], form.fields["spare"]
    return _Servicing(weapon, form)


def _figure_forms(fight: Fight, figure: Figure, failed: CommandForm | None) -> dict[str, CommandForm]:
    row = figure.row
    initial: dict[str, dict[str, Any]] = {
        "wound": {},
        "condition": {},
        "cover": {"value": Decimal(row.cover["value"]), "covers": row.cover["covers"]} if row.cover else {},
        "details": {
            "label": row.label,
            "side": row.side,
            "size_m": figure.sheet.character.height_m,
            "speed_m": row.speed_m,
        },
    }
    return {name: _form(fight, failed, name, fighter=figure.number, **values) for name, values in initial.items()}


def _figure(fight: Fight, figure: Figure, failed: CommandForm | None) -> SafeString:
    turn = fight.turn()
    pending = [action for action in turn.of(figure.number) if fight.encounter.running and turn.ready(action)]
    held = {condition.name for condition in figure.conditions}
    return render(
        "encounter/figure.html",
        fight,
        figure=figure,
        forms=_figure_forms(fight, figure, failed),
        weapons=[_servicing(fight, figure, weapon, failed) for weapon in figure.sheet.weapons],
        handling=handling(fight, figure),
        failed=failed.command if failed else "",
        pending=pending,
        waiting=fight.up is not figure,
        tied=fight.figures.get(turn.tied_ahead(figure.number) or 0),
        postures=Posture.choices(),
        movements=Movement.choices(),
        movement=pace.shown(fight, figure),
        tactics=_TACTICS,
        tactic=tactics.tactic_of(figure),
        tactic_is_for_forecasts=figure.is_players,
        grips=[(grip, getattr(figure.row, grip)) for grip in GRIPS],
        obvious=[name for name in OBVIOUS if name not in held],
    )


def _scene(fight: Fight, failed: CommandForm | None) -> SafeString:
    # Each side that has anyone, with the movement that they all share, if they do.
    sides = []
    for side in Side:
        moves = {
            pace.shown(fight, figure) for figure in fight.present if figure.row.side == side and not figure.inanimate
        }
        if moves:
            sides.append((side, moves.pop() if len(moves) == 1 else None))
    forms = {"modifier": _form(fight, failed, "scene_modifier"), "map": map_form(fight, failed)}
    return render(
        "encounter/scene.html",
        fight,
        forms=forms,
        sides=sides,
        movements=Movement.choices(),
        side_tactics=_side_tactics(fight),
        tactics=_TACTICS,
    )


def _replay(fight: Fight) -> SafeString:
    outcomes = corrections.replay_flagged(corrections.with_removed_rows(fight))
    differences = [(outcome.entry.number, difference_of(outcome)) for outcome in outcomes]
    changed = [(number, difference) for number, difference in differences if difference.was != difference.now]
    return render(
        "encounter/replay.html",
        fight,
        changed=changed[:MOST_DIFFERENCES],
        unlisted=len(changed[MOST_DIFFERENCES:]),
        same=len(differences) - len(changed),
    )


def dialog(fight: Fight, name: str, failed: CommandForm | None = None) -> SafeString:
    """`name` is "add", "scene", "replay" or a figure's number."""
    if name == "scene":
        return _scene(fight, failed)
    if name == "add":
        return render("encounter/add_dialog.html", fight, **adding(fight, failed))
    if name == "replay":
        return _replay(fight)
    figure = fight.numbered(name)
    if figure is None:
        raise RefusedError("that figure is not in this encounter")
    return _figure(fight, figure, failed)
