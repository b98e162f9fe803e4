import html
import re

import pytest
from django.test import Client

from campaign.models import Armour, Campaign, Character, Weapon
from campaign.skills import level_in
from combat.models import Encounter
from tests.table import text_of

LEG = {"attack": [9], "location": [8]}


def hidden(response, name):
    return html.unescape(re.search(rf'name="{name}" value="([^"]*)"', response.content.decode())[1])


@pytest.fixture
def sheet(cast):
    return f"/c/demo/characters/{Character.objects.get(name='Vasquez').number}/"


def test_a_new_campaign_has_the_stock_armoury_and_templates_and_a_free_slug(cast):
    assert cast.outsider.post("/campaigns/new/", {"name": "Demo"}).url == "/c/demo-2/"
    campaign = Campaign.objects.get(slug="demo-2")
    assert [model.living(campaign).count() for model in (Weapon, Armour, Character)] == [29, 8, 7]


def test_sending_a_creation_form_twice_makes_one_thing(cast):
    values = {"name": "Twin", "token": hidden(cast.gm.get("/c/demo/characters/new/"), "token")}
    first, second = (cast.gm.post("/c/demo/characters/new/", values).url for _ in range(2))
    assert (first, Character.objects.filter(name="Twin").count()) == (second, 1)


def test_a_character_needs_only_a_name(cast):
    sheet = cast.gm.post("/c/demo/characters/new/", {"name": "Gill", "strength": ""}, follow=True)
    for default in ("Strength 10", "Coolness 4", "Shock 0 of 8", "Shock + stun 0 of 4", "Balance 0"):
        assert default in text_of(sheet)


def test_the_gm_adds_skills_of_his_own_and_an_empty_skill_is_no_skill(cast):
    cast.gm.post("/c/demo/characters/new/", {"name": "Doc", "skill_melee": "", "other_skills": "First aid: 2\nPilot 1"})
    doc = Character.objects.get(name="Doc")
    assert [level_in(doc.skills, name) for name in ("first aid", "Pilot", "Melee")] == [2, 1, None]


def test_a_bad_value_is_named_at_its_field_and_the_rest_is_kept(cast):
    reply = cast.gm.post("/c/demo/characters/new/", {"name": "Doc", "strength": "-3", "other_skills": "Pilot"})
    assert reply.status_code == 422
    assert 'id="id_strength_error"' in reply.content.decode()
    assert "“Pilot” is not a skill and its level" in text_of(reply)
    assert 'value="Doc"' in reply.content.decode()


def test_an_armoury_edit_reaches_the_next_roll(cast, table):
    rifle = Weapon.objects.get(name="Assault rifle")
    assert "Close range" in table.preview(target="Guard 1")
    cast.gm.post(f"/c/demo/weapons/{rifle.number}/", {"name": "Carbine", "range_m": 15, "skill": "Sidearm"})
    assert "Effective range: Difficult 10 base Skill +2" in table.preview(target="Guard 1")


def test_a_full_suit_costs_initiative_and_a_rigid_one_hinders_in_melee(cast, table, sheet):
    cast.gm.post(sheet + "equipment/", {"give": Armour.objects.get(name="Combat armour").key})
    assert table["Vasquez"].sheet.initiative == 5
    assert "Full rigid armour −2 house" in table.preview(kind="melee")


def test_the_sheet_shows_the_roll_needed_at_each_range_wounds_and_history(cast, table, sheet):
    assert "Close 3+ to 250 m Effective 7+ to 500 m" in text_of(cast.player.get(sheet))
    table.roll(actor="Rooftop sniper", target="Vasquez", secret=False, waived=table.uncovered("Vasquez"), dice=LEG)
    shown = text_of(cast.player.get(sheet))
    for expected in ("Close 4+", "Shock 1 of 8", "Leg – light", "Someone unseen fires at Vasquez", "You are up"):
        assert expected in shown


