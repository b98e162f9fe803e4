"""Equipment that may change hands: on a sheet, in a figure's dialog, and after a fight."""

from typing import NamedTuple

from django.template.loader import render_to_string

from campaign.models import Campaign, Character
from campaign.names import by_name, sort_key
from campaign.terms import LASTING_KINDS
from combat.engine.actions import loot
from combat.engine.actions.loot import Find
from combat.engine.edits.spoils import spoils as left_to_the_party
from combat.engine.state.belongings import Carried, Piece
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sheet import Sheet
from combat.engine.state.sides import Side
from combat.engine.upkeep.equipment import weapon_number
from combat.models import Entry
from combat.store import steps

# How many nearby items a figure's dialog lists. The rest are in their holders' dialogs.
NEAREST = 12


class Thing(NamedTuple):
    key: str
    name: str
    # Its rounds, and whether it is jammed or broken.
    state: str
    where: str = ""
    # Why it is out of reach, if it is.
    away: str = ""


class Taker(NamedTuple):
    number: int
    name: str
    away: str = ""


def _state(piece: Piece) -> str:
    if not isinstance(piece, Carried):
        return ""
    facts = (piece.ammunition, f"{piece.spare} spare" if piece.spare else "", f"DAM {piece.dam}" if piece.dam else "")
    return ", ".join(filter(None, (*facts, piece.trouble)))


def _thing(piece: Piece, where: str = "", away: str = "") -> Thing:
    return Thing(piece.key, str(piece), _state(piece), where, away)


def _own(piece: Piece, sheet: Sheet) -> Thing:
    """Uses the name on the sheet, where a second knife has a number."""
    weapon = sheet.weapon(weapon_number(piece))
    return _thing(piece)._replace(name=weapon.name if weapon else str(piece))


def _where(found: Find) -> str:
    return f"dropped by {found.owner.label}" if found.on_the_ground else f"on {found.owner.label}"


class Handling(NamedTuple):
    """The equipment section of a figure's dialog."""

    # The figure cannot act, so the dialog offers only for others to take from it.
    helpless: bool
    own: list[Thing]
    others: list[Taker]
    around: list[Thing]


def _others(fight: Fight, figure: Figure, helpless: bool) -> list[Taker]:
    """Who could receive an item, the likeliest first."""

    def rank(other: Figure) -> tuple[object, ...]:
        wanted = other is fight.up if helpless else other.side == figure.side
        return not other.able, not other.acts, not wanted, loot.metres_to(fight, figure, fight.hexes_of(other))

    others = (other for other in fight.present if other is not figure and (not helpless or (other.able and other.acts)))
    return [
        Taker(other.number, other.label, loot.out_of_reach(fight, figure, fight.hexes_of(other)))
        for other in sorted(others, key=rank)
    ]


def _around(fight: Fight, figure: Figure) -> list[Thing]:
    return [
        _thing(found.piece, _where(found), loot.out_of_reach(fight, figure, found.places(fight)))
        for found in loot.around(fight, figure)[:NEAREST]
    ]


def handling(fight: Fight, figure: Figure) -> Handling:
    helpless = loot.is_helpless(figure)
    own = [_own(found.piece, figure.sheet) for found in loot.carried_by(figure)]
    around = [] if helpless or figure.inanimate else _around(fight, figure)
    return Handling(helpless, own, _others(fight, figure, helpless) if own else [], around)


class Lot(NamedTuple):
    """Identical items, shown as one line. Its button takes the first."""

    thing: Thing
    more: int
    # Those who could take it.
    takers: list[Taker]


def _wears_one(figure: Figure, piece: Piece) -> bool:
    return any(str(worn) == str(piece) for worn in figure.sheet.worn) and not isinstance(piece, Carried)


def spoils(fight: Fight, end: Entry) -> list[Lot]:
    """What the party may take after a fight, weapons first. Empty if none of the party is alive."""
    party = [figure for figure in fight.present if figure.side == Side.PARTY and figure.acts]
    living = [figure for figure in party if figure.sheet.fallen != "dead" and not figure.sheet.removed]
    alike: dict[tuple[bool, str, str], list[Find]] = {}
    for found in left_to_the_party(fight, end.story) if living else ():
        piece = found.piece
        alike.setdefault((not isinstance(piece, Carried), str(piece), _state(piece)), []).append(found)
    lots = []
    for _, (first, *more) in sorted(alike.items(), key=lambda lot: lot[0][:2]):
        takers = [Taker(figure.number, figure.label) for figure in living if not _wears_one(figure, first.piece)]
        lots.append(Lot(_thing(first.piece, _where(first)), len(more), takers))
    return lots


def hand_over_card(campaign: Campaign, character: Character, sheet: Sheet) -> str:
    """The GM's hand-over card on a sheet. Empty if there is nothing to hand over or to take back."""
    kinds = LASTING_KINDS
    if character.kind not in kinds:
        return ""
    others = by_name(
        Character.living(campaign).filter(kind__in=kinds).exclude(pk=character.pk).only("number", "name", "kind")
    )
    pieces = sorted(sheet.equipment, key=lambda piece: sort_key(str(piece)))
    context = {
        "things": [_own(piece, sheet) for piece in pieces if not piece.is_natural],
        "takers": [other for kind in kinds for other in others if other.kind == kind],
        "steps": steps.recent(character, handed_over=True),
    }
    return render_to_string("sheet/hand_over.html", context).strip()
