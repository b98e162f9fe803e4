"""Equipment that is there for the taking, and what happens when a piece changes hands."""

from decimal import Decimal
from typing import NamedTuple

from campaign.models import CarriedWeapon, Piece
from campaign.terms import RefusedError, plain
from combat.engine.board.ground import Ground
from combat.engine.edits import equipment
from combat.engine.edits.tally import score_in
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import hexes
from combat.geometry.hexes import Hex
from combat.models import FRIENDLY_SIDES, Entry


class Find(NamedTuple):
    piece: Piece
    # Who has it, or who dropped it.
    owner: Figure

    @property
    def on_the_ground(self) -> bool:
        return bool(self.piece.dropped_in)

    @property
    def place(self) -> Hex | None:
        if not self.on_the_ground:
            return self.owner.hex
        return Hex(*self.piece.dropped_at) if self.piece.dropped_at else None


def is_helpless(figure: Figure) -> bool:
    """Whether his equipment can be taken from him."""
    return bool(figure.sheet.fallen) or figure.wrecked or figure.has_condition("surrendered")


def is_spent(piece: Piece) -> bool:
    """Of grenades that have all been thrown, nothing is left to take."""
    return isinstance(piece, CarriedWeapon) and piece.weapon.thrown and bool(piece.weapon.magazine) and not piece.rounds


def _ever_present(fight: Fight) -> list[Figure]:
    return [figure for figure in fight.figures.values() if not figure.row.removed]


def dropped_by(fight: Fight, figure: Figure) -> list[Find]:
    here = fight.encounter.number
    pieces = (row for row in figure.sheet.belongings if isinstance(row, Piece) and row.dropped_in == here)
    return [Find(piece, figure) for piece in pieces if not (equipment.item_of(piece).removed or is_spent(piece))]


def dropped(fight: Fight) -> list[Find]:
    return [found for figure in _ever_present(fight) for found in dropped_by(fight, figure)]


def carried_by(figure: Figure) -> list[Find]:
    return [Find(piece, figure) for piece in figure.sheet.equipment if not is_spent(piece)]


def around(fight: Fight, figure: Figure) -> list[Find]:
    """Whatever he might take, the nearest first."""
    helpless = (other for other in fight.present if other is not figure and is_helpless(other))
    finds = [*dropped(fight), *(found for other in helpless for found in carried_by(other))]
    return sorted(finds, key=lambda found: metres_to(fight, figure, found.place))


def _is_plundered(figure: Figure, end: Entry) -> bool:
    """The party leaves its own their things, unless they are dead."""
    score = score_in(end, figure)
    fate = score.fate or score.fallen
    if figure.sheet.character.removed:
        return False
    if figure.inanimate:
        return figure.wrecked
    if figure.row.side in FRIENDLY_SIDES:
        return fate == "dead"
    return fate in ("dead", "unconscious", "surrendered")


def spoils(fight: Fight, end: Entry) -> list[Find]:
    """What an ended encounter leaves to the party."""
    fallen = (figure for figure in _ever_present(fight) if _is_plundered(figure, end))
    return [*(find for figure in fallen for find in carried_by(figure)), *dropped(fight)]


def find(fight: Fight, key: str) -> Find:
    carried = (Find(piece, figure) for figure in _ever_present(fight) for piece in figure.sheet.equipment)
    found = next((found for found in (*dropped(fight), *carried) if found.piece.key == key), None)
    if found is None:
        raise RefusedError("that is no longer there")
    return found


def out_of_reach(fight: Fight, figure: Figure, place: Hex | None) -> str:
    """Such as "6 m away". Empty for his own hex and those beside it, and with no map."""
    start = figure.hex
    if not (fight.encounter.columns and start and place) or start == place:
        return ""
    ground = Ground(fight)
    if hexes.distance(start, place) > 1:
        return f"{plain(ground.metres(start, place))} m away"
    barrier = ground.barrier(start, place)
    return f"behind {barrier}" if barrier else ""


def metres_to(fight: Fight, figure: Figure, place: Hex | None) -> Decimal:
    return Ground(fight).metres(figure.hex, place) if figure.hex and place else Decimal(0)


def _let_go(fight: Fight, owner: Figure) -> None:
    for figure in (owner, *owner.riders):
        held = figure.row.weapon
        equipment.fit_hands(fight, figure)
        if figure.row.weapon != held and fight.encounter.running:
            fight.spoil_aim(figure)


def drop(fight: Fight, found: Find) -> None:
    place = found.owner.hex if fight.encounter.columns else None
    fight.set(found.piece, removed=True, dropped_in=fight.encounter.number, dropped_at=list(place) if place else None)
    _let_go(fight, found.owner)


def hand_over(fight: Fight, found: Find, taker: Figure) -> None:
    """The very piece, with its rounds, damage and jam. Empty hands take up a weapon."""
    piece = found.piece
    fight.set(piece, removed=False, dropped_in=0, dropped_at=None, holder=taker.sheet.character.number)
    _let_go(fight, found.owner)
    equipment.fit_hands(fight, taker, spare=equipment.weapon_number(piece))
