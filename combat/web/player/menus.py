"""What a player's lists and buttons offer."""

import json
from typing import NamedTuple

from campaign.terms import RefusedError, plain
from combat.engine.actions.guard import Guard
from combat.engine.actions.move import POSTURE_VERBS
from combat.engine.actions.roll import Roll
from combat.engine.actions.task import NO_SKILL_NEEDED, skill_options
from combat.engine.actions.wait import StepIn
from combat.engine.board import pace
from combat.engine.board.ground import Ground
from combat.engine.choice import ON_FOOT, Choice, Deed, doors_beside, offered, playable, usual_means
from combat.engine.kinds import usual_kind
from combat.engine.state import two_weapons
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry.hexes import Hex
from combat.knowledge.known import Known, Open
from combat.rules.procedures import traits_of

_MURK = {"smoke": "smoke between", "darkness": "too dark"}


class Option(NamedTuple):
    value: str
    label: str
    chosen: bool = False
    # It follows from the fight, and cannot be changed.
    fixed: bool = False


class Button(NamedTuple):
    label: str
    # The fields that it sends, as JSON.
    values: str
    # It only sets them as picks, so that the panel shows more.
    opens: bool = False


class Deeds(NamedTuple):
    """What a figure can do now besides attacking."""

    near: tuple[Button, ...]
    folded: tuple[Button, ...]
    # Empty when the figure cannot try a task.
    skills: tuple[Option, ...]
    may_type: bool
    may_walk: bool
    advice: str


def may_walk(fight: Fight, actor: Figure) -> bool:
    return pace.may_move(fight, actor) and not actor.in_a_hold


def targets(
    fight: Fight, actor: Figure, others: list[Figure], chosen: Figure | None, place: Hex | None, or_nobody: bool
) -> tuple[Option, ...]:
    """Enemies who still stand come first, the nearest at the top."""
    ground, found = Ground(fight), []
    for figure in others:
        ends, fallen = ground.ends(actor, figure), "wrecked" if figure.wrecked else figure.sheet.fallen
        metres = ground.range_m(*ends) if ends else 0
        unseen = _MURK.get(ground.murk_over(actor, figure), "") if ground.has_line(actor, figure) else "no shot"
        label = ", ".join(filter(None, [figure.label, f"{plain(metres)} m" if metres else "", fallen or unseen]))
        found.append(((bool(fallen), not actor.opposes(figure), metres), Option(figure.label, label, figure is chosen)))
    options = [option for _, option in sorted(found, key=lambda pair: pair[0])]
    if place and actor.hex:
        return Option("", f"That hex, {plain(ground.range_m(actor.hex, place))} m", chosen=True), *options
    if or_nobody:
        return *options, Option("", "An empty area", chosen=chosen is None)
    return tuple(options if chosen else [Option("", "Choose a target", chosen=True), *options])


def struggle(fight: Fight, actor: Figure) -> Option | None:
    """The offer that takes the place of the usual attack, as breaking free does."""
    usual = usual_kind(actor)
    mine = (Option(key, offer.label) for key, offer in offered(fight, actor).items() if offer.intent.kind == usual)
    return next(mine, None)


def _named(actor: Figure, weapon: Carried) -> str:
    has_spares = weapon.spare_rounds and weapon.ammunition and weapon in actor.sheet.weapons
    spare = f"+{weapon.spare_rounds}" if has_spares else ""
    return " ".join(filter(None, [weapon.name, weapon.ammunition, spare, weapon.trouble]))


def means(fight: Fight, actor: Figure, picked: str, struggle: Option | None) -> tuple[Option, ...]:
    """Each way that the figure has to attack: weapon by weapon, and then those that need none."""
    possible = (action for action in playable().values() if action.while_held or not actor.held_by)
    actions = [action for action in possible if action.is_called_for(fight, actor)]
    # For one weapon, striking comes before firing or throwing, and area fire comes last.
    by_reach = sorted(actions, key=lambda action: (traits_of(action.kind).ranged, traits_of(action.kind).per_target))
    entries = {f"{Deed.OFFER}-0": struggle.label if struggle else ""}
    for place, weapon in enumerate(actor.weapons, 1):
        for action in by_reach:
            if action.suits(weapon):
                entries[f"{action.kind}-{place}"] = action.menu_entry_with(weapon, _named(actor, weapon))
    unarmed = {f"{action.kind}-0": action.menu_entry(actor) for action in actions}
    labels = {value: label for value, label in (entries | unarmed).items() if label}
    likely = [picked, f"{Deed.OFFER}-0", "{}-{}".format(*usual_means(actor)), *unarmed]
    chosen = next(value for value in likely if value in labels)
    return tuple(Option(value, label, value == chosen) for value, label in labels.items())


