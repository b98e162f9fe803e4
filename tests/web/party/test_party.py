"""The Party tab: rest, restocking, spare rounds and first aid, and taking each back."""

import json
import uuid
from decimal import Decimal

import pytest

from campaign.models import CarriedWeapon, Character, Weapon, Wound
from campaign.models.equipment import issued
from campaign.services import campaigns
from combat.models import Downtime
from combat.services import armoury, encounters
from combat.transfer.archive import importing
from combat.transfer.limits import UnusableError
from tests.archives import dumps
from tests.snapshot import Snapshot
from tests.table import Table, text_of

VASQUEZ, OKAFOR, LINDQVIST = 5, 6, 7
EVERYONE = [VASQUEZ, OKAFOR, LINDQVIST]
SHEET = f"/c/demo/characters/{VASQUEZ}/"


@Snapshot
def _hurt(table):
    """After the fight: Vasquez is unconscious with 4 shock and 12 rounds, Okafor lightly wounded, Lindqvist dead."""
    table.do("wound", fighter="Vasquez", level="serious", location="leg")
    table.do("wound", fighter="Vasquez", level="light", location="hand")
    table.do("wound", fighter="Okafor", level="light", location="foot")
    table.do("wound", fighter="Lindqvist", level="kill", location="head")
    table.do("service", fighter="Vasquez", arm=rifle().number, rounds=12, spare=60, mq=5, dam=0)
    table.do("end")


@pytest.fixture
def hurt(table):
    _hurt.load(table)
    return table


def press(table, button, status=200, slug="demo", **values):
    reply = table.client.post(f"/c/{slug}/party/{button}/", {"token": uuid.uuid4().hex, "who": EVERYONE, **values})
    assert reply.status_code == status, text_of(reply)
    return text_of(reply)


def wounds(number=VASQUEZ, slug="demo"):
    rows = Wound.objects.filter(campaign__slug=slug, character__number=number, deleted_at=None).order_by("number")
    return [(row.level, row.shock, row.rested) for row in rows]


def rifle():
    return CarriedWeapon.objects.get(campaign__slug="demo", character__number=VASQUEZ, weapon__name="Assault rifle")


def set_rifle(table, **values):
    row = rifle()
    shown = {"rounds": row.rounds, "spare": row.spare or "", "full_spare": row.full_spare or ""}
    assert table.client.post(f"/c/demo/carried/{row.number}/", shown | values).status_code == 302


def latest():
    return Downtime.objects.latest("pk").batch


def next_fight(table):
    return Table(table.client, number=encounters.duplicate(table.campaign, 1).number)


def first_aid(table, medic=OKAFOR, wound=1, **values):
    return table.client.post(f"{SHEET}first-aid/?wound={wound}", {"medic": medic, **values}, follow=True)


AS_HURT = [("serious", 3, 0), ("light", 1, 0)]


def test_the_party_and_the_overview_show_how_everyone_is(cast, hurt):
    party = text_of(cast.gm.get("/c/demo/party/"))
    assert "Vasquez unconscious Shock 4 of 8 Wakes after 6 days . Well after 18 days ." in party
    assert "Assault rifle 12/60 60 spare" in party
    overview = text_of(cast.gm.get("/c/demo/"))
    assert all(mark in overview for mark in ("Vasquez unconscious", "Okafor wounded", "Lindqvist dead"))
    players = text_of(cast.player.get("/c/demo/"))
    assert "Vasquez unconscious" in players
    assert "Okafor" not in players


def test_a_rest_heals_the_living_says_so_and_is_undone(cast, hurt):
    said = press(hurt, "rest", days="12,5")
    assert "Rested 12.5 days: Okafor and Vasquez." in said
    assert "Left out, dead: Lindqvist." in said
    assert (wounds(), wounds(OKAFOR), len(wounds(LINDQVIST))) == ([("light", 1, Decimal("0.5"))], [], 1)
    history = text_of(cast.player.get(SHEET))
    assert "Serious wound to the leg: shock 3 → 1, now light, 5.5 days to go." in history
    assert "No longer unconscious." in history
    assert "Undo" not in history

    press(hurt, "undo", batch=latest())
    assert (wounds(), len(wounds(OKAFOR))) == (AS_HURT, 1)
    assert "undone" in text_of(cast.player.get(SHEET))
    assert "undone already" in press(hurt, "undo", 422, batch=latest())


def test_a_press_sent_twice_is_done_once_and_only_for_those_ticked(hurt):
    for _ in range(2):
        press(hurt, "rest", days=6, who=[VASQUEZ], token="the same")
    assert (wounds(), len(wounds(OKAFOR))) == ([("serious", 2, 0)], 1)


