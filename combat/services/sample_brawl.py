"""The sample campaign's planned fight. It has its own characters, since the party is busy in the raid."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from campaign.models import Armour, Campaign, Weapon
from campaign.models.character import default_skills
from campaign.services.writing import insert, writing
from campaign.terms import Tactic
from combat.engine.edits import maps, roster
from combat.engine.state.belongings import issued
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure, FigureRole
from combat.engine.state.sheet import Sheet
from combat.engine.state.sides import Side
from combat.engine.upkeep import groups, reserves
from combat.engine.upkeep.settling import settle
from combat.geometry.hexes import Hex
from combat.models import Encounter, Map
from combat.rules.values import changed
from combat.services.sample_map import TAVERN, sample_map
from combat.store import rows
from combat.store.loading import load_fight
from combat.store.saving import save

_NOTES = (
    "Quill was caught with a fifth ace. Marit has a shield, Quill fights with two weapons, and Anselm grapples. "
    "Two deckhands hear the noise and arrive on turn 2."
)
_ARRIVAL = 2


class _Person(NamedTuple):
    name: str
    strength: int
    dexterity: int
    coolness: int
    melee: int
    equipment: tuple[str, ...]
    place: tuple[int, int]


_CREW = (
    _Person("Marit", 12, 10, 6, 3, ("Baton", "Shield", "Padded jacket"), (11, 5)),
    _Person("Quill", 9, 14, 5, 3, ("Machete", "Knife"), (10, 8)),
    _Person("Anselm", 15, 9, 4, 2, (), (11, 11)),
)
_BRAWLERS = (
    _Person("Brawler 1", 11, 11, 5, 2, ("Knife",), (15, 7)),
    _Person("Brawler 2", 12, 10, 4, 2, ("Baton",), (14, 5)),
    _Person("Brawler 3", 14, 10, 4, 2, (), (14, 10)),
    _Person("Brawler 4", 10, 10, 3, 1, ("Baton",), (19, 9)),
)
_DECKHANDS = (
    _Person("Deckhand 1", 12, 10, 4, 2, ("Staff",), (12, 16)),
    _Person("Deckhand 2", 11, 11, 3, 1, ("Baton",), (15, 16)),
)


def _enlist(fight: Fight, person: _Person, side: Side, armoury: Mapping[str, Weapon | Armour]) -> Figure:
    scores = {"strength": person.strength, "dexterity": person.dexterity, "coolness": person.coolness}
    sheet = fight.create(
        changed(Sheet(fight.book, person.name, skills=default_skills() | {"Melee": person.melee}), **scores)
    )
    for item in person.equipment:
        fight.give(sheet, issued(rows.item_of(armoury[item])))
    figure = Figure(sheet, person.name, side=side, tactic=Tactic.BY_HAND if side == Side.PARTY else Tactic.CHARGE)
    if sheet.weapons:
        figure.weapon, figure.two_weapons = sheet.weapons[0].number, len(sheet.weapons) > 1
    fight.set(roster.enlist(fight, figure), hex=Hex(*person.place))
    return figure


def _set_up(fight: Fight, map: Map, armoury: Mapping[str, Weapon | Armour]) -> None:
    def enlist(people: Sequence[_Person], side: Side) -> list[Figure]:
        return [_enlist(fight, person, side, armoury) for person in people]

    maps.use(fight, map.number)
    enlist(_CREW, Side.PARTY)
    groups.regroup(fight, enlist(_BRAWLERS, Side.ENEMIES))
    deckhands = enlist(_DECKHANDS, Side.ENEMIES)
    groups.regroup(fight, deckhands)
    reserves.hold_back(fight, deckhands, _ARRIVAL)
    landlady = roster.add_extra(fight, FigureRole.BYSTANDER, "Landlady")
    fight.set(landlady, hex=Hex(14, 2), facing=3, turned=True)
    settle(fight)


def plan_brawl(campaign: Campaign, armoury: Mapping[str, Weapon | Armour]) -> None:
    map = sample_map(campaign, TAVERN)
    with writing(campaign) as locked:
        fight = load_fight(locked, insert(locked, Encounter(name="Tavern brawl", gm_notes=_NOTES)))
        _set_up(fight, map, armoury)
        # Saved without a log entry, so that one Undo too many cannot empty the tavern.
        save(fight)
