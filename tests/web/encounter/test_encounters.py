import re

import pytest

from campaign.models import Character
from campaign.names import by_name
from campaign.services import campaigns
from combat.web.encounter.commands import COMMANDS
from tests.table import Table, text_of

GUARD = 2
LEG = {"attack": [9], "location": [8]}


@pytest.fixture
def planned(cast):
    cast.gm.post("/c/demo/encounters/new/", {"name": "Ambush"})
    return Table(cast.gm, number=2)


def labels(table):
    return [fighter.label for fighter in table.fight.present]


def copy_of(table, **how):
    return Table(table.client, number=int(table.post("duplicate/", how, status=302).url.split("/")[-2]))


def test_copies_stay_off_the_roster_and_are_wounded_alone(planned, cast):
    planned.do("copies", template=GUARD, count=2, side="enemies")
    planned.do("wound", fighter="Guard 1", level="light", location="leg")
    assert [fighter.sheet.shock for fighter in planned.fight.present] == [1, 0]
    assert "Guard 1" not in text_of(cast.gm.get("/c/demo/"))


def test_a_bystander_or_an_object_is_added_in_one_step_and_takes_no_actions(table):
    table.do("bystander")
    table.do("object", name="Van", size_m=6, speed_m=200)
    assert table["Bystander 1"].actions == table["Van"].actions == ()
    assert "Target size +1 text Target speed −1 text" in table.preview(target="Van")


def test_a_character_is_in_one_running_encounter_at_a_time(table, planned):
    planned.do("party")
    assert "is in “Warehouse raid”, which is still running" in text_of(planned.do("start", status=422))
    table.do("end")
    planned.do("start")
    assert "is in “Ambush”" in text_of(table.do("undo", status=422))


def test_the_party_comes_without_those_who_would_stop_the_start(cast, table, planned):
    campaigns.add(cast.campaign, Character(name="Mira"))
    assert "in a running fight: Lindqvist, Okafor, Vasquez." in text_of(cast.gm.get("/c/demo/encounters/2/"))
    planned.do("party")
    planned.do("start")
    assert labels(planned) == ["Mira"]


def test_ending_shows_a_summary_and_can_be_undone(table):
    table.roll(target="Guard 1", dice={"attack": [9], "location": [1]})
    table.do("wound", fighter="Okafor", level="serious", location="leg", stunning="on")
    table.do("wound", fighter="Okafor", level="light", location="hand")
    summary = text_of(table.do("end"))
    for row in ("Vasquez 1 0 1 1 0", "Guard 1 dead 0 0 0 0 1", "Okafor knocked out 0 0 0 0 2"):
        assert row in summary
    assert table["Okafor"].sheet.stun == 0
    table.do("undo")
    assert (table["Okafor"].sheet.stun, table.up) == (3, ("Vasquez", 6))


def test_a_rehearsal_leaves_the_party_unharmed_and_the_players_unaware(table, cast):
    rehearsal = copy_of(table, rehearse="")
    rehearsal.do("start")
    rehearsal.roll(target="Okafor", dice=LEG)
    assert (rehearsal["Okafor"].sheet.shock, rehearsal["Vasquez"].in_hand.loaded) == (1, 59)
    assert (table["Okafor"].sheet.shock, table["Vasquez"].in_hand.loaded) == (0, 60)
    assert cast.player.get(rehearsal.url).status_code == 404


def test_a_duplicate_has_the_same_party_and_map_and_fresh_npcs(table):
    table.roll(target="Guard 1", dice={"attack": [9], "location": [1]})
    table.do("condition", fighter="Guard 2", name="fled", applies="rolls", skips="on")
    twin = copy_of(table)
    assert twin["Guard 2"].conditions == ()
    assert (twin.encounter.status, twin.encounter.terrain) == ("planned", table.encounter.terrain)
    assert labels(twin) == labels(table)
    assert (twin["Guard 1"].sheet.fallen, twin["Guard 1"].posture) == ("", "standing")
    assert twin.character("Vasquez") == Character.objects.get(name="Vasquez")


def test_every_form_in_the_dialogs_posts_to_a_command(table):
    pages = "".join(table.client.get(f"{table.url}dialog/{name}/").content.decode() for name in ("add", "scene", 1))
    assert set(re.findall(r'hx-post="do/(.*?)/"', pages)) <= set(COMMANDS)
    assert 'hx-post="do/bystander/"' in pages


def test_whoever_is_added_to_a_rehearsal_is_a_copy(table):
    rehearsal = copy_of(table, rehearse="")
    assert "all here already" in text_of(rehearsal.do("party", status=422))
    rehearsal.do("remove", fighter="Okafor")
    rehearsal.do("party")
    assert {fighter.sheet.kind for fighter in rehearsal.fight.present} == {"copy"}


def test_a_planned_encounter_cannot_wound_a_character_who_is_in_a_running_one(table, planned):
    planned.do("party")
    refusal = planned.do("wound", status=422, fighter="Okafor", level="kill", location="head")
    assert "Okafor is in “Warehouse raid”" in text_of(refusal)
    assert table["Okafor"].sheet.wounds == []


def test_namesakes_are_listed_oldest_first_even_after_an_edit(cast):
    for _ in range(3):
        # As an earlier version or an archive may have left them. The form refuses a repeated name.
        campaigns.add(cast.campaign, Character(name="Fixer", kind="npc"))
    fixers = Character.objects.filter(name="Fixer")
    numbers = sorted(fixers.values_list("number", flat=True))
    fixers.filter(number=numbers[0]).update(notes="Edited")
    assert [row.number for row in by_name(Character.living(cast.campaign)) if row.name == "Fixer"] == numbers
    assert len(numbers) == 3


def test_a_new_encounter_needs_no_name(cast):
    made = cast.gm.post("/c/demo/encounters/new/", {"name": " "}, follow=True)
    assert "<h1>Encounter 2</h1>" in made.text
