"""A fight among copies that uses blasts, covering fire, holds, groups, reserves, vehicles, first aid and loot."""

import random
from decimal import Decimal

from campaign.models import Armour, CarriedWeapon, Character, Weapon
from campaign.models.equipment import issued
from campaign.services import campaigns
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.blast import Blast
from combat.engine.actions.crossing import Crossing
from combat.engine.actions.first_aid import FirstAid
from combat.engine.actions.grapple import BreakFree, Grapple
from combat.engine.actions.handling import Drop, Give
from combat.engine.actions.morale import Morale
from combat.engine.actions.ride import Expose, Seat
from combat.engine.actions.wait import Wait
from combat.engine.edits import lifetime, maps
from combat.engine.edits.by_hand import Draw, Injure
from combat.engine.play import play as play_intent
from combat.engine.state.encounter import Fog
from combat.engine.state.sides import Side
from combat.engine.upkeep import reserves
from combat.geometry.hexes import Hex
from combat.models import Encounter
from combat.rules.dice import Dice
from combat.services import encounters
from combat.services.fights import Submission, perform

PLACES = {
    **{"Technical 1": (1, 9), "Raider 1": (2, 8), "Raider 2": (2, 3), "Raider 3": (4, 7), "Raider 4": (3, 2)},
    **{"Thug 1": (4, 6), "Thug 2": (5, 3), "Thug 3": (6, 3), "Thug 4": (6, 4)},
}


def _template(campaign, items, **values):
    armoury = {item.name: item for model in (Weapon, Armour) for item in model.living(campaign)}
    template = campaigns.add(campaign, Character(**values))
    for name in items:
        row = issued(template, armoury[name])
        if isinstance(row, CarriedWeapon) and row.weapon.afv:
            row.spare = row.full_spare = 120
        campaigns.add(campaign, row)
    return template


def _set_up(campaign):
    body = {"hull": Decimal("0.5"), "structure": Decimal(20), "height_m": Decimal("3.5"), "skills": {}}
    technical = _template(campaign, ["Light machine gun"], name="Technical", kind="vehicle", **body)
    raider = _template(campaign, ["Knife", "Grenade", "Sword", "Shield"], name="Raider", kind="template")
    thug = Character.objects.get(campaign=campaign, name="Thug")

    def set_up(fight):
        encounters.add_copies(fight, technical, 1, Side.RIVALS)
        *_, swordsman = encounters.add_copies(fight, raider, 4, Side.RIVALS)
        fight.set(swordsman, two_weapons=True, second_weapon=swordsman.sheet.weapons[2].number)
        encounters.add_copies(fight, thug, 4, Side.ENEMIES)
        maps.use(fight, 1)
        maps.set_fog(fight, Fog.NONE)
        for figure in fight.present:
            fight.set(figure, hex=Hex(*PLACES[figure.label]))
        reserves.hold_back(fight, encounters.add_copies(fight, raider, 1, Side.RIVALS, hidden=True), arrives=5)

    submission = Submission(campaign, campaigns.add(campaign, Encounter(name="Street fight")).number, "gm")
    return submission, perform(submission, set_up)


def play(campaign):
    """Returns the encounter's number. It is left running, with a hold, a rider and an area under fire."""
    submission, fight = _set_up(campaign)
    rng, figures = random.Random(1), {figure.label: figure for figure in fight.present}
    car, gunner, thrower, wrestler, medic, *thugs = (figures[label].number for label in PLACES)

    def do(intent, **faces):
        ruled = intent.model_copy(update={"overrule": True})
        return perform(submission, lambda fight: play_intent(fight, ruled, Dice(faces, rng)))

    gun, grenade = figures["Technical 1"].sheet.weapons[0].number, figures["Raider 2"].sheet.weapons[1].number
    do(Seat(actor=gunner, vehicle=car))
    do(Draw(actor=gunner, weapon=gun))
    perform(submission, lifetime.start)
    do(Expose(actor=gunner, exposed=True))
    do(Grapple(actor=wrestler, target=thugs[0]), attack=[10], block=[1])
    do(BreakFree(actor=thugs[0]), task=[2])
    do(Blast(actor=thrower, weapon=grenade, place=(5, 3)), attack=[2], scatter=[3], blast=[1] * 9)
    do(Blast(actor=medic, weapon=figures["Raider 4"].sheet.weapons[1].number, target=car), attack=[10], blast=[9, 1, 1])
    for fallen in thugs[2:]:
        do(Injure(actor=fallen, location="head", level="kill"))
    do(Morale(actor=thugs[1]), task=[10])
    fight = do(Injure(actor=thrower, location="leg", level="light"))
    do(FirstAid(actor=medic, target=thrower, wound=fight.figure(thrower).sheet.wounds[-1].number), task=[10])
    do(Give(actor=medic, taker=thrower, item=figures["Raider 4"].sheet.weapons[1].key))
    do(Drop(actor=thugs[1], item=figures["Thug 2"].sheet.weapons[0].key))
    do(Wait(actor=thugs[1]))
    do(AreaFire(actor=gunner, weapon=gun, place=(4, 9), area="the gate"))
    do(Crossing(actor=gunner, target=thugs[1]), attack=[2])
    return submission.encounter