def test_two_edits_of_one_sheet_merge_unless_they_change_the_same_field(cast, sheet):
    seen = hidden(cast.gm.get(sheet + "edit/"), "seen")
    both = {"name": "Vasquez", "owner": cast.player.user.pk, "seen": seen}
    cast.gm.post(sheet + "edit/", both | {"strength": 14, "dexterity": 12})
    cast.gm.post(sheet + "edit/", both | {"strength": 11, "dexterity": 5})
    clash = cast.gm.post(sheet + "edit/", both | {"strength": 3})
    assert (clash.status_code, "Their version: 14" in text_of(clash)) == (409, True)
    assert Character.objects.values_list("strength", "dexterity").get(name="Vasquez") == (14, 5)
    cast.gm.post(sheet + "edit/", both | {"strength": 3, "seen": hidden(clash, "seen")})
    assert Character.objects.get(name="Vasquez").strength == 3


def test_crossing_notes_show_both_versions_and_never_make_the_gms_roll_stale(cast, table, sheet):
    seen, form = hidden(cast.player.get(sheet), "seen"), table.form()
    cast.gm.post(sheet + "notes/", {"text": "Owes Okafor", "seen": seen})
    clash = cast.player.post(sheet + "notes/", {"text": "Bought a hat", "seen": seen})
    assert clash.status_code == 409
    assert "Bought a hat" in text_of(clash)
    assert "Owes Okafor" in text_of(clash)
    cast.player.post(sheet + "notes/", {"text": "Both", "seen": hidden(clash, "seen")})
    assert Character.objects.get(name="Vasquez").notes == "Both"
    table.post("roll/", form)


@pytest.mark.parametrize(("kind", "model"), [("character", Character), ("encounter", Encounter), ("weapon", Weapon)])
def test_deleting_can_be_taken_back(cast, kind, model):
    name = model.objects.get(number=1).name
    cast.gm.post(f"/c/demo/delete/{kind}/1/")
    assert not model.living(cast.campaign).filter(number=1).exists()
    assert name in text_of(cast.gm.get("/c/demo/deleted/"))
    cast.gm.post(f"/c/demo/restore/{kind}/1/")
    assert model.living(cast.campaign).filter(number=1).exists()


def test_a_deleted_campaign_is_gone_for_everyone_until_its_gm_restores_it(cast):
    cast.gm.post("/c/demo/delete/")
    assert [client.get("/c/demo/").status_code for client in (cast.gm, cast.player)] == [404, 404]
    assert cast.player.post("/c/demo/restore/").status_code == 404
    cast.gm.post("/c/demo/restore/")
    assert cast.player.get("/c/demo/encounters/1/").status_code == 200


def test_a_users_text_stays_text_on_every_page(cast, table, sheet):
    markup = "<i>x</i>\"'"
    cast.gm.post(
        sheet + "edit/", {"name": markup, "notes": markup, "other_skills": f"{markup} 1", "owner": cast.player.user.pk}
    )
    cast.gm.post(f"/c/demo/weapons/{table[markup].in_hand.item.number}/", {"name": markup, "range_m": 99})
    table.do("condition", fighter=markup, name=markup, modifier=1, applies="rolls")
    replies = [table.roll(own_attacker_label=markup, own_attacker_value=1, dice=LEG), table.do("note", text=markup)]
    paths = ("/c/demo/", sheet, table.url, f"{table.url}dialog/1/", f"{table.url}form/?kind=task", "/c/demo/armoury/")
    replies += [client.get(path) for client in (cast.gm, cast.player) for path in paths]
    pages = "".join(reply.content.decode() for reply in replies)
    assert "&lt;i&gt;x" in pages
    assert "<i>x" not in pages


def test_writes_need_a_csrf_token_and_pages_forbid_inline_script(cast, table):
    strict = Client(enforce_csrf_checks=True)
    strict.cookies = cast.gm.cookies
    assert strict.post(table.url + "do/next/").status_code == 403
    policy = cast.gm.get(table.url)["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "script-src" not in policy


def test_an_expired_session_leads_to_the_login_page_and_not_into_a_panel(cast, table):
    headers = {"HX-Request": "true", "HX-Current-URL": f"http://testserver{table.url}"}
    reply = cast.anonymous.post(table.url + "do/next/", headers=headers)
    assert reply["HX-Redirect"] == "/accounts/login/?next=%2Fc%2Fdemo%2Fencounters%2F1%2F"
