"""What a player's lists and buttons offer."""

import json
from typing import NamedTuple

from campaign.names import sort_key
from campaign.skills import SKILLS
from campaign.terms import RefusedError, plain
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.blast import Blast
from combat.engine.actions.fire import Fire
from combat.engine.actions.melee import Strike
from combat.engine.actions.roll import Roll
from combat.engine.actions.task import NO_SKILL_NEEDED
from combat.engine.actions.wait import StepIn
from combat.engine.board import pace
from combat.engine.board.ground import Ground
from combat.engine.choice import ON_FOOT, Choice, Deed, doors_beside, offered
from combat.engine.kinds import roll_of, usual_kind
from combat.engine.state import two_weapons
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry.hexes import Hex
from combat.knowledge.known import Known, Open
from combat.knowledge.wording import POSTURES
from combat.rules.terms import Kind

_DEEDS = {Kind.FIRE: Deed.FIRE, Kind.UNJAM: Deed.FIRE, Kind.AREA_FIRE: Deed.AREA_FIRE, Kind.BLAST: Deed.BLAST}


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
    """What he can do now besides attacking."""

    near: tuple[Button, ...]
    folded: tuple[Button, ...]
    # Empty when he cannot try a task.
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
        metres = ground.metres(*ends) if ends else 0
        label = ", ".join(filter(None, [figure.label, f"{plain(metres)} m" if metres else "", fallen]))
        found.append(((bool(fallen), not actor.opposes(figure), metres), Option(figure.label, label, figure is chosen)))
    options = [option for _, option in sorted(found, key=lambda pair: pair[0])]
    if place and actor.hex:
        return Option("", f"That hex, {plain(ground.metres(actor.hex, place))} m", chosen=True), *options
    if or_nobody:
        return *options, Option("", "An empty area", chosen=chosen is None)
    return tuple(options if chosen else [Option("", "Choose a target", chosen=True), *options])


def struggle(fight: Fight, actor: Figure) -> Option | None:
    """The offer that takes the place of his usual attack, as breaking free does."""
    usual = usual_kind(actor)
    mine = (Option(key, offer.label) for key, offer in offered(fight, actor).items() if offer.intent.kind == usual)
    return next(mine, None)


def _is_spent(weapon: Carried) -> bool:
    return weapon.trouble == "broken" or (weapon.trouble == "empty" and not weapon.short)


def _usual_means(actor: Figure) -> str:
    kind, numbers = usual_kind(actor), [weapon.number for weapon in actor.weapons]
    weapon = next(iter(roll_of(kind).weapons(actor)), None)
    if weapon and kind != Kind.MELEE and _is_spent(weapon):
        kind, weapon = Kind.FIRE, next((other for other in Fire.weapons(actor) if not _is_spent(other)), None)
    brawls = kind == Kind.MELEE and not actor.weapon and actor.habit.kind == Kind.MELEE
    if weapon is None or _is_spent(weapon) or brawls:
        return f"{Deed.STRIKE}-0"
    deed = Deed.BLAST if kind == Kind.UNJAM and Blast.suits(weapon) else _DEEDS.get(kind, Deed.STRIKE)
    return f"{deed}-{numbers.index(weapon.number) + 1}"


def _ways_with(weapon: Carried, is_own: bool) -> dict[Deed, str]:
    spare = f"+{weapon.spare_rounds}" if weapon.spare_rounds and weapon.ammunition and is_own else ""
    name = " ".join(filter(None, [weapon.name, weapon.ammunition, spare, weapon.trouble]))
    ways = {Deed.STRIKE: name} if Strike.suits(weapon) else {}
    if weapon.item.ranged:
        ways[Deed.BLAST if Blast.suits(weapon) else Deed.FIRE] = f"Throw: {name}" if ways else name
    if AreaFire.suits(weapon):
        ways[Deed.AREA_FIRE] = f"Area fire: {name}"
    return ways


def means(actor: Figure, picked: str, struggle: Option | None) -> tuple[Option, ...]:
    """Each way that he has to attack."""
    labels = {f"{Deed.OFFER}-0": struggle.label} if struggle else {}
    for place, weapon in enumerate(actor.weapons, 1):
        for deed, label in _ways_with(weapon, weapon in actor.sheet.weapons).items():
            if deed == Deed.STRIKE or not actor.held_by:
                labels[f"{deed}-{place}"] = label
    labels[f"{Deed.STRIKE}-0"] = "Bare hands"
    if not actor.in_a_hold:
        labels[f"{Deed.GRAPPLE}-0"] = "Grapple"
    if not (actor.held_by or actor.vehicle):
        labels[f"{Deed.TACKLE}-0"] = "Throw down" if actor.holding else "Tackle"
    likely = [picked, f"{Deed.OFFER}-0", _usual_means(actor), f"{Deed.STRIKE}-0"]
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
        elif item.free:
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
    character, options = actor.sheet, [Option(NO_SKILL_NEEDED, "No skill")]
    for name in sorted({*character.skills, *SKILLS}, key=sort_key):
        level = character.skill(name)
        options.append(Option(name, f"{name} {'unskilled' if level is None else level}"))
    return tuple(options)


def other_deeds(known: Known, actor: Figure, offers: list[Open]) -> Deeds:
    fight, is_up = known.fight, known.fight.up is actor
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
    for posture, verb in POSTURES.items():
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
