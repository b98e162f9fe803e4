"""Checks a figure's references to other figures and to weapons."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError

from campaign.models import CarriedWeapon
from campaign.terms import quoted
from combat.engine.state.figure import Figure, FigureRole
from combat.geometry.hexes import MAX_SIDE, Hex
from combat.models import Combatant
from combat.store import codec
from combat.transfer.archive.contents import Contents, blaming, place_of


def require_on_a_map(*places: Hex | None) -> None:
    for place in places:
        if place and not all(0 <= side < MAX_SIDE for side in place):
            raise ValidationError(f"{quoted(list(place))} is not on any map")


def _weapons(contents: Contents, numbers: Iterable[int]) -> None:
    """Ownership is not checked: riders fire their vehicle's weapons, and weapons change hands. 0 means no weapon."""
    for number in filter(None, numbers):
        contents.require(CarriedWeapon, number)


def _require_same_encounter(contents: Contents, number: int, others: Iterable[int]) -> None:
    encounter = contents.links(Combatant, number)["encounter"]
    for other in others:
        if contents.links(Combatant, other)["encounter"] != encounter:
            raise ValidationError(f"{place_of(Combatant, other)} belongs to another encounter")


def _ride(contents: Contents, rider: int, vehicle: int) -> None:
    """Only objects carry riders and objects cannot ride, which rules out cycles."""
    _require_same_encounter(contents, rider, [vehicle])
    if contents.one(Combatant, vehicle).role != FigureRole.OBJECT:
        raise ValidationError(f"{place_of(Combatant, vehicle)} is not an object, so nobody can ride in it")
    if contents.one(Combatant, rider).role == FigureRole.OBJECT:
        raise ValidationError("an object cannot ride")


def check_field(contents: Contents, number: int, field: str, value: Any) -> None:
    """Checks the references in one field. `value` is not empty, and has passed the field's schema."""
    match field:
        case "weapon" | "second_weapon":
            _weapons(contents, [value])
        case "vehicle":
            _ride(contents, number, value)
        case "held_by":
            _require_same_encounter(contents, number, [value])
            if value == number:
                raise ValidationError("a figure cannot hold himself")
        case "zones":
            for zone in codec.from_column(Figure, "zones", value):
                _weapons(contents, [zone.weapon])
                _require_same_encounter(contents, number, (figure for figure, _, _ in zone.crossed))
                _require_same_encounter(contents, number, zone.inside or ())
                require_on_a_map(zone.stood, zone.centre)
        case "patrol":
            require_on_a_map(*codec.from_column(Figure, "patrol", value))
        case "habit":
            _weapons(contents, value.get("used", ()))
            if value.get("target") is not None:
                _require_same_encounter(contents, number, [value["target"]])
        case "actions" if len({action["index"] for action in value}) < len(value):
            raise ValidationError("two actions have the same index")


def check_holds(contents: Contents) -> None:
    holders = {row.number: row.held_by for row in contents.all(Combatant) if row.held_by}
    while holders:
        start, holder = holders.popitem()
        chain = {start}
        while holder in holders:
            chain.add(holder)
            holder = holders.pop(holder)
        if holder in chain:
            with blaming(place_of(Combatant, holder, "held_by")):
                raise ValidationError("the holds go round in a circle, back to this figure")
