"""The sample campaign's warehouse raid, built in memory, so that the engine's tests need no database."""

from decimal import Decimal
from functools import cache
from itertools import pairwise

from campaign.models import Weapon
from campaign.models.character import default_skills
from campaign.services import stock
from campaign.terms import CharacterKind, Tactic
from combat.engine.edits import lifetime, maps, roster
from combat.engine.state.battle_map import BattleMap, PictureFacts
from combat.engine.state.belongings import issued
from combat.engine.state.encounter import EncounterState, Fog
from combat.engine.state.fight import CampaignFacts, Fight
from combat.engine.state.figure import FigureRole, Side
from combat.engine.state.ledger import Ledger
from combat.engine.state.map_grid import Grid
from combat.engine.state.sheet import Sheet
from combat.engine.upkeep.log import close, mark
from combat.geometry.hexes import Hex
from combat.rulebook.stock import STOCK
from combat.rulebook.tidy import tidied
from combat.rules.terms import Movement, Posture
from combat.services.sample import _PARTY, _POSITIONS
from combat.services.sample_map import QUAY
from combat.store.rows import item_of

BOOK = tidied(STOCK)
# The user who plays Vasquez.
PLAYER = 2


def _armoury():
    counts = {True: 0, False: 0}
    for row in (*stock._armoury(), *stock._later_items()):
        counts[isinstance(row, Weapon)] += 1
        row.pk = row.number = counts[isinstance(row, Weapon)]
        yield item_of(row)


def _equipped(ledger, sheet, equipment):
    ledger.create(sheet)
    for name in equipment:
        ledger.give(sheet, issued(ARMOURY[name]))
    return sheet


def _template(grade):
    main = dict.fromkeys(("Sidearm", "Combat Rifleman", "Melee"), grade.skill)
    lesser = dict.fromkeys(("Heavy Weapons", "Balance", "Marksmanship"), grade.skill // 2)
    scores = {"coolness": grade.coolness, "strength": grade.physique, "dexterity": grade.physique}
    sheet = Sheet(BOOK, grade.name, CharacterKind.TEMPLATE, skills=main | lesser, **scores)
    return _equipped(_CAMPAIGN, sheet, grade.equipment)


ARMOURY = {item.name: item for item in _armoury()}
_CAMPAIGN = Ledger({})
TEMPLATES = {grade.name: _template(grade) for grade in stock._TEMPLATES}


def plan_of(plan, number=1):
    """One of the sample's maps."""
    return BattleMap(
        **dict(Grid.over(Decimal(plan.width_m), Decimal(plan.height_m), plan.hex_m)),
        pictured=PictureFacts(number, "digest", 50 * plan.width_m, 50 * plan.height_m, number),
        walls=[[*start, *end] for corners in plan.walls for start, end in pairwise(corners)],
        doors=[{"id": door, "ends": list(ends), "open": False} for door, ends in enumerate(plan.doors, 1)],
        name=plan.name,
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
        sheet = Sheet(BOOK, name, CharacterKind.PLAYER, owner, skills=default_skills() | skills, **scores)
        yield _equipped(ledger, sheet, equipment)


@cache
def _raid():
    fight = planned(plan_of(QUAY))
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
        column, row, facing = _POSITIONS[figure.label]
        fight.set(figure, hex=Hex(column, row), facing=facing, turned=True)
    close(fight)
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
