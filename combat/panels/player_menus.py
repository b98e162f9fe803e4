"""What a player's lists and buttons offer."""

import json
from typing import NamedTuple

from campaign.models.character import SKILLS
from campaign.names import sort_key
from campaign.terms import RefusedError, plain
from combat.display.deeds import POSTURES
from combat.engine import pace
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.melee import Strike
from combat.engine.actions.task import NO_SKILL_NEEDED
from combat.engine.choice import ON_FOOT, Choice, Deed, doors_beside
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.ground import Ground
from combat.engine.kinds import roll_of, usual_kind
from combat.known import Known
from combat.rules.terms import Kind

_DEEDS = {Kind.FIRE: Deed.FIRE, Kind.UNJAM: Deed.FIRE, Kind.AREA_FIRE: Deed.AREA_FIRE}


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


class Deeds(NamedTuple):
    """What he can do now besides attacking."""

    near: tuple[Button, ...]
    folded: tuple[Button, ...]
    # Empty when he cannot try a task.
    skills: tuple[Option, ...]
    may_type: bool
    advice: str


def targets(fight: Fight, actor: Figure, chosen: Figure | None) -> tuple[Option, ...]:
    """Enemies who still stand come first, the nearest at the top."""
    ground, found = Ground(fight), []
    for figure in fight.present:
        if figure is actor:
            continue
        ends, fallen = ground.ends(actor, figure), figure.sheet.fallen
        metres = ground.metres(*ends) if ends else 0
        label = ", ".join(filter(None, [figure.label, f"{plain(metres)} m" if metres else "", fallen]))
        found.append(((bool(fallen), not actor.opposes(figure), metres), Option(figure.label, label, figure is chosen)))
    options = [option for _, option in sorted(found, key=lambda pair: pair[0])]
    return tuple(options if chosen else [Option("", "Choose a target", chosen=True), *options])


def _usual_means(actor: Figure) -> str:
    kind, numbers = usual_kind(actor), [weapon.number for weapon in actor.sheet.weapons]
    weapon = next(iter(roll_of(kind).weapons(actor)), None)
    brawls = kind == Kind.MELEE and not actor.row.weapon and actor.habit.kind == Kind.MELEE
    if weapon is None or weapon.trouble == "broken" or brawls:
        return f"{Deed.STRIKE}-0"
    return f"{_DEEDS.get(kind, Deed.STRIKE)}-{numbers.index(weapon.number) + 1}"


def means(actor: Figure, picked: str) -> tuple[Option, ...]:
    """Each way that he has to attack."""
    labels = {}
    for place, weapon in enumerate(actor.sheet.weapons, 1):
        name = " ".join(filter(None, [weapon.name, weapon.ammunition, weapon.trouble]))
        labels[f"{Deed.STRIKE if Strike.suits(weapon) else Deed.FIRE}-{place}"] = name
        if AreaFire.suits(weapon):
            labels[f"{Deed.AREA_FIRE}-{place}"] = f"Area fire: {name}"
    labels |= {f"{Deed.STRIKE}-0": "Bare hands", f"{Deed.TACKLE}-0": "Tackle"}
    chosen = picked if picked in labels else _usual_means(actor)
    return tuple(Option(value, label, value == chosen) for value, label in labels.items())


def _skills(actor: Figure) -> tuple[Option, ...]:
    character, options = actor.sheet.character, [Option(NO_SKILL_NEEDED, "No skill")]
    for name in sorted({*character.skills, *SKILLS}, key=sort_key):
        level = character.skill(name)
        options.append(Option(name, f"{name} {'unskilled' if level is None else level}"))
    return tuple(options)


def other_deeds(known: Known, actor: Figure) -> Deeds:
    fight, is_up = known.fight, known.fight.up is actor
    near: list[Button] = []
    folded: list[Button] = []

    def offer(buttons: list[Button], label: str, deed: Deed, weapon: int = 0, **values: str | int) -> None:
        try:
            known.allowed(Choice.model_validate({"deed": deed, "actor": actor.label, "weapon": weapon, **values}))
        except RefusedError:
            return
        buttons.append(Button(label, json.dumps({"deed": f"{deed}-{weapon}", **values})))

    offer(near, "End action", Deed.END)
    offer(near, "Get up", Deed.GET_UP)
    if not is_up:
        offer(near, "Declare hasty", Deed.HASTEN)
    for place, door in enumerate(doors_beside(fight, actor)):
        offer(near, "Open door" if door.open else "Close door", Deed.DOOR, door=place)
    for posture, verb in POSTURES.items():
        if posture != actor.posture:
            offer(folded, verb.capitalize(), Deed.POSTURE, posture=posture)
    for movement in ON_FOOT:
        if movement != actor.row.movement:
            offer(folded, f"Be {movement}", Deed.PACE, movement=movement)
    for place, weapon in enumerate(actor.sheet.weapons, 1):
        offer(folded, f"Reload {weapon.name}", Deed.RELOAD, place)
        if weapon.number != actor.row.weapon:
            offer(folded, f"Draw {weapon.name}", Deed.DRAW, place)
    advice = ""
    if pace.may_move(fight, actor) and not (actor.row.down or pace.current(fight, actor).moved_first):
        advice = "Tap the map to move." if is_up else f"{actor.label} may still walk: tap the map."
    skills = _skills(actor) if is_up and not actor.shots_fired and actor.shift != "hasty" else ()
    return Deeds(tuple(near), tuple(folded), skills, fight.campaign.players_type_dice, advice)