@pytest.mark.parametrize(
    ("values", "why"),
    [({"days": ""}, "how many days"), ({"days": "0"}, "longer than 0"), ({"days": 1, "who": []}, "at least one")],
)
def test_a_bad_rest_is_refused(hurt, values, why):
    assert why in press(hurt, "rest", 422, **values)
    assert wounds() == AS_HURT


def test_someone_in_a_running_fight_is_left_out(table):
    table.do("wound", fighter="Vasquez", level="light", location="hand")
    table.do("remove", fighter="Okafor")
    assert "Left out, still fighting in “Warehouse raid”: Lindqvist and Vasquez." in press(table, "rest", days=6)
    assert "where first aid is an action" in text_of(first_aid(table, die=10))
    assert not Downtime.objects.exists()


def test_rests_are_undone_newest_first(hurt):
    press(hurt, "rest", days=6, who=[VASQUEZ])
    first = latest()
    press(hurt, "rest", days=1)
    assert "Not undone for Vasquez: first undo the later “Rested 1 day”." in press(hurt, "undo", batch=first)
    hurt.client.post(f"{SHEET}undo/", {"batch": latest()})
    press(hurt, "undo", batch=first)
    assert (wounds(), wounds(OKAFOR)) == (AS_HURT, [("light", 1, 1)])


def test_undo_leaves_what_was_changed_by_hand_since(hurt):
    press(hurt, "rest", days=6)
    hurt.client.post(f"{SHEET}equipment/", {"take": "wound:1"})
    assert "left alone: Vasquez's serious wound to the leg." in press(hurt, "undo", batch=latest())
    assert wounds() == [("light", 1, 0)]


def test_undo_leaves_a_magazine_that_a_fight_has_used_and_kills_nobody(hurt):
    press(hurt, "restock")
    restocking = latest()
    press(hurt, "rest", days=30)
    fight = next_fight(hurt)
    fight.do("start")
    assert "still fighting" in press(hurt, "undo", batch=restocking)
    for rounds in (3, 60):
        fight.do("service", fighter="Vasquez", arm=rifle().number, rounds=rounds, mq=5, dam=0)
        fight.do("wound", fighter="Vasquez", level="serious", location="leg")
    fight.do("end")
    assert "the Assault rifle changed afterwards" in press(hurt, "undo", batch=restocking)
    assert "would kill" in press(hurt, "undo", batch=latest())
    assert (rifle().rounds, len(wounds())) == (60, 2)


def test_a_planned_encounter_follows_the_rest_and_its_undo(hurt):
    planned = next_fight(hurt)
    planned.do("wound", fighter="Okafor", level="serious", location="leg")
    press(hurt, "rest", days=18)
    assert (planned["Okafor"].effective_posture, planned["Vasquez"].sheet.fallen) == ("standing", "")
    importing.read(dumps(hurt.campaign).encode())
    press(hurt, "undo", batch=latest())
    assert (planned["Okafor"].posture, planned["Vasquez"].sheet.fallen) == ("lying", "unconscious")


def test_a_deleted_character_comes_back_in_step_with_the_others(cast, hurt):
    press(hurt, "rest", days=6)
    cast.gm.post(f"/c/demo/delete/character/{VASQUEZ}/")
    assert "Vasquez deleted" in press(hurt, "undo", batch=latest())
    cast.gm.post(f"/c/demo/restore/character/{VASQUEZ}/")
    assert wounds() == AS_HURT
    assert "Rested 6 days" in text_of(cast.gm.get(SHEET))


def test_restocking_fills_the_magazine_and_the_spares(hurt):
    set_rifle(hurt, spare=5)
    assert "Assault rifle: 12 → 60, spare 5 → 60." in press(hurt, "restock")
    assert "Nothing changed" in press(hurt, "restock")
    press(hurt, "undo", batch=latest())
    assert (rifle().rounds, rifle().spare) == (12, 5)
    set_rifle(hurt, spare=100)
    press(hurt, "restock")
    assert rifle().spare == 100


def test_spare_rounds_are_set_and_cleared_in_a_fight_and_undone_there(table):
    set_rifle(table, spare=90)
    assert "90 spare" in table.log()
    table.client.post(f"/c/demo/carried/{rifle().number}/", {"rounds": 7, "dam": 0})
    assert (rifle().rounds, rifle().spare, rifle().full_spare) == (7, 90, 90)
    set_rifle(table, spare="")
    assert (rifle().spare, rifle().full_spare) == (None, None)
    table.do("undo")
    assert (rifle().spare, rifle().full_spare) == (90, 90)


