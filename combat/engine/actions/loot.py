"""Equipment that is there for the taking, and what happens when a piece changes hands."""

from decimal import Decimal
from typing import NamedTuple

from campaign.terms import RefusedError, plain
from combat.engine.board.ground import Ground
from combat.engine.state.belongings import Carried, Piece
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.upkeep import equipment
from combat.engine.upkeep.turning import spoil_aim
from combat.geometry import hexes, shapes
from combat.geometry.hexes import Hex


class Find(NamedTuple):
    piece: Piece
    # Who has it, or who dropped it.
    owner: Figure

    @property
    def on_the_ground(self) -> bool:
        return bool(self.piece.dropped_in)

    @property
    def place(self) -> Hex | None:
        return self.piece.dropped_at if self.on_the_ground else self.owner.hex

    def places(self, fight: Fight) -> tuple[Hex, ...]:
        """The hexes in which it can be reached."""
        if self.on_the_ground:
            return (self.place,) if self.place else ()
        return fight.hexes_of(self.owner)


def is_helpless(figure: Figure) -> bool:
    """Whether others can take the figure's equipment."""
    return bool(figure.sheet.fallen) or figure.wrecked or figure.has_condition("surrendered")


def is_spent(piece: Piece) -> bool:
    """Of grenades that have all been thrown, nothing is left to take."""
    return isinstance(piece, Carried) and piece.item.thrown and bool(piece.item.magazine) and not piece.rounds


def can_change_hands(piece: Piece) -> bool:
    return not (is_spent(piece) or piece.is_natural)


def ever_present(fight: Fight) -> list[Figure]:
    return [figure for figure in fight.figures.values() if not figure.removed]


def dropped_by(fight: Fight, figure: Figure) -> list[Find]:
    here = fight.encounter.number
    pieces = (own for own in figure.sheet.belongings if isinstance(own, Piece) and own.dropped_in == here)
    return [Find(piece, figure) for piece in pieces if not (piece.item.removed or is_spent(piece))]


def dropped(fight: Fight) -> list[Find]:
    return [found for figure in ever_present(fight) for found in dropped_by(fight, figure)]


def carried_by(figure: Figure) -> list[Find]:
    return [Find(piece, figure) for piece in figure.sheet.equipment if can_change_hands(piece)]


def around(fight: Fight, figure: Figure) -> list[Find]:
    """Whatever the figure might take, the nearest first."""
    helpless = (other for other in fight.present if other is not figure and is_helpless(other))
    finds = [*dropped(fight), *(found for other in helpless for found in carried_by(other))]
    return sorted(finds, key=lambda found: metres_to(fight, figure, found.places(fight)))


def find(fight: Fight, key: str) -> Find:
    carried = (Find(piece, figure) for figure in ever_present(fight) for piece in figure.sheet.equipment)
    found = next((found for found in (*dropped(fight), *carried) if found.piece.key == key), None)
    if found is None:
        raise RefusedError("that is no longer there")
    if found.piece.is_natural and not found.on_the_ground:
        raise RefusedError(f"the {found.piece} is part of {found.owner.label}")
    return found


def out_of_reach(fight: Fight, figure: Figure, places: tuple[Hex, ...]) -> str:
    """Such as "6 m away". Empty if any of these is the figure's own hex or beside it, and with no map."""
    if not (fight.encounter.columns and figure.hex and places):
        return ""
    ground, (start, place) = Ground(fight), shapes.nearest_pair(fight.hexes_of(figure), places)
    if start == place:
        return ""
    if hexes.distance(start, place) > 1:
        return f"{plain(ground.metres(start, place))} m away"
    if ground.is_too_high(start, place):
        return "too far above or below"
    barrier = ground.barrier(start, place)
    return f"behind {barrier}" if barrier else ""


def metres_to(fight: Fight, figure: Figure, places: tuple[Hex, ...]) -> Decimal:
    if not (figure.hex and places):
        return Decimal(0)
    return Ground(fight).metres(*shapes.nearest_pair(fight.hexes_of(figure), places))


def _let_go(fight: Fight, owner: Figure) -> None:
    for figure in (owner, *owner.riders):
        held = figure.weapon
        equipment.fit_hands(fight, figure)
        if figure.weapon != held and fight.encounter.running:
            spoil_aim(fight, figure)


def drop(fight: Fight, found: Find) -> None:
    place = found.owner.hex if fight.encounter.columns else None
    fight.set(found.piece, removed=True, dropped_in=fight.encounter.number, dropped_at=place)
    _let_go(fight, found.owner)


def hand_over(fight: Fight, found: Find, taker: Figure) -> None:
    """The very piece, with its rounds, damage and jam. Empty hands take up a weapon."""
    piece = found.piece
    fight.set(piece, removed=False, dropped_in=0, dropped_at=None, holder=taker.sheet.number)
    _let_go(fight, found.owner)
    equipment.fit_hands(fight, taker, spare=equipment.weapon_number(piece))
