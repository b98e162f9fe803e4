"""The sample campaign: a small party, a mapped fight that has just begun, and two planned ones."""

from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from django.db import transaction

from campaign.models import Armour, Campaign, Character, User, Weapon
from campaign.models.character import default_skills
from campaign.models.equipment import issued as issued_row
from campaign.services import campaigns, members, stock
from campaign.services.stock_creatures import creatures
from campaign.services.writing import insert, writing
from campaign.terms import Tactic
from combat.engine.edits import lifetime, maps, roster
from combat.engine.state.belongings import issued
from combat.engine.state.fight import Fight
from combat.engine.state.figure import FigureRole
from combat.engine.state.sides import Side
from combat.geometry.hexes import Hex
from combat.models import Encounter, Map
from combat.rules.terms import Movement, Posture
from combat.services import encounters
from combat.services.fights import Submission, perform
from combat.services.sample_brawl import plan_brawl
from combat.services.sample_map import QUAY, Plan, sample_map
from combat.services.sample_night import plan_night_raid
from combat.services.sample_portraits import give_portraits
from combat.store import rows

SLUG = "demo"

# name, Strength, Dexterity, Coolness, skills, equipment
_PARTY = (
    ("Vasquez", 11, 12, 6, {"Combat Rifleman": 3, "Sidearm": 2, "Melee": 2, "Marksmanship": 1},
     ("Assault rifle", "Knife", "Flak vest", "Helmet")),
    ("Okafor", 9, 14, 5, {"Sidearm": 3, "Melee": 1, "Balance": 3, "Medical": 3}, ("Service pistol", "Padded jacket")),
    ("Lindqvist", 15, 9, 3, {"Combat Rifleman": 2, "Melee": 3, "Balance": 2}, ("Shotgun", "Machete", "Breastplate")),
)  # fmt: skip
_GEAR = {
    "Vasquez": "1 × Radio\n1 × Binoculars\n3 × Ration",
    "Okafor": "1 × Radio\n1 × Medical kit\n6 × Dressing",
    "Lindqvist": "1 × Radio\n1 × Crowbar\n1 × Rope, 30 m",
}


class Raid(NamedTuple):
    plan: Plan
    # By label: column, row and facing.
    positions: Mapping[str, tuple[int, int, int]]


RAID = Raid(
    QUAY,
    {
        "Vasquez": (3, 4, 2),
        "Okafor": (4, 3, 2),
        "Lindqvist": (5, 8, 1),
        "Guard 1": (8, 5, 5),
        "Guard 2": (8, 7, 5),
        "Guard 3": (10, 8, 5),
        "Rooftop sniper": (8, 3, 4),
        "Dock worker": (3, 1, 3),
        "Truck": (2, 9, 1),
    },
)


def _armoury(campaign: Campaign) -> dict[str, Weapon | Armour]:
    return {item.name: item for model in (Weapon, Armour) for item in model.living(campaign)}


def _party(locked: Campaign, player: User | None, armoury: Mapping[str, Weapon | Armour]) -> list[Character]:
    party: list[Character] = []
    for name, strength, dexterity, coolness, skills, equipment in _PARTY:
        character = Character(name=name, strength=strength, dexterity=dexterity, coolness=coolness)
        character.skills, character.owner = default_skills() | skills, None if party else player
        character.gear = _GEAR[name]
        party.append(insert(locked, character))
        for item in equipment:
            insert(locked, issued_row(character, armoury[item]))
    return party


def _set_up(fight: Fight, party: list[Character], map: Map, armoury: Mapping[str, Weapon | Armour]) -> None:
    templates = {template.name: template for template in Character.living(fight.campaign.id)}
    encounters.add_characters(fight, party)
    encounters.add_copies(fight, templates["Guard"], 3, Side.ENEMIES)
    (sniper,) = encounters.add_copies(fight, templates["Soldier"], 1, Side.ENEMIES, hidden=True)
    fight.set(
        sniper, label="Rooftop sniper", posture=Posture.LYING, movement=Movement.STATIONARY, tactic=Tactic.BY_HAND
    )
    fight.set(sniper.sheet, name="Rooftop sniper", coolness=3)
    roster.add_extra(fight, FigureRole.BYSTANDER, "Dock worker", Decimal("1.8"), Decimal(0))
    truck = roster.add_extra(fight, FigureRole.OBJECT, "Truck", Decimal(7), Decimal(0))
    fight.set(truck.sheet, hull=Decimal("0.5"), structure=Decimal(10))
    fight.set(truck.sheet, width_m=Decimal("2.4"), cover_height_m=Decimal("2.6"))
    grenadier = next(figure.sheet for figure in fight.present if figure.label == "Lindqvist")
    fight.give(grenadier, issued(rows.item_of(armoury["Grenade"])))

    maps.use(fight, map.number)
    for figure in fight.present:
        column, row, facing = RAID.positions[figure.label]
        fight.set(figure, hex=Hex(column, row), facing=facing, turned=True)
    fight.say("The figures take their places.", secret=True)


@transaction.atomic
def create_raid(gm: User, player: User | None = None) -> Campaign:
    """The sample without its planned fights."""
    description = "A sample campaign to try things in. Delete it whenever you like."
    campaign = campaigns.create_campaign(
        Campaign(name="Trouble at the docks", slug=SLUG, description=description), gm, with_creatures=False
    )
    if player:
        members.join(campaign, player)
    armoury = _armoury(campaign)
    with writing(campaign) as locked:
        party = _party(locked, player, armoury)
        give_portraits(locked, "Vasquez", "Okafor", "Lindqvist", "Thug", "Guard", "Soldier", "Commando")
    map = sample_map(campaign, RAID.plan)
    notes = "The sniper holds fire until a guard falls."
    encounter = campaigns.add(campaign, Encounter(name="Warehouse raid", gm_notes=notes))
    submission = Submission(campaign, encounter.number, gm.username)
    perform(submission, lambda fight: _set_up(fight, party, map, armoury))
    perform(submission, lifetime.start)
    return campaign


@transaction.atomic
def create_sample(gm: User, player: User | None = None) -> Campaign:
    campaign = create_raid(gm, player)
    plan_brawl(campaign, _armoury(campaign))
    # These come after the party, whose sheets thus keep their addresses.
    stock.accept(campaign, [creature.template.name for creature in creatures()])
    with writing(campaign) as locked:
        give_portraits(locked, "Hound", "Great beast", "Shelled soldier")
    plan_night_raid(campaign, player, _armoury(campaign))
    return campaign
