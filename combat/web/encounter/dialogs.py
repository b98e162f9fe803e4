"""The encounter screen's dialogs."""

from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from campaign.terms import Boldness, CharacterKind, RefusedError, Tactic
from combat.engine.board import fog, pace
from combat.engine.edits import tactic_edits
from combat.engine.state.battle_map import BattleMap
from combat.engine.state.encounter import TimeOfDay
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.map_grid import Grid
from combat.engine.state.sides import Side
from combat.engine.state.site import grid_of
from combat.engine.tactics import tactics
from combat.engine.upkeep import groups
from combat.rules.terms import Movement
from combat.services import corrections, encounters
from combat.services.fights import load_apart
from combat.services.left_on import PACES
from combat.web.encounter import figure_dialog
from combat.web.encounter.command_form import CommandForm
from combat.web.encounter.conditions import borne
from combat.web.encounter.groups import Group, numbers, summed_up
from combat.web.log.differences import difference_of

# Entries that the replay's dialog spells out. It counts the rest.
MOST_DIFFERENCES = 200


class _TacticChoice(NamedTuple):
    value: str
    label: str
    meaning: str


_TACTICS = (
    _TacticChoice(Tactic.HOLD, "Hold", "Never moves"),
    _TacticChoice(Tactic.ADVANCE, "Advance", "Moves only to get a shot"),
    _TacticChoice(Tactic.CHARGE, "Charge", "Closes and strikes"),
    _TacticChoice(Tactic.SKIRMISH, "Skirmish", "Takes cover, flanks and falls back, by the odds"),
    _TacticChoice(Tactic.BY_HAND, "By hand", "Play NPCs stops when he is up"),
)


class _SideTactic(NamedTuple):
    side: Side
    # None unless all of its NPCs share one.
    chosen: Tactic | None
    skirmishers: "_Skirmishers | None"


class _Skirmishers(NamedTuple):
    numbers: str
    # None unless they all share one.
    boldness: Boldness | None


def _skirmishers(figures: list[Figure]) -> _Skirmishers | None:
    found = [figure for figure in figures if tactics.tactic_of(figure) == Tactic.SKIRMISH]
    return _Skirmishers(numbers(found), tactic_edits.shared_boldness(found)) if found else None


def _side_tactics(fight: Fight) -> list[_SideTactic]:
    sides = []
    for side in Side:
        npcs = tactic_edits.npcs_of(fight, side)
        if held := set(map(tactics.tactic_of, npcs)):
            sides.append(_SideTactic(side, held.pop() if len(held) == 1 else None, _skirmishers(npcs)))
    return sides


def render(template: str, fight: Fight, **context: Any) -> SafeString:
    context |= {"fight": fight, "encounter": fight.encounter, "slug": fight.campaign.slug}
    return mark_safe(render_to_string(template, context))


class MapForms(NamedTuple):
    # None when the campaign has no other map.
    choose: CommandForm | None
    grid: CommandForm
    fog: CommandForm
    # The campaign's map that the encounter has, whether or not it is put away.
    map: BattleMap | None
    # The encounter is on an older grid than the map, because Undo took the change back.
    outdated: bool
    # The labels of the figures that were hidden by putting the map away.
    fogged: list[str]


def map_form(fight: Fight, failed: CommandForm | None, suffix: str = "") -> MapForms:
    encounter = fight.encounter
    map = fight.maps[encounter.map_number] if encounter.map_number else None
    choose = CommandForm.shown("use_map", fight, failed, suffix, map=encounter.map_number)
    others = [option for option in choose["map"] if option.data["value"] != encounter.map_number]
    columns = encounter.columns or encounter.columns_put_away or 20
    return MapForms(
        choose=choose if others else None,
        grid=CommandForm.shown(
            "map", fight, failed, suffix, columns=columns, rows=encounter.rows or 14, hex_m=encounter.hex_m
        ),
        fog=CommandForm.shown("fog", fight, failed, suffix, fog=fog.in_force(fight), sight_m=encounter.sight_m),
        map=map,
        outdated=map is not None and Grid.of(map) != grid_of(encounter),
        fogged=[figure.label for figure in fog.kept_unseen(fight)],
    )


