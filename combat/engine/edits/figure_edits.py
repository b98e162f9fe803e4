"""The GM's plain edits of a figure or the scene. Each just sets fields, so its effects are enough to replay it."""

from decimal import Decimal
from types import EllipsisType
from typing import Any

from campaign.locations import Location
from campaign.terms import RefusedError, plain
from combat.engine.board import fog
from combat.engine.edits import vehicles
from combat.engine.state import two_weapons
from combat.engine.state.belongings import Carried
from combat.engine.state.conditions import MAX_CONDITIONS, Condition
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import Ledger
from combat.engine.state.sides import Side
from combat.engine.state.wording import joining
from combat.engine.upkeep import afflictions, labels, reserves
from combat.engine.upkeep.turning import spoil_aim
from combat.rules.situation import Armour


def set_grip(fight: Fight, figure: Figure, grip: str, on: bool) -> None:
    fight.set(figure, **{grip: on})
    fight.say(figure, f": {grip.replace('_', ' ')} is {'on' if on else 'off'}.", secret=True)


def set_second_weapon(fight: Fight, figure: Figure, weapon: int) -> None:
    """For the two-weapon grip."""
    second, first = figure.carrying(weapon), figure.in_hand
    if first is None or second not in two_weapons.candidates(figure, first):
        raise RefusedError(f"the {second.name} can only be a second weapon beside another, with one hand for each")
    fight.set(figure, second_weapon=weapon)
    fight.say(figure, f" has the {second.name} in the other hand.", secret=True)


def set_hidden(fight: Fight, figure: Figure, hidden: bool) -> None:
    if figure.reserve and not hidden:
        reserves.bring_in(fight, [figure])
        return
    was_hidden = figure.hidden
    fight.set(figure, hidden=hidden, fogged=False, sprung=figure.sprung and hidden == was_hidden)
    if hidden:
        labels.conceal(fight, figure)
        fight.say(figure, " is hidden from the players.", secret=True)
        return
    if was_hidden:
        labels.reveal(fight, figure)
    fight.say(figure, " appears.")


def show_fogged(fight: Fight) -> None:
    """Shows everyone who was hidden by putting the map away."""
    figures = fog.kept_unseen(fight)
    if not figures:
        raise RefusedError("nobody is left whom the fog hid")
    for figure in figures:
        fight.set(figure, hidden=False, fogged=False)
    fight.say(*joining([figure.number for figure in figures], "appear"))


def set_details(
    fight: Fight,
    figure: Figure,
    label: str,
    side: Side,
    size_m: Decimal,
    speed_m: Decimal | None = None,
    width_m: Decimal | None = None,
    cover_height_m: Decimal | None = None,
) -> None:
    if label != figure.label and label in labels.taken(fight):
        raise RefusedError(f"another figure is called {label}", "label")
    if speed_m is not None and figure.inanimate:
        vehicles.drive(fight, figure, speed_m)
    elif speed_m is not None:
        fight.set(figure, speed_m=speed_m)
    fight.set(figure, label=label, side=side)
    fight.set(figure.sheet, height_m=size_m, width_m=width_m or None, cover_height_m=cover_height_m)
    wide = f" by {plain(width_m)} m wide" if width_m else ""
    fight.say(figure, f" is set to {side}, {plain(size_m)} m{wide}, {plain(figure.speed_m)} m an action.", secret=True)


def heal(fight: Fight, figure: Figure, number: int) -> None:
    wound = next((wound for wound in figure.sheet.wounds if wound.number == number), None)
    if wound is None:
        raise RefusedError(f"{figure.label} has no such wound")
    fight.set(wound, removed=True)
    fight.say(figure, f" is healed of a {wound}.")


def _spares(weapon: Carried, values: dict[str, Any]) -> dict[str, int | None]:
    """Restocking gives back as many as were first counted, unless the GM says otherwise."""
    spare, full = values.get("spare", weapon.spare), values.get("full_spare", weapon.full_spare)
    if spare is None and "spare" not in values:
        spare = values["full_spare"]
    if spare is None:
        return {"spare": None, "full_spare": None}
    if weapon.loaded is None:
        raise RefusedError(f"the {weapon.name} has no magazine in the armoury, so its rounds are not counted", "spare")
    return {"spare": spare, "full_spare": spare if full is None else full}