def button_for(item: Open, label: str) -> Button:
    if isinstance(item.offer.intent, Roll):
        return Button(label, json.dumps({"offer": item.key}), opens=True)
    return Button(label, json.dumps({"deed": Deed.OFFER, "offer": item.key}))


def _offer_buttons(actor: Figure, offers: list[Open]) -> tuple[list[Button], list[Button]]:
    """What is free and needs no choosing is near. The rest is folded, with one button for each menu."""
    near, folded = [], []
    menus: dict[str, list[Open]] = {}
    for item in offers:
        if item.offer.intent.kind in (StepIn.kind, usual_kind(actor)):
            # The main button is theirs.
            continue
        if item.offer.menu:
            menus.setdefault(item.offer.menu, []).append(item)
        elif item.free or (isinstance(item.offer.intent, Guard) and item.offer.timely):
            near.append(button_for(item, item.offer.label))
        else:
            folded.append(button_for(item, item.offer.label))
    for menu, listed in menus.items():
        if len(listed) == 1:
            folded.append(button_for(listed[0], listed[0].offer.title))
        else:
            folded.append(Button(f"{menu}…", json.dumps({"menu": menu}), opens=True))
    return near, folded


def _skills(actor: Figure) -> tuple[Option, ...]:
    return Option(NO_SKILL_NEEDED, "No skill"), *(Option(*skill) for skill in skill_options(actor))


def other_deeds(known: Known, actor: Figure, offers: list[Open]) -> Deeds:
    fight, is_up = known.fight, known.fight.is_turn_of(actor)
    near: list[Button] = []
    free, folded = _offer_buttons(actor, [item for item in offers if is_up or not item.offer.menu])

    def offer(buttons: list[Button], label: str, deed: Deed, weapon: int = 0, **values: str | int) -> None:
        try:
            known.allowed(Choice.model_validate({"deed": deed, "actor": actor.label, "weapon": weapon, **values}))
        except RefusedError:
            return
        buttons.append(Button(label, json.dumps({"deed": f"{deed}-{weapon}", **values})))

    offer(near, "End action", Deed.END)
    offer(near, "Get up", Deed.GET_UP)
    near += free
    if not is_up:
        offer(near, "Declare hasty", Deed.HASTEN)
    for place, door in enumerate(doors_beside(fight, actor)):
        offer(near, "Open door" if door.open else "Close door", Deed.DOOR, door=place)
    for posture, verb in POSTURE_VERBS.items():
        if posture != actor.effective_posture:
            offer(folded, verb.capitalize(), Deed.POSTURE, posture=posture)
    for movement in ON_FOOT:
        if movement != actor.movement:
            offer(folded, f"Be {movement}", Deed.PACE, movement=movement)
    pair = two_weapons.pair(actor) if actor.two_weapons else ()
    if actor.two_weapons:
        offer(folded, "Use one weapon", Deed.OTHER_HAND)
    for place, weapon in enumerate(actor.weapons, 1):
        if weapon not in pair:
            offer(folded, f"{weapon.name} in other hand", Deed.OTHER_HAND, place)
        offer(folded, f"Reload {weapon.name}", Deed.RELOAD, place)
        if weapon.number != actor.weapon:
            offer(folded, f"Draw {weapon.name}", Deed.DRAW, place)
    advice = ""
    walks = may_walk(fight, actor) and not (actor.down or pace.current(fight, actor).moved_first)
    if walks:
        advice = "Tap the map to move." if is_up else f"{actor.label} may still walk: tap the map."
    if is_up and fight.encounter.exploring:
        advice = f"{advice} An attack starts the count.".lstrip()
    if actor.waiting:
        advice = f"The wait is lost when {actor.label}'s next action comes up."
    skills = _skills(actor) if is_up and not (actor.shots_fired or actor.shift == "hasty" or actor.held_by) else ()
    return Deeds(tuple(near), tuple(folded), skills, fight.campaign.players_type_dice, walks, advice)


def while_aiming(deeds: Deeds, has_tapped: bool) -> Deeds:
    """A tap on an empty hex now aims, so moving needs another way."""
    if not deeds.may_walk:
        return deeds._replace(advice=deeds.advice or "Tap a figure or a hex to aim.")
    go_there = [Button("Move there", json.dumps({"moving": "on"}), opens=True)] if has_tapped else []
    return deeds._replace(near=(*go_there, *deeds.near), advice="Tap a figure or a hex to aim. Drag yourself to move.")