def adding(fight: Fight, failed: CommandForm | None) -> dict[str, Any]:
    names = ("characters", "copies", "enemy", "bystander", "object")
    forms = {name: CommandForm.shown(name, fight, failed) for name in names}
    absent = list(forms["characters"].offered.values())
    players = [character for character in absent if character.kind == CharacterKind.PLAYER]
    coming = encounters.party_for(fight) if players else []
    party = [character.name for character in players if character in coming]
    busy = [character.name for character in players if character not in coming]
    return {"forms": forms, "party": party, "busy": busy, "absent": absent}


class _Group(NamedTuple):
    shown: Group
    # The members that are in reserve, as `fighters`.
    in_reserve: str
    all_in_reserve: bool
    # Puts the members that are still fighting in reserve, if any are.
    form: CommandForm | None
    skirmishers: _Skirmishers | None
    # Those members, as `fighters`. Whether all of them are alert, all are unaware, and any is on the map.
    standing: str
    alert: bool
    unaware: bool
    placed: bool


def _groups(fight: Fight, failed: CommandForm | None) -> SafeString:
    listed = []
    for number, members in groups.groups(fight).items():
        held_back = [figure for figure in members if figure.reserve]
        arrives = held_back[0].arrives if held_back else None
        fighting = [figure for figure in members if not (figure.sheet.fallen or figure.gave_up)]
        standing, unaware = numbers(fighting), [figure.unaware for figure in fighting]
        watch = standing, not any(unaware), all(unaware), any(figure.hex for figure in fighting)
        form = CommandForm.shown("reserve", fight, failed, fighters=standing, arrives=arrives) if standing else None
        shown, skirmishers = summed_up(number, members), _skirmishers(fighting)
        listed.append(_Group(shown, numbers(held_back), held_back == members, form, skirmishers, *watch))
    return render("encounter/groups.html", fight, groups=listed, form=CommandForm.shown("regroup", fight, failed))


def _side_movements(fight: Fight) -> list[tuple[Side, Movement | None]]:
    """Each side whose movement the map does not decide, with the movement that all its figures share, if they do."""
    sides = []
    for side in Side:
        figures = [figure for figure in fight.present if figure.side == side and not figure.inanimate]
        if any(not (pace.follows_map(fight, figure) or figure.riding or figure.reserve) for figure in figures):
            moves = {pace.shown(fight, figure) for figure in figures}
            sides.append((side, moves.pop() if len(moves) == 1 else None))
    return sides


def _scene(fight: Fight, failed: CommandForm | None) -> SafeString:
    forms = {"modifier": CommandForm.shown("scene_modifier", fight, failed), "map": map_form(fight, failed)}
    ambushers = list(filter(tactics.lies_in_wait, fight.present))
    return render(
        "encounter/scene.html",
        fight,
        forms=forms,
        conditions=borne(fight, fight.encounter.conditions),
        sides=_side_movements(fight),
        movements=Movement.choices(),
        times_of_day=TimeOfDay.choices(),
        side_tactics=_side_tactics(fight),
        paces=PACES.items(),
        ambushers=ambushers,
        ambushers_numbers=numbers(ambushers),
        tactics=_TACTICS,
    )


def _replay(fight: Fight) -> SafeString:
    outcomes = corrections.replay_flagged(load_apart(fight.campaign.id, fight.encounter.number))
    listed = [outcome for outcome in outcomes if outcome.changed or outcome.doubts]
    return render(
        "encounter/replay.html",
        fight,
        listed=[(outcome, difference_of(outcome)) for outcome in listed[:MOST_DIFFERENCES]],
        unlisted=len(listed[MOST_DIFFERENCES:]),
        changes=sum(outcome.changed for outcome in outcomes),
        same=len(outcomes) - len(listed),
    )


def dialog(fight: Fight, name: str, failed: CommandForm | None = None) -> SafeString:
    """`name` is "add", "scene", "groups", "replay" or a figure's number."""
    if name == "scene":
        return _scene(fight, failed)
    if name == "add":
        return render("encounter/add_dialog.html", fight, **adding(fight, failed))
    if name == "groups":
        return _groups(fight, failed)
    if name == "replay":
        return _replay(fight)
    figure = fight.numbered(name)
    if figure is None:
        raise RefusedError("that figure is not in this encounter")
    return render("encounter/figure.html", fight, tactics=_TACTICS, **figure_dialog.context(fight, figure, failed))
