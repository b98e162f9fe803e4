"""What a figure's dialog shows. A control is there only if it can be used on that figure."""

from typing import Any, NamedTuple

from combat.engine import kinds
from combat.engine.actions.reload import Reload
from combat.engine.actions.ride import GetOn
from combat.engine.board import pace
from combat.engine.edits import tactic_edits
from combat.engine.state import two_weapons
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import GRIPS, Figure
from combat.engine.tactics import tactics
from combat.engine.upkeep import groups, labels
from combat.rules import collision
from combat.rules.terms import Movement, Posture
from combat.services.encounters import vehicle_templates
from combat.web.characters.equipment import handling
from combat.web.encounter import conditions
from combat.web.encounter.command_form import CommandForm

_ON_FOOT = (Movement.WALKING, Movement.RUNNING)


class _Weapon(NamedTuple):
    weapon: Carried
    # For its rounds and spares, if they are counted.
    form: CommandForm | None
    # Who could reload it now.
    loader: Figure | None
    # The fold that holds the weapons then starts open.
    needs_care: bool


def _loader(fight: Fight, figure: Figure, weapon: Carried) -> Figure | None:
    """A vehicle's weapon is reloaded by a rider, and by its gunner if it has one."""
    hands = figure.riders if figure.inanimate else [figure]
    hands.sort(key=lambda rider: rider.weapon != weapon.number)
    reloads = ((one, Reload(actor=one.number, weapon=weapon.number)) for one in hands if one.acts)
    return next((one for one, reload in reloads if kinds.is_possible(fight, reload)), None)


def _weapon(fight: Fight, figure: Figure, weapon: Carried, failed: CommandForm | None) -> _Weapon:
    form = None
    if weapon.loaded is not None:
        state = {"fighter": figure.number, "arm": weapon.number, "rounds": weapon.loaded, "spare": weapon.spare}
        form = CommandForm.shown("service", fight, failed, **state).keep("rounds", "spare")
    needs_care = bool(weapon.trouble) or (form is not None and form is failed)
    return _Weapon(weapon, form, _loader(fight, figure, weapon), needs_care)


def _forms(fight: Fight, figure: Figure, failed: CommandForm | None) -> dict[str, CommandForm]:
    character = figure.sheet
    initial: dict[str, dict[str, Any]] = {
        "condition": {},
        "cover": {"value": figure.cover.value, "covers": figure.cover.covers} if figure.cover else {},
        "details": {
            "label": figure.label,
            "side": figure.side,
            "size_m": character.height_m,
            "width_m": character.width_m,
            "cover_height_m": character.cover_height_m,
            "speed_m": figure.speed_m,
        },
        "reserve": {"fighters": figure.number, "arrives": figure.arrives},
    }
    if figure.inanimate:
        initial["vehicle"] = {"speed_m": figure.speed_m, "hull": character.hull, "structure": character.structure}
        initial["vehicle"] |= {"damage": figure.damage, "damage_shown": figure.damage}
        initial["mount"] = {}
        initial["save_vehicle"] = {"name": labels.stem(figure)}
    else:
        initial["wound"] = {}
    forms = {
        name: CommandForm.shown(name, fight, failed, fighter=figure.number, **values)
        for name, values in initial.items()
    }
    more = ["cover_height_m"] if figure.inanimate else [] if figure.vehicle else ["speed_m"]
    forms["details"].keep("label", "side", "size_m", "width_m", *more)
    return forms


def _turn(fight: Fight, figure: Figure) -> dict[str, Any]:
    turn, running = fight.turn(), fight.encounter.running
    return {
        "pending": [action for action in turn.of(figure.number) if running and turn.ready(action)],
        "parked": running and figure.waiting,
        "boardings": [offer for offer in GetOn.offers(fight, figure) if kinds.is_possible(fight, offer.intent)],
        "is_up": fight.up is figure,
        "tied": fight.figures.get(turn.tied_ahead(figure.number) or 0),
    }


def _stance(fight: Fight, figure: Figure) -> dict[str, Any]:
    movement = pace.shown(fight, figure)
    left_out = set(_ON_FOOT) - {movement} if figure.inanimate else set()
    movements = [choice for choice in Movement.choices() if choice[0] not in left_out]
    return {
        "postures": Posture.choices(),
        "movements": movements,
        "movement": movement,
        "moves_by_map": pace.follows_map(fight, figure),
    }


def _hands(fight: Fight, figure: Figure, failed: CommandForm | None) -> dict[str, Any]:
    weapons = [_weapon(fight, figure, weapon, failed) for weapon in figure.weapons]
    first = figure.in_hand
    others = two_weapons.candidates(figure, first) if first else []
    return {
        "weapons": weapons,
        "weapon_needs_care": any(shown.needs_care for shown in weapons),
        "grips": [(grip, getattr(figure, grip)) for grip in GRIPS],
        "second": next(iter(others), None),
        "seconds": sorted(others, key=lambda weapon: weapon.number),
        "shield": next((worn.item for worn in figure.sheet.worn if worn.item.shield), None),
    }


def _may_seat(rider: Figure, vehicle: Figure) -> bool:
    elsewhere = not (rider.inanimate or rider.fled) and rider.vehicle != vehicle.number
    return vehicle.inanimate and elsewhere and (rider.reserve or not vehicle.reserve)


def _company(fight: Fight, figure: Figure) -> dict[str, Any]:
    return {
        "groups": [(number, groups.name(members)) for number, members in groups.groups(fight).items()],
        "vehicles": [other for other in fight.present if _may_seat(figure, other)],
        "passengers": [other for other in fight.present if _may_seat(other, figure)],
    }


def _ramming(fight: Fight, figure: Figure) -> dict[str, int]:
    size = collision.bulk(figure.sheet.height_m, fight.book)
    speed = collision.ramming_speed(figure.speed_m, fight.book)
    return {"size": size, "speed": speed, "rating": size + speed}


def context(fight: Fight, figure: Figure, failed: CommandForm | None) -> dict[str, Any]:
    return {
        "figure": figure,
        "forms": _forms(fight, figure, failed),
        "failed": failed.command if failed else "",
        "handling": handling(fight, figure),
        "saved_vehicles": vehicle_templates(fight.campaign.id) if figure.inanimate else [],
        "ramming": _ramming(fight, figure) if figure.inanimate else None,
        "tactic": tactics.tactic_of(figure),
        "boldness": tactic_edits.boldness_of(figure),
        "may_ambush": figure.unseen and not figure.reserve and tactics.is_on_tactics(figure),
        "conditions": conditions.borne(fight, figure.conditions),
        "conditions_on_offer": conditions.on_offer(fight, figure),
        **_turn(fight, figure),
        **_stance(fight, figure),
        **_hands(fight, figure, failed),
        **_company(fight, figure),
    }
