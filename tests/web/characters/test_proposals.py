"""Players make and edit their own characters, and keep their gear."""

import re

import pytest

from campaign import gear
from campaign.models import Campaign, Character, Proposal, Weapon
from campaign.services import campaigns
from combat.models import Message, PrivateMessage
from combat.rules import dice
from tests.table import text_of

SHEET = "/c/demo/characters/5/"


def vasquez():
    return Character.objects.get(name="Vasquez")


def edit(player, sheet=SHEET, **changes):
    """Posts the whole form, as a browser does."""
    form = player.get(f"{sheet}propose/").context["form"]
    shown = {field.name: field.value() for field in form if field.value() is not None and field.value() is not False}
    return player.post(f"{sheet}propose/", shown | changes)


def offered(client, name, sheet=SHEET):
    """The value of the card's last button of that name, which answers every line."""
    return {name: re.findall(f'name="{name}" value="([0-9,]+)"', client.get(sheet).text)[-1]}


def answer(client, name, sheet=SHEET):
    return client.post(f"{sheet}proposals/", offered(client, name, sheet))


def test_a_change_waits_for_the_gm_who_sees_old_and_new_and_can_undo_it_in_the_fight(cast, table):
    assert "Review Vasquez" not in text_of(cast.gm.get(table.url))
    edit(cast.player, strength=13, mass_kg="71.5", eyesight="poor", skill_medical=1, skill_melee="")
    edit(cast.player, strength=14)
    cast.player.post(f"{SHEET}propose-equipment/", {"give": Weapon.objects.get(name="Machete").key})
    cast.player.post(f"{SHEET}propose-equipment/", {"take": table["Vasquez"].sheet.worn[0].key})
    for _ in range(2):
        cast.player.post(f"{SHEET}gear/", {"less": "Ration"})
    cast.gm.post(f"{SHEET}gear/", {"name": "ration", "count": 7})
    assert (vasquez().strength, len(table["Vasquez"].sheet.weapons)) == (11, 2)
    assert "Review Vasquez" in text_of(cast.gm.get(table.url))
    card = text_of(cast.gm.get("/c/demo/"))
    for line in ("Strength 11 14", "Mass (kg) 80 71.5", "Eyesight Average Poor", "Melee 2 unskilled", "Ration 10 8"):
        assert line in card
    assert cast.player.post(f"{SHEET}proposals/", offered(cast.gm, "approve")).status_code == 422

    assert answer(cast.gm, "approve").status_code == 200
    sheet = table["Vasquez"].sheet
    assert (sheet.strength, float(sheet.mass_kg), sheet.skill("Medical"), sheet.skill("Melee")) == (14, 71.5, 1, None)
    assert [str(piece) for piece in sheet.equipment] == ["Assault rifle", "Knife", "Machete", "Helmet"]
    assert gear.read(sheet.gear)["Ration"] == 8
    assert not Proposal.objects.exists()
    for _ in range(3):
        table.do("undo")
    assert (vasquez().strength, gear.read(vasquez().gear)["Ration"]) == (11, 10)


def test_the_gm_approves_only_what_he_saw_and_the_player_hears_of_a_refusal(cast):
    edit(cast.player, strength=12)
    seen = offered(cast.gm, "approve")
    edit(cast.player, strength=99)
    assert "has changed since" in cast.gm.post(f"{SHEET}proposals/", seen).text
    answer(cast.gm, "decline")
    assert vasquez().strength == 11
    assert "Strength declined 11 99" in text_of(cast.player.get(SHEET))
    assert "wants to change" not in cast.gm.get("/c/demo/").text
    answer(cast.player, "withdraw")
    assert not Proposal.objects.exists()


def test_a_player_edits_freely_only_between_fights_or_not_at_all(cast, table):
    Campaign.objects.update(players_edit="freely")
    edit(cast.player, strength=12)
    assert vasquez().strength == 11
    table.do("end")
    edit(cast.player, dexterity=9)
    assert (vasquez().strength, vasquez().dexterity) == (11, 9)
    answer(cast.player, "approve")
    assert vasquez().strength == 12

    Campaign.objects.update(players_edit="never")
    assert cast.player.get(f"{SHEET}propose/").status_code == cast.player.get(f"{SHEET}picture/").status_code == 404
    for path, values in (("gear/", {"more": "Radio"}), ("propose/", {"name": "Vasquez", "strength": 5})):
        assert "The GM edits the characters" in cast.player.post(SHEET + path, values).text
    assert not Proposal.objects.exists()


