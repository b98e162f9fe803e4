"""Dropping and taking equipment in the sample's raid."""

import pytest

from campaign.terms import RefusedError
from combat.engine.actions import loot
from combat.engine.actions.handling import Drop, Take
from combat.engine.edits import maps
from combat.engine.kinds import offers
from tests.engine.raid import quay


def key_of(figure, name):
    return next(piece.key for piece in figure.sheet.equipment if str(piece) == name)


def has(figure):
    return [str(piece) for piece in figure.sheet.equipment]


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
