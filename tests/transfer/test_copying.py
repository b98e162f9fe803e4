"""Copying to another of the GM's campaigns."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from campaign.models import Armour, Campaign, CarriedWeapon, Character, Role, User, Weapon, WornArmour, Wound
from campaign.services import campaigns
from combat.engine.actions import loot
from combat.models import Combatant, Encounter, Map, Picture
from combat.services import armoury, characters, trash
from combat.store.maps import map_of
from combat.transfer.archive import importing
from combat.transfer.copying import sending
from tests.archives import dumps
from tests.table import Table, text_of

THUG, VASQUEZ = 1, 5


@pytest.fixture
def other(cast):
    """Its numbers differ from the sample's, so that one which is carried over unchanged shows."""
    other = campaigns.found(Campaign(name="Other"), cast.gm.user)
    other.counters = dict.fromkeys(
        ("weapon", "armour", "character", "carriedweapon", "combatant", "map", "picture"), 100
    )
    other.save()
    return other


def copy(cast, path, to="other", **values):
    return cast.gm.post(f"/c/demo/copy/{path}/", {"to": to, **values}, follow=True)


def names(model, campaign):
    return [row.name for row in model.living(campaign).order_by("number")]


def npc(cast, name="Boss", *items):
    character = campaigns.add(cast.campaign, Character(name=name, kind="npc"))
    for item in items:
        given = Weapon.objects.get(campaign=cast.campaign, name=item)
        characters.change_sheet(cast.campaign, character, "gm", characters.equipping(given))
    return character


def line_up(fight):
    return {
        figure.label: (
            (figure.hex, figure.side, figure.hidden, figure.in_hand and figure.in_hand.name),
            [(weapon.name, weapon.loaded) for weapon in figure.sheet.weapons],
            [row.item.name for row in figure.sheet.worn],
            len(figure.sheet.wounds),
        )
        for figure in fight.present
        if figure.sheet.kind != "player"
    }


def assert_self_contained(campaign):
    for model, relations in (
        (CarriedWeapon, ("character", "weapon")),
        (WornArmour, ("character", "armour")),
        (Wound, ("character",)),
        (Combatant, ("character", "encounter")),
        (Map, ("picture",)),
    ):
        for relation in relations:
            owners = set(model.objects.filter(campaign=campaign).values_list(f"{relation}__campaign", flat=True))
            assert owners <= {campaign.pk, None}
    importing.read(dumps(campaign).encode())


def test_an_encounter_arrives_as_it_was_set_up_and_can_be_played(cast, table, other):
    table.do("characters", characters=[npc(cast, "Boss", "Knife", "Shotgun").number], side="enemies", hidden="on")
    before = line_up(table.fight)
    table.roll(target="Guard 1", dice={"attack": [9], "location": [8]})
    table.roll(actor="Guard 2", kind="fire", target="Vasquez", dice={"attack": [2]})
    original = dumps(cast.campaign)

    reply = copy(cast, "encounter/1")
    assert "Player characters stay behind: Vasquez, Okafor and Lindqvist." in text_of(reply)
    assert b'href="/c/other/encounters/1/"' in reply.content
    there = Table(cast.gm, "other")
    assert (there.encounter.status, there.encounter.name) == ("planned", table.encounter.name)
    assert line_up(there.fight) == before
    assert there.fight.map.lines == table.fight.map.lines
    assert there.fight.map.pictured.digest == table.fight.map.pictured.digest
    assert dumps(cast.campaign) == original
    assert_self_contained(other)
    there.do("start")
    there.roll(actor="Guard 1", kind="fire", target="Guard 2")
    assert cast.gm.get(there.url + "picture.webp").status_code == 200


def test_a_form_sent_twice_copies_once_and_a_second_copy_reuses_what_the_first_brought(cast, table, other):
    table.do("characters", characters=[npc(cast, "Boss", "Knife").number], side="enemies")
    first, repeat = (text_of(copy(cast, "encounter/1", token="same")) for _ in range(2))
    assert first.split()[:-1] == repeat.split()[:-1], "all but the page's own token"
    shared = [names(model, other) for model in (Weapon, Armour, Map)]
    assert "Boss NPC already there" in text_of(copy(cast, "encounter/1", token="new"))
    name = table.encounter.name
    assert names(Encounter, other) == [name, f"{name} (Trouble at the docks)"]
    assert [names(model, other) for model in (Weapon, Armour, Map)] == shared
    assert Table(cast.gm, "other", 2)["Boss"].in_hand.name == "Knife"


def test_a_different_namesake_is_left_alone_and_the_renamed_copy_is_found_again(cast, other):
    campaigns.add(other, Weapon(name="knife", type="melee", dpv=9))
    campaigns.add(other, Character(name="Thug", kind="template"))
    assert "Knife (Trouble at the docks) Weapon. The name “Knife” was taken." in text_of(
        copy(cast, f"character/{THUG}")
    )
    assert "Already in “Other”" in text_of(copy(cast, f"character/{THUG}"))
    knife = Weapon.objects.get(campaign=cast.campaign, name="Knife")
    armoury.edit(cast.campaign, knife, {"dpv": 2}, "gm")
    copy(cast, "equipment", item=[knife.key])
    assert names(Weapon, other)[2:] == ["Knife (Trouble at the docks)", "Knife (Trouble at the docks, 2)"]
    assert names(Character, other) == ["Thug", "Thug (Trouble at the docks)"]
    assert Weapon.objects.get(campaign=other, name="knife").dpv == 9


