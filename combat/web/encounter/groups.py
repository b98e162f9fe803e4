"""Groups and reserves at the foot of the GM's tracker, and the morale check that the GM is offered."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.safestring import SafeString

from combat.engine.actions.morale import Morale
from combat.engine.play import assess
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.upkeep import groups, reserves
from combat.rules.odds import success_chance
from combat.web.common.fragments import fragment, joined
from combat.web.common.tags import percent

# How many figures get a button for their own roll at once. The others move up as these rolls are made.
_ONE_BY_ONE = 4


class Group(NamedTuple):
    number: int
    name: str
    side: str
    labels: str
    fallen: int
    gave_up: int


def summed_up(number: int, members: Sequence[Figure]) -> Group:
    return Group(
        number,
        groups.name(members),
        members[0].side,
        labels=", ".join(figure.label for figure in members),
        fallen=sum(bool(figure.sheet.fallen) for figure in members),
        gave_up=sum(figure.gave_up and not figure.sheet.fallen for figure in members),
    )


def lines(fight: Fight) -> list[SafeString]:
    """A group of player characters never checks morale, so it is left out."""
    found = []
    for number, members in groups.groups(fight).items():
        here = [figure for figure in members if not figure.reserve]
        if not all(figure.is_players for figure in here):
            found.append(fragment("encounter/group_row.html", summed_up(number, here)))
    return found


def reserve_parties(fight: Fight) -> list[list[Figure]]:
    """The reserves that would come in together: a vehicle with its riders, or a group that is due in one turn."""
    parties: dict[object, list[Figure]] = {}
    for figure in sorted(reserves.in_reserve(fight), key=lambda figure: not figure.inanimate):
        leader = figure.riding_in if figure.riding_in and figure.riding_in.reserve else figure
        key = (leader.group, leader.arrives) if leader.group else leader.number
        parties.setdefault(key, []).append(figure)
    return sorted(parties.values(), key=lambda party: (party[0].arrives is None, party[0].arrives))


def numbers(figures: Sequence[Figure]) -> str:
    """The figures' numbers, in the format of the `fighters` field."""
    return " ".join(str(figure.number) for figure in figures)


class _Reserve(NamedTuple):
    name: str
    fighters: str
    arrives: int | None
    open: bool


def reserve_heading(fight: Fight, members: Sequence[Figure]) -> SafeString:
    first = members[0]
    name = first.label if first.inanimate or len(members) == 1 else groups.name(members)
    reserve = _Reserve(name, numbers(members), first.arrives, open=not fight.encounter.ended)
    return fragment("encounter/reserve_row.html", reserve)


class _Waverer(NamedTuple):
    number: int
    label: str
    chance: str


class _Shaken(NamedTuple):
    group: Group
    due: int
    first: tuple[_Waverer, ...]


def _waverer(fight: Fight, figure: Figure) -> _Waverer:
    odds = assess(fight, Morale(actor=figure.number)).odds
    assert odds is not None
    return _Waverer(figure.number, figure.label, percent(success_chance(odds.checks)))


def morale_checks(fight: Fight) -> SafeString:
    cards = []
    for number, due in groups.shaken(fight).items():
        here = [figure for figure in groups.groups(fight)[number] if not figure.reserve]
        first = tuple(_waverer(fight, figure) for figure in due[:_ONE_BY_ONE])
        cards.append(fragment("encounter/morale.html", _Shaken(summed_up(number, here), len(due), first)))
    return joined(cards)
