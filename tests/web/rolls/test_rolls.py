import pytest

from campaign.models import Character, User, Wound
from combat.models import Entry
from combat.services.sample import create_sample
from tests.table import Table, text_of

LIGHT_LEG = {"attack": [9], "location": [8]}
MISS = {"attack": [2]}
JAM = {"attack": [1], "fumble": [10]}


def test_a_hit_wounds_the_target_uses_a_round_and_is_logged_with_its_arithmetic(table):
    table.roll(target="Guard 2", dice=LIGHT_LEG)
    assert [str(wound) for wound in table["Guard 2"].sheet.wounds] == ["light wound to the leg"]
    assert table["Vasquez"].in_hand.loaded == 59
    log = table.log()
    assert "Vasquez fires at Guard 2 (Assault rifle, 12 m, close range): hit." in log
    assert "Guard 2 takes a light wound to the leg (1 shock)." in log
    assert "d10 9 +3 Skill = 12 against Routine 6" in log
    assert "DPV 0.7 × 2 for range = 1.4 against no armour: penetrates, force 1.4" in log


def test_the_preview_shows_each_modifier_the_roll_needed_and_the_odds(table):
    table.do("posture", fighter="Guard 1", posture="kneeling")
    preview = table.preview(target="Guard 1", crowd=True, own_attacker_label="Smoke", own_attacker_value=-2)
    for expected in ("Needs 7+ 40% to hit", "Target kneeling −1 text", "Into a crowd −1", "Smoke −2 house", "Kill 12%"):
        assert expected in preview
    assert not Entry.objects.filter(kind="roll").exists()


def test_the_gm_can_set_any_modifier_aside_and_it_stays_listed(table):
    table.do("posture", fighter="Guard 1", posture="lying")
    preview = table.preview(target="Guard 1", waived=f"{table['Vasquez'].number}:target_lying")
    assert "Needs 3+" in preview
    assert "Target lying −2 set aside by the GM" in preview


def test_real_dice_are_asked_for_until_there_are_enough_and_nothing_is_saved_before_the_last(table):
    assert "Real dice Attack Location" in text_of(table.roll(mode="dice"))
    assert "Attack roll (1 to 10) Location" in text_of(table.roll(mode="dice", dice={"attack": [9]}))
    assert table.last.kind != "roll"
    table.roll(mode="dice", dice=LIGHT_LEG)
    assert [die.face for die in table.last.story.result.dice] == [9, 8]


@pytest.mark.parametrize(
    ("choices", "field", "message"),
    [
        ({"dice": {"attack": [11]}}, "bad-die", "This die shows 1 to 10."),
        ({"dice": {"attack": ["ten"]}}, "bad-die", "This die shows 1 to 10."),
        ({"kind": "collision", "dice": {"collision": [100]}}, "bad-die", "This die shows 00 to 99."),
        ({"range_m": "-5"}, "e-range_m", "Enter a number from 0"),
        ({"range_m": "2001"}, "e-range_m", "Beyond extreme range, which ends at 2000 m."),
        ({"target": "Vasquez"}, "e-target", "Vasquez cannot be his own target."),
        ({"careful_aim": True, "hasty": True}, "e-careful_aim", "Careful aim is not possible in a hasty attack."),
        ({"called": "head", "blind": True}, "e-called", "That shot cannot be called when shooting blind."),
        ({"kind": "area_fire", "bursts": 4}, "e-bursts", "The rate of fire allows at most 3."),
        ({"own_attacker_label": "Smoke"}, "e-own_attacker_value", "Give the modifier a value"),
    ],
)
def test_bad_input_gets_a_message_at_its_field_keeps_the_form_and_saves_nothing(table, choices, field, message):
    before = table.encounter.revision
    page = table.roll(status=422, own_attacker_value="" if "own_attacker_label" in choices else 77, **choices)
    after_field = page.content.decode().split(f'id="{field}"')[1]
    assert after_field.split(">", 1)[1].startswith(message)
    assert 'value="77"' in page.content.decode() or 'value="Smoke"' in page.content.decode()
    assert (table.encounter.revision, Wound.objects.count(), table["Vasquez"].in_hand.loaded) == (before, 0, 60)


