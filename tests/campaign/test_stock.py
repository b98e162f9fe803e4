"""The armoury's forms, and the stock items that a stored campaign is offered."""

from pathlib import Path

import pytest

from campaign.models import Armour, Campaign, CarriedWeapon, Character, Weapon
from campaign.services import campaigns, stock
from combat.services import armoury, trash
from combat.transfer.archive import importing
from tests.archives import dumps
from tests.table import text_of

FOR_A_RAID = ["Smoke grenade", "Stun grenade", "Flare", "Torch", "Night goggles", "Quiet pistol"]
LATER = ["Grenade", "Grenade launcher", "Sword", "Bow", "Shield", *FOR_A_RAID]
CREATURES = ["Hound", "Great beast", "Shelled soldier"]


@pytest.fixture
def stored(cast):
    archive = Path(__file__).parents[1] / "fixtures" / "version-1.json"
    return importing.save(importing.read(archive.read_bytes()), cast.gm.user)


def offered(campaign):
    return [item.name for item in stock.offered(Campaign.objects.get(pk=campaign.pk))]


def answer(cast, campaign, **values):
    return text_of(cast.gm.post(f"/c/{campaign.slug}/armoury/stock/", values, follow=True))


def test_a_stored_campaign_takes_some_items_once_and_declines_the_rest(cast, stored):
    assert offered(stored) == LATER + CREATURES
    assert "Tick the stock items that you want." in answer(cast, stored)
    assert "Added to the armoury: Grenade and Shield." in answer(cast, stored, item=["Grenade", "Shield", "Spear"])
    assert "New stock items" in answer(cast, stored, item=["Grenade", "Shield"])
    assert Weapon.objects.get(campaign=stored, name="Grenade").thrown
    assert offered(stored) == ["Grenade launcher", "Sword", "Bow", *FOR_A_RAID, *CREATURES]
    assert "New stock items" not in answer(cast, stored, decline="", item=["Bow"])
    assert not Weapon.objects.filter(campaign=stored, name="Bow").exists()
    assert offered(importing.save(importing.read(dumps(stored).encode()), cast.gm.user)) == []


def test_a_stored_campaign_takes_a_creature_with_its_weapons_and_a_new_one_has_them_all(cast, stored):
    own = campaigns.add(stored, Weapon(name="pincer"))
    assert "Added to the NPC templates: Shelled soldier." in answer(cast, stored, item=["Shelled soldier"])
    carried = CarriedWeapon.objects.filter(campaign=stored, character__name="Shelled soldier").order_by("number")
    assert [row.weapon.name for row in carried] == ["Shard gun", own.name]
    new = campaigns.create_campaign(Campaign(name="New"), cast.gm.user)
    assert Character.objects.filter(campaign=new, name__in=CREATURES).count() == 3
    assert offered(new) == []


def test_an_item_that_was_deleted_renamed_or_made_by_the_gm_is_not_offered(cast, stored):
    trash.delete(stored, campaigns.add(stored, Weapon(name="SWORD")), "gm")
    stock.accept(stored, ["Bow", "Shield"])
    for campaign in (stored, cast.campaign):
        armoury.edit(campaign, Weapon.objects.get(campaign=campaign, name="Bow"), {"name": "Longbow"}, "gm")
        trash.delete(campaign, Armour.objects.get(campaign=campaign, name="Shield"), "gm")
    assert (offered(stored), offered(cast.campaign)) == (
        ["Grenade", "Grenade launcher", *FOR_A_RAID, *CREATURES],
        CREATURES,
    )


def test_every_stock_item_passes_through_its_form_unchanged(cast):
    for model, path in ((Weapon, "weapons"), (Armour, "armour")):
        items = model.objects.filter(name__in=LATER).order_by("number")
        before = list(items.values())
        for item in before:
            url = f"/c/demo/{path}/{item['number']}/"
            shown = {field.name: field.value() for field in cast.gm.get(url).context["form"]}
            sent = {name: value for name, value in shown.items() if value is not None and value is not False}
            assert cast.gm.post(url, sent).status_code == 302
        assert list(items.values()) == before


def test_only_a_shield_may_cover_nothing_and_a_blast_must_get_there(cast):
    assert "Choose at least one location." in text_of(cast.gm.post("/c/demo/armour/new/", {"name": "Lid"}))
    bomb = {"name": "Bomb", "type": "melee", "blast_m": "10 ft"}
    assert "must be fired or thrown" in text_of(cast.gm.post("/c/demo/weapons/new/", bomb))
    listed = text_of(cast.gm.post("/c/demo/weapons/new/", bomb | {"thrown": "on"}, follow=True))
    assert "Bomb Melee 0.3 thrown 3.048 m" in listed
