"""Giving, dropping and taking equipment in the sample's raid."""

from decimal import Decimal

import pytest

from campaign.terms import RefusedError
from combat.engine.actions import loot
from combat.engine.actions.handling import Claim, Drop, Give, Take
from combat.engine.edits import by_hand, lifetime, maps, spoils, vehicles
from combat.engine.kinds import offers
from combat.engine.play import play
from tests.engine.gm import KILL, MISS, told
from tests.engine.raid import quay
from tests.engine.stock import ARMOURY


def key_of(figure, name):
    return next(piece.key for piece in figure.sheet.equipment if str(piece) == name)


def has(figure):
    return [str(piece) for piece in figure.sheet.equipment]


def everything(gm):
    """Who has each piece."""
    return {piece.key: figure.label for figure in gm.fight.present for piece in figure.sheet.equipment}


def test_a_gift_keeps_its_state_and_costs_an_action(gm):
    rifle = gm["Vasquez"].in_hand
    gm.fight.set(rifle, rounds=7, spare=40, mq=9, dam=2, jammed=True)
    gm.do(by_hand.Draw, "Okafor", weapon=0)
    gift = gm.do(Give, "Vasquez", item=rifle.key, taker="Okafor")
    held = gm["Okafor"].in_hand
    assert (held.key, held.rounds, held.spare, held.mq, held.dam, held.jammed) == (rifle.key, 7, 40, 9, 2, True)
    assert (gm["Vasquez"].in_hand, gm.up) == (None, ("Okafor", 5))
    assert told(gift) == "Vasquez gives the Assault rifle to Okafor."
    with pytest.raises(RefusedError, match="Vasquez does not have the Assault rifle"):
        gm.do(Drop, "Vasquez", item=rifle.key)


def test_dropping_is_free_and_what_is_dropped_can_be_picked_up_once(gm):
    vasquez = gm["Vasquez"]
    rifle, vest = key_of(vasquez, "Assault rifle"), key_of(vasquez, "Flak vest")
    for item in (rifle, vest):
        gm.do(Drop, "Vasquez", item=item)
    assert (has(vasquez), gm.up) == (["Knife", "Helmet"], ("Vasquez", 6))
    labels = [offer.label for offer in offers(gm.fight, vasquez) if offer.menu == "Equipment"]
    assert labels == ["Pick up the Assault rifle", "Pick up the Flak vest"]

    gm.do(Take, "Vasquez", item=rifle)
    gm.do(Take, "Okafor", item=vest)
    assert (vasquez.in_hand.name, "Flak vest" in has(gm["Okafor"])) == ("Assault rifle", True)
    with pytest.raises(RefusedError, match="neither fallen nor surrendered"):
        gm.do(Take, "Lindqvist", item=vest)


def test_what_lies_on_the_ground_keeps_no_hex_of_another_map(gm):
    gm.do(Drop, "Vasquez", item=key_of(gm["Vasquez"], "Knife"))
    assert [found.place for found in loot.dropped(gm.fight)] == [(2, 5)]
    gm.fight.maps = {**gm.fight.maps, 2: quay(2)}
    gm.edit(maps.use, 2)
    assert [found.place for found in loot.dropped(gm.fight)] == [None]


def test_distance_is_an_objection_that_only_the_gm_overrules(gm):
    gm.wound("Guard 1", "kill", "head")
    gm.next()
    okafor, pistol = gm["Okafor"], key_of(gm["Guard 1"], "Service pistol")
    with pytest.raises(RefusedError, match="The Service pistol is 8 m away"):
        play(gm.fight, Take(actor=okafor.number, item=pistol))
    assert not any(isinstance(offer.intent, Take) for offer in offers(gm.fight, okafor))
    gm.do(Take, "Okafor", item=pistol)
    assert has(okafor).count("Service pistol") == 2


def test_loot_goes_back_when_the_death_is_corrected_away(gm):
    shot = gm.roll(KILL, target="Guard 1")
    before, pistol, armour = everything(gm), gm["Guard 1"].in_hand, gm["Guard 1"].sheet.worn[0]
    for piece in (pistol, armour):
        gm.do(Take, "Lindqvist", item=piece.key)
    gm.roll(MISS, actor="Lindqvist", target="Guard 2", weapon=pistol.number)
    gm.do(Drop, "Lindqvist", item=armour.key)
    assert pistol.loaded == 14

    assert "Guard 1 now has the Service pistol." in told(gm.correct(shot, MISS))
    assert (everything(gm), loot.dropped(gm.fight)) == (before, [])
    assert (gm["Lindqvist"].in_hand.name, gm["Guard 1"].in_hand.loaded) == ("Shotgun", 15)
    gm.replay()
    assert "Lindqvist's earlier fire roll is struck out" in " ".join(map(told, gm.fight.entries))


@pytest.fixture
def gun(gm):
    """The key of the truck's gun."""
    gm.edit(vehicles.mount, gm["Truck"], ARMOURY["Light machine gun"])
    return key_of(gm["Truck"], "Light machine gun")


def wreck(gm):
    gm.edit(vehicles.set_state, gm["Truck"], Decimal(0), Decimal(4), structure=Decimal(30), damage=Decimal(30))


def test_a_vehicles_gun_is_loot_only_once_it_is_wrecked(gm, gun):
    with pytest.raises(RefusedError, match="Truck has the Light machine gun"):
        gm.do(Take, "Vasquez", item=gun)
    wreck(gm)
    gm.do(Take, "Vasquez", item=gun)
    assert (has(gm["Truck"]), everything(gm)[gun]) == ([], "Vasquez")


def test_a_wrecks_gun_is_among_the_spoils(gm, gun):
    wreck(gm)
    gm.edit(lifetime.end, gm.fight.entries)
    assert [found.piece.key for found in spoils.spoils(gm.fight, gm.last.story)] == [gun]
    play(gm.fight, Claim(actor=gm["Okafor"].number, item=gun))
    assert everything(gm)[gun] == "Okafor"
