"""What is typed into a form is read as meant, or refused and kept."""

import html
import re
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from campaign.models import Armour, Character, Weapon
from campaign.services.writing import ConflictError, merged, remembered
from campaign.skills import level_in
from combat.models import Encounter
from tests.server import PASSWORD, form_values
from tests.table import text_of
from tests.transfer.test_sheets import confirm, preview

EDIT = "/c/demo/characters/5/edit/"
FIGHT = "/c/demo/encounters/1/"


def drawn(response):
    """The fields as a browser would send them back."""
    page = re.search("<main.*</main>", response.text, re.DOTALL)[0]
    texts = re.findall(r'<textarea name="(\w+)"[^>]*>\n(.*?)</textarea>', page, re.DOTALL)
    values = form_values(f'<form id="roll">{page[page.index("<form") :]}')
    empty = re.findall(r'<input type="text" name="(\w+)"(?! value)', page)
    return values | dict.fromkeys(empty, "") | {name: html.unescape(text) for name, text in texts}


def vasquez():
    return Character.objects.get(number=5)


def test_no_form_has_a_number_box(cast):
    paths = (EDIT, "/c/demo/weapons/1/", "/c/demo/armour/1/", "/c/demo/carried/1/", "/calculator/", FIGHT)
    for path in (*paths, *(FIGHT + rest for rest in ("edit/", "dialog/1/", "dialog/add/", "dialog/scene/"))):
        page = cast.gm.get(path).content.decode()
        assert "<input" in page
        assert 'type="number"' not in page, path


def test_a_converted_measure_survives_the_next_edit(cast):
    cast.gm.post(EDIT, drawn(cast.gm.get(EDIT)) | {"mass_kg": "180 lb", "height_m": "6 ft"})
    assert cast.gm.post(EDIT, drawn(cast.gm.get(EDIT)) | {"height_m": "1.829"}).status_code == 302
    assert (vasquez().mass_kg, vasquez().height_m) == (Decimal("81.647"), Decimal("1.829"))


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ({"height_m": "180"}, "Is that 180 metres? Give the unit: “180 cm” or “180 m”."),
        ({"height_m": "5,9"}, "“5.9 ft” or “5.9 m”"),
        ({"width_m": "60"}, "“60 cm” or “60 m”"),
        ({"height_m": "0"}, "Enter more than 0."),
        ({"mass_kg": "0"}, "Enter more than 0."),
        ({"name": "okafor"}, "There is already one called “okafor”"),
        ({"kind": "template"}, "Vasquez is in “Warehouse raid”, and a template cannot fight"),
    ],
)
def test_a_slip_on_the_character_form_is_refused_with_its_cause(cast, typed, why):
    before = Character.objects.values().get(number=5)
    assert why in text_of(cast.gm.post(EDIT, drawn(cast.gm.get(EDIT)) | typed))
    assert Character.objects.values().get(number=5) == before


def test_a_spreadsheets_bare_height_is_read_as_centimetres_unless_the_heading_says_metres(cast):
    for heading, metres in (("Height", "1.8"), ("height_m", "180")):
        confirm(cast.gm, preview(cast.gm, f"Name,{heading}\nAda,180"))
        assert Character.objects.get(name="Ada").height_m == Decimal(metres)


def test_a_giant_needs_a_unit_only_once(cast):
    cast.gm.post(EDIT, drawn(cast.gm.get(EDIT)) | {"height_m": "4 m"})
    cast.gm.post(EDIT, drawn(cast.gm.get(EDIT)) | {"strength": "30"})
    assert (vasquez().height_m, vasquez().strength) == (4, 30)


def test_two_items_of_the_armoury_never_share_a_name(cast):
    knife, spear = (Weapon.objects.get(name=name).number for name in ("Knife", "Spear"))
    for path in ("/c/demo/weapons/new/", f"/c/demo/weapons/{spear}/"):
        assert "There is already one called “KNIFE”" in text_of(cast.gm.post(path, {"name": "KNIFE"}))
    cast.gm.post(f"/c/demo/delete/weapon/{knife}/")
    assert cast.gm.post("/c/demo/weapons/new/", {"name": "Knife"}).status_code == 302
    assert "this one is now “Knife (2)”" in text_of(cast.gm.post(f"/c/demo/restore/weapon/{knife}/", follow=True))
    assert Weapon.objects.get(number=knife).name == "Knife (2)"


def test_a_range_that_the_map_measures_is_never_ambiguous(table):
    Encounter.objects.update(hex_m=Decimal("1.001"))
    table.do("note", text="Redraws the fight")
    table.roll(target="Guard 1")
    assert table.last.story.situation.range_m < 100


def test_listed_skills_are_parted_and_reach_their_own_boxes(cast):
    form = drawn(cast.gm.get(EDIT))
    twice = cast.gm.post(EDIT, form | {"other_skills": "Rifle 7", "skill_combat_rifleman": 6})
    assert "Combat Rifleman is 6 in its own box and 7 here." in text_of(twice)
    cast.gm.post(EDIT, form | {"other_skills": "Medical 2, Pilot 1, Rifle 7"})
    assert [vasquez().skills.get(name) for name in ("Medical", "Pilot", "Combat Rifleman", "Rifle")] == [2, 1, 7, None]


