"""The sample campaign's night raid, ready to start. It has two characters of its own."""

from collections.abc import Mapping
from typing import NamedTuple

from campaign.models import Armour, Campaign, Character, User, Weapon
from campaign.models.character import default_skills
from campaign.models.equipment import issued as issued_row
from campaign.services.writing import insert, writing
from combat.engine.edits import maps
from combat.engine.state.belongings import issued
from combat.engine.state.conditions import Condition
from combat.engine.state.encounter import TimeOfDay
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sides import Side
from combat.engine.upkeep import groups
from combat.engine.upkeep.settling import settle
from combat.geometry.hexes import Hex
from combat.models import Encounter, Map
from combat.rules.terms import Posture
from combat.services import encounters
from combat.services.sample_map import OUTPOST, sample_map
from combat.services.sample_portraits import give_portraits
from combat.store import rows
from combat.store.loading import load_fight
from combat.store.saving import save

Armoury = Mapping[str, Weapon | Armour]

_NOTES = (
    "The radio in the south hut must not call for help. Imani has night goggles and a quiet pistol. Kessler has a "
    "rifle, flares, and smoke and stun grenades. The wire is cut in the south, where a patrol passes with a torch. "
    "The lookout watches the yard, and the lamplight reaches the hut's door. Two soldiers sleep in the barracks, and "
    "need a turn to come to their senses. A hound watches the gate. The alien envoy in the barracks has a shell on "
    "its back, and is sluggish for two turns after an alarm. "
    "Press Advance patrols whenever both raiders have moved. They have won "
    "once the radio man is down: end the encounter under Scene, or let them take on the rest."
)


class _Raider(NamedTuple):
    name: str
    dexterity: int
    coolness: int
    skills: dict[str, int]
    equipment: tuple[str, ...]
    place: tuple[int, int]


_RAIDERS = (
    _Raider(
        "Imani",
        13,
        7,
        {"Stealth": 4, "Sidearm": 4, "Melee": 4, "Marksmanship": 2},
        ("Quiet pistol", "Knife", "Night goggles", "Flak vest"),
        (6, 16),
    ),
    _Raider(
        "Kessler",
        11,
        6,
        {"Stealth": 2, "Combat Rifleman": 4, "Thrown Weapon": 4, "Melee": 2},
        ("Assault rifle", "Machete", "Stun grenade", "Smoke grenade", "Flare", "Torch", "Flak vest", "Helmet"),
        (5, 16),
    ),
)


class _Sentry(NamedTuple):
    label: str
    template: str
    place: tuple[int, int]
    facing: int
    patrol: tuple[tuple[int, int], ...] = ()
    is_asleep: bool = False


_GARRISON = (
    _Sentry("Gate guard", "Guard", (14, 9), 5),
    _Sentry("Lookout", "Guard", (16, 4), 2),
    _Sentry("Patrol", "Guard", (22, 15), 2, patrol=((32, 16), (17, 15))),
    _Sentry("Radio man", "Thug", (30, 13), 2),
    _Sentry("Sergeant", "Guard", (26, 4), 0, is_asleep=True),
    _Sentry("Corporal", "Guard", (30, 4), 0, is_asleep=True),
    _Sentry("Hound", "Hound", (16, 10), 5),
    _Sentry("Envoy", "Shelled soldier", (26, 7), 0),
)


def _character(locked: Campaign, raider: _Raider, owner: User | None, armoury: Armoury) -> Character:
    scores = {"dexterity": raider.dexterity, "coolness": raider.coolness, "skills": default_skills() | raider.skills}
    character = insert(locked, Character(name=raider.name, owner=owner, **scores))
    for item in raider.equipment:
        insert(locked, issued_row(character, armoury[item]))
    return character


def _post(fight: Fight, sentry: _Sentry, template: Character, armoury: Armoury) -> Figure:
    (figure,) = encounters.add_copies(fight, template, 1, Side.ENEMIES)
    fight.set(figure.sheet, name=sentry.label)
    fight.set(figure, label=sentry.label, hex=Hex(*sentry.place), facing=sentry.facing, turned=True, unaware=True)
    if sentry.patrol:
        fight.give(figure.sheet, issued(rows.item_of(armoury["Torch"])))
        fight.set(figure, lit=True, patrol=tuple(Hex(*place) for place in sentry.patrol))
    if sentry.is_asleep and (stunned := fight.book.condition_called("stunned")):
        fight.set(figure, posture=Posture.LYING, conditions=(Condition.of(stunned, 1),))
    return figure


def _set_up(fight: Fight, map: Map, raiders: list[Character], armoury: Armoury) -> None:
    templates = {template.name: template for template in Character.living(fight.campaign.id)}
    maps.use(fight, map.number)
    encounters.add_characters(fight, raiders)
    for figure, raider in zip(fight.present, _RAIDERS, strict=True):
        fight.set(figure, hex=Hex(*raider.place), facing=1, turned=True)
    garrison = [_post(fight, sentry, templates[sentry.template], armoury) for sentry in _GARRISON]
    groups.regroup(fight, garrison)
    settle(fight)


def plan_night_raid(campaign: Campaign, player: User | None, armoury: Armoury) -> None:
    map = sample_map(campaign, OUTPOST)
    with writing(campaign) as locked:
        owners = (player, None)
        raiders = [_character(locked, raider, owner, armoury) for raider, owner in zip(_RAIDERS, owners, strict=True)]
        give_portraits(locked, *(raider.name for raider in raiders))
        encounter = Encounter(name="Night raid", gm_notes=_NOTES, time_of_day=TimeOfDay.NIGHT)
        fight = load_fight(locked, insert(locked, encounter))
        _set_up(fight, map, raiders, armoury)
        # Saved without a log entry, so that one Undo too many cannot empty the outpost.
        save(fight)