def test_first_aid_gives_its_odds_is_tried_once_and_doubles_the_pace(cast, hurt):
    offer = text_of(cast.gm.get(f"{SHEET}first-aid/?wound=1"))
    assert "Okafor Routine 6 · Medical +3 needs 3+ 80%" in offer
    assert "Lindqvist" not in offer
    assert "1 to 10" in text_of(first_aid(hurt, die=11))
    assert "cannot give first aid" in text_of(first_aid(hurt, medic=VASQUEZ))
    assert "failed" in text_of(first_aid(hurt, die=2))
    assert "already" in text_of(first_aid(hurt, die=3))
    press(hurt, "undo", batch=latest())
    assert "Serious wound to the leg treated 3 shock · 9 days" in text_of(first_aid(hurt, die=3))
    press(hurt, "rest", days=9)
    assert wounds() == []


def test_a_player_learns_nothing_of_an_npc_who_treats_him(cast, hurt):
    doctor = campaigns.add(cast.campaign, Character(name="Dr Grey", kind="npc", skills={"Medical": 5}))
    assert "Dr Grey rolled" in text_of(first_aid(hurt, medic=doctor.number))
    sheet = text_of(cast.player.get(SHEET))
    assert "First aid" in sheet
    assert "Grey" not in sheet


def test_the_histories_travel_in_an_archive_and_are_checked(cast, hurt):
    press(hurt, "rest", days=7)
    text = dumps(cast.campaign)
    twin = importing.save(importing.read(text.encode()), cast.gm.user)
    press(hurt, "undo", slug=twin.slug, batch=latest())
    assert (wounds(slug=twin.slug), wounds()) == (AS_HURT, [("serious", 2, 1)])

    archive = json.loads(text)
    archive["downtime"][0]["character"] = LINDQVIST
    with pytest.raises(UnusableError, match="not this character's"):
        importing.read(json.dumps(archive).encode())


def hand_rifle_to_okafor(table):
    assert table.client.post(f"{SHEET}hand-over/", {"item": rifle().key, "taker": OKAFOR}).status_code == 200


def test_an_archive_opens_after_a_restocked_weapon_has_changed_hands(cast, hurt):
    press(hurt, "restock", who=[VASQUEZ])
    hand_rifle_to_okafor(hurt)
    twin = importing.save(importing.read(dumps(cast.campaign).encode()), cast.gm.user)
    assert Downtime.objects.get(campaign=twin).title == "Restocked"


def test_undo_does_not_claim_to_have_emptied_a_weapon_that_has_changed_hands(hurt):
    press(hurt, "restock", who=[VASQUEZ])
    key = rifle().key
    hand_rifle_to_okafor(hurt)
    assert "Not undone for Vasquez: the Assault rifle changed afterwards" in press(hurt, "undo", batch=latest())
    hurt.client.post(f"{SHEET}hand-over/", {"undo": key})
    press(hurt, "undo", batch=latest())
    assert rifle().rounds == 12


def test_a_vehicle_templates_gun_is_filled_when_the_armoury_enlarges_its_magazine(cast):
    gun = Weapon.objects.get(campaign=cast.campaign, name="Light machine gun")
    truck = campaigns.add(cast.campaign, Character(name="Technical", kind="vehicle"))
    mounted = campaigns.add(cast.campaign, issued(truck, gun))
    armoury.edit(cast.campaign, gun, {"magazine": 200}, "gm")
    mounted.refresh_from_db()
    assert mounted.rounds == 200


def test_spare_rounds_are_set_for_the_party_in_one_press(hurt):
    def spares():
        rows = CarriedWeapon.objects.filter(character__number__in=EVERYONE, spare__isnull=False)
        return {str(row): (row.spare, row.full_spare) for row in rows}

    campaigns.add(hurt.campaign, issued(Character.objects.get(number=OKAFOR), Weapon.objects.get(name="Grenade")))
    told = press(hurt, "spares", magazines="3")
    assert "Set 3 spare magazines: Okafor and Vasquez." in told
    assert "Left out, dead: Lindqvist." in told
    assert "Service pistol: spare uncounted → 45." in told
    assert spares() == {"Assault rifle": (180, 180), "Service pistol": (45, 45)}
    assert rifle().rounds == 12
    assert "Nothing changed" in press(hurt, "spares", magazines="3")
    assert "from 0 to 100 spare magazines" in press(hurt, "spares", 422, magazines="-1")

    first = latest()
    press(hurt, "spares", magazines="")
    assert spares() == {}
    assert "Not undone for Okafor and Vasquez: first undo the later" in press(hurt, "undo", batch=first)
    press(hurt, "undo", batch=latest())
    press(hurt, "undo", batch=first)
    assert spares() == {"Assault rifle": (60, 60)}