def test_a_new_character_is_a_draft_until_the_gm_approves_it(cast, table):
    assert "already one called" in cast.player.post("/c/demo/characters/make/", {"name": "okafor"}).text
    sheet = cast.player.post("/c/demo/characters/make/", {"name": "Ines", "kind": "player", "strength": 12}).url
    seen = offered(cast.gm, "approve", sheet)
    cast.player.post(f"{sheet}propose-equipment/", {"give": Weapon.objects.get(name="Shotgun").key})
    assert "Shotgun 8/8" in text_of(cast.gm.get(sheet))
    assert cast.gm.post(f"{sheet}proposals/", seen).status_code == 422
    for page in (f"{table.url}dialog/add/", "/c/demo/party/"):
        assert "Ines" not in cast.gm.get(page).text

    answer(cast.gm, "decline", sheet)
    assert "has declined" in cast.player.get(sheet).text
    edit(cast.player, sheet, strength=10)
    answer(cast.gm, "approve", sheet)
    ines = Character.objects.get(name="Ines")
    assert (ines.kind, ines.owner, ines.strength) == ("player", cast.player.user, 10)
    cast.player.post(f"{sheet}delete-draft/")
    assert "Ines" in cast.gm.get("/c/demo/party/").text


def test_a_player_neither_sees_nor_sets_what_is_the_gms(cast):
    secret = campaigns.add(cast.campaign, Weapon(name="Death ray"))
    before = cast.player.get(f"{SHEET}propose/").context["form"]["seen"].value()
    Character.objects.filter(name="Vasquez").update(gm_notes="A spy.", starting_condition="stunned")
    page = cast.player.get(f"{SHEET}propose/")
    assert page.context["form"]["seen"].value() == before
    assert "A spy" not in page.text
    edit(cast.player, kind="npc", gm_notes="", starting_condition="")
    assert cast.player.post(f"{SHEET}propose-equipment/", {"give": secret.key}).status_code == 422
    assert not Proposal.objects.exists()
    assert "Death ray" not in cast.player.get(SHEET).text
    Campaign.objects.update(players_see_armoury=True)
    assert "Death ray" in cast.player.get(SHEET).text


def test_proposals_lapse_when_the_character_goes_to_someone_else(cast):
    edit(cast.player, strength=12)
    seen = offered(cast.gm, "approve")
    cast.gm.post(f"{SHEET}give/", {"owner": ""})
    assert cast.gm.post(f"{SHEET}proposals/", seen).status_code == 422


def test_bad_gear_is_refused_with_its_cause(cast):
    before = vasquez().gear
    for values, cause in (
        ({"name": " "}, "Say what the gear is"),
        ({"name": "x" * 81}, "longer than 80"),
        ({"name": "Rope", "count": "1.5"}, "whole number"),
        ({"name": "Ration", "count": 999_999}, "at most 999,999"),
    ):
        for client in (cast.gm, cast.player):
            assert cause in client.post(f"{SHEET}gear/", values).text
    assert vasquez().gear == before


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("Rope, 30 m; 3 x Ration\nration x2", {"Rope, 30 m": 1, "Ration": 5}),
        ("2x4 plank\n0 × Chalk", {"2x4 plank": 1}),
        (gear.changed("", "2 x 4 plank x3", 2), {"2 x 4 plank x3": 2}),
        (gear.changed("1 × Rope", "rope", -3), {}),
    ],
)
def test_gear_is_read_as_people_write_it(text, counts):
    assert gear.read(text) == counts


def test_a_tap_rolls_a_skill_between_fights_and_an_npcs_only_for_the_gm(cast, table, monkeypatch):
    assert "is in a fight" in cast.player.post(f"{SHEET}roll/", {"skill": "Melee"}).text
    table.do("end")
    for face, said in ((8, "10 for Vasquez's Melee: enough for Difficult"), (1, "3 for Vasquez's Melee: a natural 1")):
        monkeypatch.setattr(dice.RNG, "choice", lambda _, face=face: face)
        for _ in range(2):
            cast.player.post(f"{SHEET}roll/", {"skill": "Melee", "token": f"press {face}"})
        message = Message.objects.latest("number")
        assert f"{message.result} {message.text}".startswith(said)
    cast.gm.post("/c/demo/characters/2/roll/", {"skill": "Melee"})
    assert (Message.objects.count(), PrivateMessage.objects.get().recipient) == (2, cast.gm.user)


def test_every_field_of_the_form_but_the_gms_own_can_be_proposed_and_approved(cast):
    """Whatever fields the form comes to have."""
    form, changes = cast.player.get(f"{SHEET}propose/").context["form"], {"other_skills": "Pilot 2"}
    names = [name for name in form.edited() if name in form.fields]
    for name in names:
        choices = [key for key, _ in getattr(form.fields[name], "choices", ()) if key != form[name].value()]
        changes[name] = choices[0] if choices else 2
    before = vasquez()
    assert edit(cast.player, **changes).status_code == 302
    card = text_of(cast.gm.get(SHEET)).partition("wants to change")[2].partition("Approve all")[0]
    assert [name for name in names if form[name].label not in card] == []
    answer(cast.gm, "approve")
    after = Character.objects.get(pk=before.pk)
    assert [name for name in names if getattr(after, name) == getattr(before, name)] == []
    assert after.skills["Pilot"] == 2
