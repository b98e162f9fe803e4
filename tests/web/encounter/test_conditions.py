"""Conditions on the pages: the GM's dialog, what players get, the table's editor, the armoury and spreadsheets."""

from campaign.models import Armour, Campaign, Character, Weapon
from campaign.services import campaigns
from combat.transfer.archive import importing
from tests.archives import dumps
from tests.engine.players import state_of
from tests.rulebook.editor import Editor
from tests.table import Table, text_of
from tests.transfer.test_sheets import confirm, named, preview

POISON = {"label": "Envenomed", "rolls": -1, "fire": 0, "melee": 0, "against": 0, "collision": 0, "initiative": 0}
POISON |= {"pace": "run", "damage": 1, "turns": 1, "then": "dazzled"}


def next_turn(table):
    turn = table.encounter.turn
    while table.encounter.turn == turn:
        table.do("next")


def pages(client, table):
    sheet = f"/c/demo/characters/{table['Vasquez'].sheet.number}/"
    paths = (table.url, f"{table.url}log/", sheet, "/c/demo/rules/")
    responses = [client.get(path) for path in paths]
    assert {response.status_code for response in responses} == {200}
    return [response.content.decode() for response in responses]


def test_one_press_gives_it_everyone_sees_the_time_left_and_undo_brings_it_back(cast, table):
    assert 'value="stunned"' in cast.gm.get(f"{table.url}dialog/{table['Vasquez'].number}/").content.decode()
    table.do("afflict", fighter="Guard 1", name="bleeding", turns=1)
    table.do("afflict", fighter="Vasquez", name="stunned", turns=1)
    for client in (cast.gm, cast.player):
        screen, _, sheet, _ = pages(client, table)
        assert all(text in screen for text in ("bleeding (1 turn)", ">stunned 1<"))
        assert "stunned (1 turn)" in sheet
    next_turn(table)
    after = state_of(table.fight)
    assert "Vasquez is no longer stunned." in table.log(cast.player)
    table.do("undo")
    assert (table.encounter.turn, table["Guard 1"].sheet.shock, table["Vasquez"].able) == (1, 0, False)
    table.do("redo")
    assert state_of(table.fight) == after
    imported = importing.save(importing.read(dumps(cast.campaign).encode()), cast.gm.user)
    Table(cast.gm, imported.slug).do("undo")
    assert Table(cast.gm, imported.slug)["Guard 1"].conditions[0].until.turn == 2


def test_bad_input_names_its_cause(table):
    assert "not one of the rules" in str(table.do("afflict", 422, fighter="Vasquez", name="cursed").serialize())
    table.do("afflict", 422, fighter="Vasquez", name="stunned", turns=1000)
    assert table["Vasquez"].conditions == ()


def test_a_campaigns_own_secret_condition_never_reaches_a_player(cast, table):
    Editor(cast.gm).save("conditions", add=[POISON])
    confirm(cast.gm, preview(cast.gm, "name,condition\nAssault rifle,envenomed", "weapons"))
    assert "envenomed " in table.preview(target="Guard 1")
    table.do("afflict", fighter="Vasquez", name="envenomed")
    table.roll(target="Guard 1", dice={"attack": [9], "location": [8], "wound": [1]})
    assert "Guard 1 is envenomed for 1 turn." in table.log()
    assert "envenomed" not in "".join(pages(cast.player, table)).lower()
    next_turn(table)
    seen = "".join(pages(cast.player, table))
    assert "envenomed" not in seen.lower()
    assert all(text in seen for text in ("Harm from an unknown cause", "Vasquez is dazzled for 2 turns."))


def test_the_table_refuses_a_circle_and_a_follower_that_is_removed(cast):
    editor = Editor(cast.gm)
    circle = {"Stunned: Followed by": "dazzled", "Dazzled: Followed by": "stunned"}
    assert "would follow itself" in text_of(editor.save("conditions", circle, status=422))
    gone = {"Stunned: Followed by": "dazzled", "Remove Dazzled": True}
    assert "“Stunned” is followed by “Dazzled”" in text_of(editor.save("conditions", gone, status=422))


def test_renamed_rows_still_work(cast, table):
    Editor(cast.gm).save("conditions", {"Fled: Name": "Routed", "Stunned: Name": "Dazed"})
    table.do("afflict", fighter="Guard 1", name="routed")
    assert (table["Guard 1"].gave_up, table["Guard 1"].hex) == (True, None)
    assert "dazed for 2 turns on a hit" in text_of(cast.gm.get("/c/demo/armoury/"))


def test_spreadsheets_carry_the_columns_and_refuse_an_unknown_condition(cast):
    bad = text_of(preview(cast.gm, "name,type,dpv,condition\nDart,sidearm,0.1,sleepy", "weapons"))
    assert "Row 2, condition: “sleepy” is not one of the rules' conditions: stunned, dazzled" in bad
    assert "needs a blast radius" in text_of(preview(cast.gm, "name,leaves\nKnife,smoke", "weapons"))
    weapons = "name,Condition,Turns,On a wound,Silenced\nKnife,BLEEDING,4,yes,x\nStun grenade,none,,,"
    confirm(cast.gm, preview(cast.gm, weapons, "weapons"))
    knife = named("Knife", Weapon)
    assert (knife.condition, knife.turns, knife.only_on_a_wound, knife.quiet) == ("bleeding", 4, True, True)
    assert named("Stun grenade", Weapon).condition == ""
    confirm(cast.gm, preview(cast.gm, "name,value,night vision\nVisor,0,yes", "armour"))
    assert named("Visor", Armour).night_sight
    confirm(cast.gm, preview(cast.gm, "name,night_sight,starts with,starting_turns\nThug,yes,Slowed,2"))
    thug = named("Thug")
    assert (thug.night_sight, thug.starting_condition, thug.starting_turns) == (True, "slowed", 2)


def test_a_copy_says_when_the_other_campaign_lacks_the_condition(cast):
    other = campaigns.found(Campaign(name="Other"), cast.gm.user)
    Character.objects.filter(campaign=cast.campaign, name="Thug").update(starting_condition="drunk", night_sight=True)
    done = cast.gm.post(f"/c/demo/copy/character/{named('Thug').number}/", {"to": other.slug}, follow=True)
    assert "The rules there have no condition “drunk”." in text_of(done)
    assert Character.objects.get(campaign=other, starting_condition="drunk").night_sight