def set_weapon_state(ledger: Ledger, weapon: Carried, **values: Any) -> str:
    """Sets any of its rounds, spare rounds, MQ, DAM and jam. Returns words that follow its owner's name."""
    magazine = weapon.item.magazine or 0
    if values.get("rounds", 0) > magazine:
        raise RefusedError(f"the magazine holds {magazine}", "rounds")
    if weapon.is_natural and (values.get("dam") or values.get("jammed")):
        raise RefusedError(f"the {weapon.name} is a natural weapon, which never jams or breaks")
    spares = ""
    if "spare" in values or "full_spare" in values:
        values |= _spares(weapon, values)
        spares = "spares not counted" if values["spare"] is None else f"{values['spare']} spare"
    ledger.set(weapon, **values)
    state = filter(None, [weapon.ammunition, spares, f"MQ {weapon.quality}", f"DAM {weapon.dam}", weapon.trouble])
    return f"'s {weapon.name} is set to {', '.join(state)}."


def service(
    fight: Fight,
    figure: Figure,
    weapon: int,
    rounds: int | None,
    mq: int,
    dam: int,
    jammed: bool,
    spare: int | EllipsisType | None = ...,
) -> None:
    """Spare rounds stay as they are unless given. None stops their being counted."""
    carried = figure.carrying(weapon)
    values: dict[str, Any] = {"dam": dam, "jammed": jammed}
    if rounds is not None:
        values["rounds"] = rounds
    if spare not in (..., carried.spare):
        values["spare"] = spare
    # An unchanged MQ goes on following the armoury's.
    if mq != carried.quality:
        values["mq"] = mq
    fight.say(figure, set_weapon_state(fight, carried, **values), secret=True)


def take_cover(fight: Fight, figure: Figure, value: Decimal, covers: list[Location]) -> None:
    cover = Armour(name="cover", value=value, covers=tuple(covers))
    fight.set(figure, cover=cover)
    hides = ", ".join(location.label for location in covers)
    fight.say(figure, f" takes cover {plain(value)} over: {hides}.", secret=True)


def leave_cover(fight: Fight, figure: Figure) -> None:
    fight.set(figure, cover=None)
    fight.say(figure, " leaves cover.", secret=True)


def add_condition(
    fight: Fight, figure: Figure | None = None, known: bool = False, turns: int | None = None, **fields: Any
) -> None:
    """Adds a condition to a figure, or with no figure to the scene. It takes the place of any of the same name.

    A name alone gives a figure that row of the table. A figure's one-off is secret unless it is `known`. The form for
    the scene asks the other way round, and gives `secret`. With 0 `turns`, it stays until it is cleared.
    """
    bearer, condition = figure or fight.encounter, Condition(**{"secret": not known} | fields, turns=turns or None)
    if figure and not (condition.modifier or condition.skips) and (row := fight.book.condition_called(condition.name)):
        condition = Condition.of(row, turns)
    if sum(not afflictions.is_same(condition, other) for other in bearer.conditions) >= MAX_CONDITIONS:
        raise RefusedError(f"there can be at most {MAX_CONDITIONS} conditions here: clear one first")
    condition = afflictions.give(fight, bearer, condition)
    if figure and condition.skips:
        spoil_aim(fight, figure)
    said = afflictions.beginning(bearer, condition, fight.encounter.now)
    fight.say(*said, secret=not afflictions.is_told(bearer, condition))


def clear_condition(fight: Fight, name: str, figure: Figure | None = None) -> None:
    bearer = figure or fight.encounter
    condition = next((held for held in bearer.conditions if held.name == name), Condition(name))
    is_told = condition in bearer.conditions and afflictions.is_told(bearer, condition)
    afflictions.take_off(fight, bearer, condition)
    fight.say(*afflictions.ending(bearer, condition, "is cleared"), secret=not is_told)
