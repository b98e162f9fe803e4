"""Which character, kind, skill and weapon a row means."""

import pytest

from campaign.models import Campaign, Character, Weapon
from campaign.services.campaigns import found
from campaign.services.writing import insert, writing
from combat.transfer.limits import UnusableError
from combat.transfer.sheets import export, plan
from combat.transfer.sheets.columns import LAYOUTS
from tests.transfer.test_reading import rows, workbook


@pytest.fixture
def campaign(django_user_model):
    return found(Campaign(name="Empty"), django_user_model.objects.create(username="gm"))


def add(campaign, *things):
    with writing(campaign) as locked:
        for thing in things:
            insert(locked, thing)


def imported(campaign, data, kind="characters"):
    data = data.encode() if isinstance(data, str) else data
    return plan.save(campaign, plan.read_for(campaign, LAYOUTS[kind], data), "gm")


def kinds():
    return dict(Character.objects.values_list("name", "kind"))


def test_a_name_typed_another_way_is_the_same_one_and_other_scripts_keep_theirs(campaign):
    add(campaign, Character(name="O'Neil"), Character(name="Дым"), Weapon(name="Hunter's bow"))
    done = imported(campaign, "name,str,weapons,Skill: राम,Skill: रमा\no\u2019neil,9,Hunter\u2019s bow,1,2\nСнег,9,,,")
    assert (str(done), sorted(kinds())) == ("1 added, 1 updated, 0 unchanged", ["O'Neil", "Дым", "Снег"])
    assert done.steps[0].equipment == [Weapon.objects.get()]
    assert Character.objects.get(name="O'Neil").skills.items() >= {("राम", 1), ("रमा", 2)}


def test_a_weapon_can_be_listed_with_its_number(campaign):
    add(campaign, *(Weapon(name=name) for name in ("Knife", "4x Scope", "Rifle, old")))
    spellings = ["2 x Knife", "2x knife", "2 × Knife", "Knife x2", "Knife (2)", "Knife (x2)", "2 Knives", "Knife,Knife"]
    sheet = "name|weapons\n" + "".join(f"{row}|4x Scope; Rifle, old; {cell}\n" for row, cell in enumerate(spellings))
    for step in imported(campaign, sheet).steps:
        assert [piece.name for piece in step.equipment] == ["4x Scope", "Rifle, old", "Knife", "Knife"]
    assert imported(campaign, sheet).counts["unchanged"] == len(spellings)
    (step,) = imported(campaign, "name|weapons\n0|3 x Knife, 2 x Axe").steps
    assert (len(step.equipment), step.notes) == (1, ["“2 x Axe” is not in the armoury, so it is left out."])
    with pytest.raises(UnusableError, match="at most 40 pieces"):
        imported(campaign, "name|weapons\nNew|999999 x Knife")


def test_a_refusal_lists_every_bad_row_in_order(campaign):
    bad = ["Gun,1,", "Bow,,x", "gun,,1", ",,1", "Bow,1,1", "GUN,,1", *(f"Axe {number},,x" for number in range(30))]
    with pytest.raises(UnusableError) as refusal:
        imported(campaign, "\n".join(["name,afv,dpv", *bad]), "weapons")
    numbers = [int(problem.split()[1].rstrip(",")) for problem in refusal.value.problems]
    assert numbers == [2, 3, 4, 5, 6, 6, *range(7, 38)]


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("NPC,STR\nAda,9", "npc"),
        ("NPC name,STR\nAda,9", "npc"),
        ("Name (NPC),STR\nAda,9", "npc"),
        ("NPCs,STR,Kind\nAda,9,", "npc"),
        ("NPC,STR,Kind\nAda,9,PC", "player"),
        ("Template,STR\nAda,9", "template"),
        ("Name,NPC?\nAda,x", "npc"),
        ("Name,NPC\nAda,no", "player"),
        ("Name,PC\nAda,no", "npc"),
        ("Name,NPC,Template\nAda,yes,yes", "template"),
        ("Name,Template\nAda,Guard", "player"),
        (workbook(NPCs=[["Name", "STR"], ["Ada", 9]]), "npc"),
    ],
    ids=range(12),
)
def test_a_heading_can_say_what_kind_they_are(campaign, sheet, expected):
    imported(campaign, sheet)
    assert kinds() == {"Ada": expected}


def test_a_row_that_reaches_a_template_or_another_kind_says_so(campaign):
    add(campaign, Character(name="Guard", kind="template"), Character(name="Ada"))
    done = imported(campaign, "NPC,STR\nguard,12\nAda,12")
    assert [step.notes for step in done.steps] == [
        ["This overwrites the NPC template “Guard”. To keep that, rename the row."],
        ["The row's kind is “npc”, but it updates “Ada” (Player character)."],
    ]
    assert done.notes == ["This changes NPC templates, and so every copy made from now on: “Guard”."]
    assert kinds() == {"Guard": "template", "Ada": "player"}
    assert imported(campaign, "Name,STR\nGuard,12").notes == []


def test_a_skills_cell_reaches_the_rules_own_skills(campaign):
    (step,) = imported(campaign, 'name,rifleman,skills\nAda,0,"Rifle 3, Medical 2, pistol-1"').steps
    skills = Character.objects.get().skills
    assert (skills["Combat Rifleman"], skills["Sidearm"], skills["Medical"], "Rifle" in skills) == (3, 1, 2, False)
    assert step.notes == ["Combat Rifleman is given twice, and the level among the other skills is taken."]


@pytest.mark.parametrize("extension", export.FORMATS)
def test_an_export_is_in_order_and_survives_whatever_is_stored(campaign, extension):
    skills = {"Rifle": 3, "Medical 2, Pilot": 1, 'a; "b"': 2, "Tra\x02cking": 4}
    odd = Character(name="\x01=Vas\x07quez", notes="a\x0bb\x1b\ufffe\uffff _x000D_\r\nc", skills=skills)
    names = ["Zhou", "Trooper 10", "Éloïse", "Trooper 2", "de Vries", "\x07"]
    add(campaign, odd, *(Character(name=name) for name in names))
    data = export.FORMATS[extension][1](export.table(campaign, LAYOUTS["characters"]), "characters")
    read = rows(data)
    assert [row["name"] for row in read] == [
        "\ufffd",
        "de Vries",
        "Éloïse",
        "Trooper 2",
        "Trooper 10",
        "=Vasquez",
        "Zhou",
    ]
    assert read[5]["notes"] == "a b _x000D_\nc"
    assert str(imported(campaign, data)) == "0 added, 0 updated, 7 unchanged"