def test_a_figure_of_another_encounter_or_campaign_cannot_be_named(table, cast):
    other = Table(cast.outsider, create_sample(User.objects.get(username="outsider")).slug)
    other.do("bystander", name="Stranger")
    assert "not one of the choices" in text_of(table.roll(status=422, target=other["Stranger"].number))
    assert "not in this encounter" in text_of(table.do("remove", status=422, fighter=other["Stranger"].number))


def test_sending_a_roll_twice_rolls_once(table):
    values = {**table.form(), "mode": "roll", "token": "once"}
    table.post("roll/", values)
    table.post("roll/", values)
    assert Entry.objects.filter(kind="roll").count() == 1


def test_a_stale_tab_is_told_keeps_its_form_and_can_then_roll(table):
    stale = table.form(range_m="77")
    table.do("posture", fighter="Guard 1", posture="lying")
    reply = table.post("roll/", stale, status=409)
    assert "changed in another tab" in text_of(reply)
    assert 'name="range_m" value="77"' in reply.content.decode()
    assert f'name="revision" value="{table.encounter.revision}"' in reply.content.decode()


def test_after_a_jam_the_form_offers_unjamming(table):
    table.roll(actor="Guard 1", target="Vasquez", dice=JAM)
    assert table.form(actor="Guard 1")["kind"] == ["unjam"]
    assert "is jammed. Unjam…" in table.preview(actor="Guard 1", kind="fire")
    table.roll(actor="Guard 1", dice={"unjam": [5]})
    assert table.last.story.situation.kind == "unjam"


@pytest.mark.parametrize(
    ("state", "remedy"), [({"rounds": 0, "dam": 0}, "reload"), ({"rounds": 5, "dam": 5}, "repair")]
)
def test_an_empty_or_broken_weapon_offers_its_remedy_in_place_of_roll(table, state, remedy):
    arm = table["Vasquez"].in_hand.number
    table.do("service", fighter="Vasquez", arm=arm, mq=5, **state)
    preview = table.preview()
    assert f". {remedy.capitalize()}" in preview
    assert "Roll" not in preview
    table.roll(status=422)


def test_the_form_gives_area_fire_its_bursts_and_each_figure_his_dice(table):
    dice = {"attack": {"Guard 1": 7, "Guard 2": 6}, "location": {"Guard 1": 8}}
    table.roll(kind="area_fire", targets=["Guard 1", "Guard 2"], bursts=2, dice=dice)
    story = table.last.story
    assert (story.situation.bursts, [hit.figure for hit in story.result.hits]) == (2, [table.number_of("Guard 1")])


def test_movement_set_on_the_form_stays_and_prefills_collision_speed(table):
    table.roll(attacker_movement="running", dice=MISS)
    table.do("side_movement", side="enemies", movement="stationary")
    form = table.form(kind="collision", target="Guard 1")
    assert (form["attacker_speed"], form["target_speed"]) == (["12"], ["0"])


def test_a_task_uses_any_skill_on_the_sheet(table):
    task = {"actor": "Okafor", "kind": "task", "label": "First aid", "skill": "Medical", "difficulty": "difficult"}
    assert "Needs 7+ 40% to succeed" in table.preview(**task)
    table.roll(**task, dice={"task": [7]})
    assert "Okafor tries “First aid”: success." in table.log()


def test_the_log_says_what_an_object_loses(table):
    table.roll(target="Truck", dice={"attack": [5]})
    assert "Truck is hit for DPV 1.4, and loses 0.9 structure." in table.log()


def test_the_form_remembers_the_target_and_range_and_forgets_one_off_choices(table):
    table.do("unmap")
    table.roll(target="Guard 3", range_m="140", crowd=True, called="head", dice=MISS)
    form = table.form()
    assert (form["target"], form["range_m"], form["called"]) == ([str(table["Guard 3"].number)], ["140"], [""])
    assert "crowd" not in form


def test_deleting_a_character_or_weapon_leaves_the_log_whole(table, cast):
    table.roll(target="Okafor", dice=LIGHT_LEG)
    told = "Vasquez fires at Okafor (Assault rifle"
    cast.gm.post(f"/c/demo/delete/weapon/{table['Vasquez'].in_hand.item.number}/")
    cast.gm.post(f"/c/demo/delete/character/{Character.objects.get(name='Vasquez').number}/")
    assert told in table.log()
    assert table.up == ("Okafor", 5)