def test_the_stock_of_two_new_campaigns_is_identical(cast):
    fresh = campaigns.create_campaign(Campaign(name="Fresh"), cast.gm.user)
    rows = [*Weapon.living(cast.campaign), *Armour.living(cast.campaign)]
    rows += Character.living(cast.campaign).filter(kind="template", number__lte=4)
    # The sample gives its templates pictures, which would make them different ones.
    Character.objects.update(portrait="")
    assert sending.send(cast.campaign, rows, fresh).changed_nothing


def test_an_npc_arrives_unhurt_reloaded_and_unowned(cast, other):
    boss = npc(cast, "B" * 80, "Shotgun")
    campaigns.add(other, Character(name=boss.name))
    campaigns.add(cast.campaign, Wound(character=boss, location="head", level="kill", shock=8))
    Character.objects.filter(pk=boss.pk).update(owner=cast.player.user)
    CarriedWeapon.objects.filter(character=boss).update(rounds=1, spare=2, full_spare=30, jammed=True, dam=7)
    assert "is unhurt there" in text_of(copy(cast, f"character/{boss.number}"))
    gun = CarriedWeapon.objects.get(campaign=other)
    assert (gun.rounds, gun.spare, gun.jammed, gun.dam, gun.character.owner) == (8, 30, False, 0, None)
    assert (len(gun.character.name), Wound.objects.filter(campaign=other).count()) == (80, 0)


def test_twins_in_one_encounter_stay_two(cast, table, other):
    table.do("characters", characters=[npc(cast, "Twin").number, npc(cast, "Twin").number], side="enemies")
    copy(cast, "encounter/1")
    assert Character.living(other).filter(kind="npc", name__startswith="Twin").count() == 2


def test_a_redrawn_map_shares_the_picture_of_its_earlier_copy(cast, other):
    copy(cast, "map/1")
    Map.objects.filter(campaign=cast.campaign).update(walls=[[0.0, 0.0, 1.0, 1.0]])
    copy(cast, "map/1")
    assert (Map.living(other).count(), Picture.living(other).count()) == (2, 1)
    assert_self_contained(other)


def test_an_encounter_that_ended_on_a_deleted_map_brings_it(cast, table, other):
    table.do("end")
    trash.delete(cast.campaign, Map.objects.get(campaign=cast.campaign, number=1), "gm")
    copy(cast, "encounter/1")
    assert Table(cast.gm, "other").fight.map == map_of(Map.living(other).get())


def test_only_other_campaigns_that_he_runs_are_offered(cast):
    theirs = campaigns.found(Campaign(name="Theirs"), cast.outsider.user)
    theirs.memberships.create(user=cast.gm.user, role=Role.PLAYER)
    campaigns.delete_campaign(campaigns.found(Campaign(name="Gone"), cast.gm.user))
    assert b"data-other-campaigns" not in cast.gm.get("/c/demo/armoury/").content
    assert "You are the GM of no other campaign." in text_of(cast.gm.get("/c/demo/copy/map/1/"))
    campaigns.found(Campaign(name="Other"), cast.gm.user)
    assert b"data-other-campaigns" in cast.gm.get("/c/demo/armoury/").content
    for slug in ("theirs", "gone", "demo"):
        assert "Choose another campaign that you run." in text_of(copy(cast, "map/1", to=slug))
    assert "Tick what you want to copy." in text_of(copy(cast, "equipment"))
    assert copy(cast, f"character/{VASQUEZ}").status_code == 404
    assert not Map.objects.exclude(campaign=cast.campaign).exists()


def test_a_failure_part_way_copies_nothing(cast, other, monkeypatch):
    monkeypatch.setattr("combat.engine.edits.duplication.bring_figures", lambda *args, **options: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        copy(cast, "encounter/1")
    assert [names(model, other) for model in (Encounter, Map, Weapon)] == [[], [], []]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one lock for every campaign")
def test_copies_in_opposite_directions_do_not_deadlock(transactional_db):
    gm = User.objects.create_user("gm")
    both = [campaigns.found(Campaign(name=name), gm) for name in ("East", "West")]

    def send_many(origin, target):
        with closing(connection):
            for number in range(15):
                sending.send(origin, [campaigns.add(origin, Weapon(name=f"{origin} {number}"))], target)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(send_many, both, reversed(both)))
    assert [Weapon.living(campaign).count() for campaign in both] == [30, 30]


def test_what_npcs_dropped_in_the_set_up_arrives_from_the_new_armoury(cast, table, other):
    table.do("undo")
    for label in ("Guard 1", "Vasquez"):
        table.do("drop", fighter=label, item=table[label].in_hand.key)
    table.do("remove", fighter="Guard 1")
    copy(cast, "encounter/1")
    (found,) = loot.dropped(Table(cast.gm, "other").fight)
    assert (str(found.piece), found.owner.label, Weapon.objects.get(pk=found.piece.item.id).campaign) == (
        "Service pistol",
        "Guard 1",
        other,
    )
    importing.read(dumps(other).encode())
