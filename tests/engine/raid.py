"""The sample campaign's raid on flat ground, built in memory, so that the engine's tests need no Django.

tests/services/test_sample.py compares it with the stored one.
"""

from decimal import Decimal
from functools import cache
from itertools import pairwise

from campaign.skills import BASIC_SKILLS
from campaign.terms import CharacterKind, Tactic
from combat.engine.edits import lifetime, maps, roster
from combat.engine.state.battle_map import BattleMap, PictureFacts
from combat.engine.state.belongings import issued
from combat.engine.state.drawing import Line, LineKind
from combat.engine.state.encounter import EncounterState, Fog
from combat.engine.state.fight import CampaignFacts, Fight
from combat.engine.state.figure import FigureRole
from combat.engine.state.ledger import Ledger
from combat.engine.state.map_grid import Grid
from combat.engine.state.sheet import Sheet
from combat.engine.state.sides import Side
from combat.engine.upkeep.log import close, mark
from combat.geometry.hexes import Hex
from combat.geometry.plane import Segment
from combat.rulebook.stock import STOCK
from combat.rulebook.tidy import tidied
from combat.rules.terms import Movement, Posture
from tests.engine.stock import ARMOURY, GRADES

BOOK = tidied(STOCK)
# The user who plays Vasquez.
PLAYER = 2

# name, Strength, Dexterity, Coolness, skills, equipment
_PARTY = (
    ("Vasquez", 11, 12, 6, {"Combat Rifleman": 3, "Sidearm": 2, "Melee": 2, "Marksmanship": 1},
     ("Assault rifle", "Knife", "Flak vest", "Helmet")),
    ("Okafor", 9, 14, 5, {"Sidearm": 3, "Melee": 1, "Balance": 3, "Medical": 3}, ("Service pistol", "Padded jacket")),
    ("Lindqvist", 15, 9, 3, {"Combat Rifleman": 2, "Melee": 3, "Balance": 2}, ("Shotgun", "Machete", "Breastplate")),
)  # fmt: skip

# column, row, facing
POSITIONS = {
    "Vasquez": (2, 5, 2),
    "Okafor": (3, 2, 2),
    "Lindqvist": (4, 7, 1),
    "Guard 1": (7, 4, 5),
    "Guard 2": (8, 7, 4),
    "Guard 3": (13, 5, 5),
    "Rooftop sniper": (16, 0, 4),
    "Dock worker": (6, 1, 3),
    "Truck": (1, 9, 1),
}
# Each runs from one doorway to the next. The last two are the office's.
_WALLS = (
    [(17.6, 9.6), (17.6, 4.5), (29.7, 4.5), (29.7, 19.5), (24.8, 19.5)],
    [(22.6, 19.5), (17.6, 19.5), (17.6, 12.8)],
    [(24.5, 4.5), (24.5, 9.5), (26, 9.5)],
    [(28.2, 9.5), (29.7, 9.5)],
)
_DOORS = ([17.6, 9.6, 17.6, 12.8], [22.6, 19.5, 24.8, 19.5], [26, 9.5, 28.2, 9.5])


def _equipped(ledger, sheet, equipment):
    ledger.create(sheet)
    for name in equipment:
        ledger.give(sheet, issued(ARMOURY[name]))
    return sheet


def _template(name, coolness, skill, physique, equipment):
    main = dict.fromkeys(("Sidearm", "Combat Rifleman", "Melee"), skill)
    lesser = dict.fromkeys(("Heavy Weapons", "Balance", "Marksmanship"), skill // 2)
    scores = {"coolness": coolness, "strength": physique, "dexterity": physique}
    sheet = Sheet(BOOK, name, CharacterKind.TEMPLATE, skills=main | lesser, **scores)
    return _equipped(_CAMPAIGN, sheet, equipment)


_CAMPAIGN = Ledger({})
TEMPLATES = {grade[0]: _template(*grade) for grade in GRADES}


def quay(number=1):
    """The sample's map of the warehouse."""
    return BattleMap(
        **dict(Grid.over(Decimal(31), Decimal(22), Decimal(2))),
        pictured=PictureFacts(number, "digest", 1550, 1100, number),
        lines=[
            *(Line(Segment(*start, *end)) for corners in _WALLS for start, end in pairwise(corners)),
            *(Line(Segment(*ends), LineKind.DOOR, id=door) for door, ends in enumerate(_DOORS, 1)),
        ],
        name="Warehouse on the quay",
        number=number,
    )


def planned(map=None):
    """An empty encounter. The campaign has `map`, which is not laid out yet."""
    encounter, maps = (
        EncounterState("Warehouse raid", "The sniper holds fire until a guard falls.", number=1),
        {map.number: map} if map else {},
    )
    fight = Fight(CampaignFacts(1, "demo"), dict(_CAMPAIGN.counters), encounter, BOOK, "stock", maps=maps)
    mark(fight)
    return fight


def _party(ledger):
    for name, strength, dexterity, coolness, skills, equipment in _PARTY:
        scores = {"strength": strength, "dexterity": dexterity, "coolness": coolness}
        owner = PLAYER if name == "Vasquez" else None
        sheet = Sheet(BOOK, name, CharacterKind.PLAYER, owner, skills=dict.fromkeys(BASIC_SKILLS, 0) | skills, **scores)
        yield _equipped(ledger, sheet, equipment)


@cache
def _set_up():
    fight = planned(quay())
    roster.add_characters(fight, list(_party(fight)))
    roster.add_copies(fight, TEMPLATES["Guard"], 3, Side.ENEMIES)
    (sniper,) = roster.add_copies(fight, TEMPLATES["Soldier"], 1, Side.ENEMIES, hidden=True)
    fight.set(
        sniper, label="Rooftop sniper", posture=Posture.LYING, movement=Movement.STATIONARY, tactic=Tactic.BY_HAND
    )
    fight.set(sniper.sheet, name="Rooftop sniper", coolness=3)
    roster.add_extra(fight, FigureRole.BYSTANDER, "Dock worker")
    truck = roster.add_extra(fight, FigureRole.OBJECT, "Truck", Decimal(7))
    fight.set(truck.sheet, hull=Decimal("0.5"), structure=Decimal(10))
    fight.give(fight.figures[3].sheet, issued(ARMOURY["Grenade"]))
    maps.use(fight, 1)
    for figure in fight.present:
        column, row, facing = POSITIONS[figure.label]
        fight.set(figure, hex=Hex(column, row), facing=facing, turned=True)
    close(fight)
    return fight


def planned_raid():
    """Before Start, with the sample's own fog and movement."""
    return _set_up().copy()


@cache
def _raid():
    fight = planned_raid()
    lifetime.start(fight)
    close(fight)
    # Most tests are about other things, and count on everyone walking and being seen.
    fight.set(fight.encounter, movement_follows_map=False, fog=Fog.NONE, fog_declined=True, explored=0)
    fight.set(fight.figures[6], label="Guard 3")
    fight.set(fight.figures[6].sheet, name="Guard 3")
    mark(fight)
    return fight


def raid():
    """Just begun, with Vasquez up."""
    return _raid().copy()