def test_two_tabs_edit_different_skills_and_a_clash_overwrites_only_its_own(cast):
    form = drawn(cast.gm.get(EDIT))
    cast.gm.post(EDIT, form | {"skill_melee": 7, "skill_balance": 8, "other_skills": "Pilot 1"})
    assert cast.gm.post(EDIT, form | {"skill_sidearm": 9, "other_skills": "Medical 2"}).status_code == 302
    clash = cast.gm.post(EDIT, form | {"skill_melee": 6})
    assert re.search('id="id_skill_melee_error">Their version: Melee 7', clash.content.decode())
    assert cast.gm.post(EDIT, drawn(clash)).status_code == 302
    assert [level_in(vasquez().skills, name) for name in ("Melee", "Balance", "Sidearm", "Pilot", "Medical")] == [
        6,
        8,
        9,
        1,
        2,
    ]


def test_removing_a_skill_is_a_change_like_any_other():
    seen = {"skills": remembered({"Pilot": 1, "Medical": 2})}
    saved = Character(skills={"Medical": 3})
    assert merged(saved, {"skills": {"Pilot": 1, "Medical": 2, "Ride": 0}}, seen) == {
        "skills": {"Medical": 3, "Ride": 0}
    }
    with pytest.raises(ConflictError) as clash:
        merged(saved, {"skills": {"Pilot": 2}}, seen)
    assert clash.value.theirs == {"skills": {"Medical": 3, "Pilot": None}}


def test_a_row_deleted_in_another_tab_can_be_restored_and_saved(cast):
    for model, number, path in (
        (Character, 5, EDIT),
        (Weapon, 1, "/c/demo/weapons/1/"),
        (Armour, 1, "/c/demo/armour/1/"),
        (Encounter, 1, FIGHT + "edit/"),
    ):
        form = drawn(cast.gm.get(path)) | {"name": "Typed"}
        cast.gm.post(f"/c/demo/delete/{model._meta.model_name}/{number}/")
        assert (cast.gm.get(path).status_code, cast.player.post(path, form).status_code) == (404, 404)
        refused = cast.gm.post(path, form)
        assert "was deleted while you were editing" in text_of(refused)
        assert model.objects.get(number=number).removed
        cast.gm.post(path, drawn(refused) | {"restore": ""})
        assert model.living(cast.campaign).get(number=number).name == "Typed"


def test_control_characters_leave_every_form_but_a_password(cast, table):
    pasted = "Ann\x01e\x0bLee\x7f\uffff"
    cast.gm.post("/c/demo/characters/new/", {"name": pasted, "notes": f"{pasted}\n\tb", "other_skills": f"{pasted} 1"})
    anne = Character.objects.get(name="Anne Lee")
    assert (anne.notes, level_in(anne.skills, "Anne Lee")) == ("Anne Lee\n\tb", 1)
    table.do("note", text=pasted)
    assert "Anne Lee" in cast.gm.get(FIGHT + "log.csv").content.decode()
    assert cast.gm.post("/c/demo/weapons/new/", {"name": "\x02"}).status_code == 422

    odd = "a long\x01password"
    cast.gm.post("/accounts/password/", {"old_password": PASSWORD, "new_password1": odd, "new_password2": odd})
    cast.gm.user.refresh_from_db()
    assert cast.gm.user.check_password(odd)


@pytest.mark.parametrize(
    ("skill", "changes", "after"),
    [
        ("Sidearm", {"type": "rifle"}, "Combat Rifleman"),
        ("pistol", {"type": "melee"}, "Melee"),
        ("", {"type": "heavy"}, "Heavy Weapons"),
        ("Archery", {"type": "rifle"}, "Archery"),
        ("Sidearm", {"type": "rifle", "skill": "Archery"}, "Archery"),
    ],
)
def test_the_usual_skill_follows_the_type(skill, changes, after):
    values = Weapon(type="sidearm", skill=skill).with_skill(changes)
    assert Weapon(type=values["type"], skill=values.get("skill", skill)).skill_name == after


def test_a_weapon_takes_its_new_types_skill_from_the_form_and_from_a_spreadsheet(cast):
    path = "/c/demo/weapons/1/"
    cast.gm.post(path, drawn(cast.gm.get(path)) | {"type": "rifle"})
    assert Weapon.objects.get(number=1).skill_name == "Combat Rifleman"
    sheet = SimpleUploadedFile("a.csv", b"name,type,skill\nPocket pistol,heavy,Combat Rifleman")
    preview = cast.gm.post(reverse("transfer", args=["demo"]), {"kind": "weapons", "file": sheet}, follow=True)
    assert "Heavy Weapons" in text_of(preview)
    cast.gm.post(reverse("save_sheet", args=["demo"]), preview.context["hidden"])
    assert Weapon.objects.get(number=1).skill_name == "Heavy Weapons"


def test_an_expired_form_leads_back_to_its_page_and_never_to_another_site(db):
    strict = Client(enforce_csrf_checks=True)
    assert f'href="http://testserver{EDIT}"' in strict.post(EDIT, HTTP_REFERER=f"http://testserver{EDIT}").text
    assert "elsewhere" not in strict.post(EDIT, HTTP_REFERER="http://elsewhere.example/").text
