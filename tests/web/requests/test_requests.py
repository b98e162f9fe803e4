"""Approval plays exactly what the GM sees, once."""

import re

import pytest

from campaign.models import Character
from campaign.services import writing
from tests.phone import Phone, answer, give, request_keys, set_campaign
from tests.server import form_values
from tests.streams import streamed
from tests.table import text_of
from tests.web.firefight import arm

SHOT = {"deed": "fire-1", "target": "Guard 1"}
MISS = {**SHOT, "die0": "2"}


@pytest.fixture
def phone(cast, mapped):
    # Or a 2 would hit.
    mapped.do("side_movement", side="enemies", movement="walking")
    set_campaign(players_act="approved")
    return Phone(cast.player)


def card(table):
    return streamed(table.client, table.url)["requests"]


def edit(table):
    return table.client.get(table.url + "requests/edit/", {"request": request_keys(table)[0]})


def send(table, form, status=200, **changes):
    """Presses the form's main button."""
    mode = re.search(r'id="go"[^>]*value="(\w+)"', form.text)[1]
    return table.post("roll/", {**form_values(form.text), "mode": mode, **changes}, status)


def test_an_act_waits_for_approval(phone, table):
    before = table.encounter.revision
    phone.act(**MISS)
    assert table.encounter.revision == before
    assert "Waiting for the GM" in phone.sees()
    assert "80%" in streamed(table.client, table.url)["requests"]
    key = request_keys(table)[0]
    assert "#action" not in answer(table).content.decode()
    assert (table.last.author, str(table.last.story.credit)) == ("player", "by player, dice typed")
    assert "lapsed" in text_of(table.post("requests/", {"request": key}, 422))


def test_an_edited_request_is_played_as_edited_and_only_once(phone, table):
    phone.act(**MISS, called="head")
    form, key = edit(table), request_keys(table)[0]
    assert 'value="head" selected' in form.text
    send(table, form, target=table["Guard 2"].number)
    story = table.last.story
    assert (story.situation.target.name, story.situation.called) == ("Guard 2", "head")
    assert str(story.credit) == "by player, dice typed"
    table.post("requests/", {"request": key}, 422)
    assert "nothing was done" in text_of(send(table, form, 409, revision=table.encounter.revision))
    assert table["Vasquez"].shots_fired == 1


@pytest.mark.parametrize("ending", ["taken back", "approved", "declined", "replaced", "passed"])
def test_an_open_edit_plays_nothing_once_its_request_is_gone(phone, table, ending):
    phone.act(**MISS)
    form = edit(table)
    if ending in ("taken back", "replaced"):
        phone.post("withdraw/", of="Vasquez")
    elif ending == "passed":
        table.do("next")
    else:
        answer(table, **{"decline": "on"} if ending == "declined" else {})
    if ending == "replaced":
        phone.act("fire-1", target="Guard 2")
    revision = table.encounter.revision
    send(table, form, 409, revision=revision)
    assert table.encounter.revision == revision
    redrawn = table.client.get(table.url + "form/", {**form_values(form.text), "keep": 1})
    assert "nothing was done" in text_of(redrawn)
    assert "request" not in form_values(redrawn.text)


@pytest.mark.parametrize(
    "asked",
    [
        {**SHOT, "hasty": "on", "die0": "9", "die1": "8"},
        {"deed": "area_fire-1", "place": "5,4", "bursts": "1", "keep_firing": "on"},
        {"deed": "collision-0", "target": "Guard 1"},
        {"deed": "task", "label": "Listen", "skill": "Melee"},
    ],
    ids=lambda asked: asked["deed"],
)
def test_an_edit_that_changes_nothing_plays_what_approve_does(phone, table, asked):
    situations = []
    for edited in (False, True):
        phone.act(**asked)
        if edited:
            send(table, edit(table))
        else:
            answer(table, difficulty="routine")
        situations.append(table.last.story.situation)
        table.do("undo")
    assert situations[0] == situations[1] is not None


def test_an_edit_keeps_all_shots_and_the_wound_that_was_chosen(phone, table):
    phone.act(**MISS, all_shots="on")
    send(table, edit(table))
    assert table["Vasquez"].in_hand.loaded < 59
    table.do("undo")
    for location in ("leg", "foot"):
        table.do("wound", fighter="Vasquez", level="light", location=location)
    foot = next(label for label in phone.buttons(menu="First aid") if "foot" in label)
    phone.press(foot, {"menu": "First aid"})
    send(table, edit(table))
    assert "foot" in table.last.story.situation.label


def test_edited_rings_are_the_ones_that_are_played(phone, table):
    arm(table, "Vasquez", "Grenade")
    table.do("unmap")
    phone.act("blast-3", target="Guard 1", die0="10")
    send(table, edit(table), outer=table["Guard 2"].number)
    rings = [(target.name, target.ring) for target in table.last.story.situation.targets]
    assert rings == [("Guard 1", "inner"), ("Guard 2", "outer")]


def test_a_typed_die_counts_when_only_the_edit_calls_for_it(phone, table):
    phone.act(**MISS, die1="8")
    send(table, edit(table), own_attacker_value=5)
    assert [die.face for die in table.last.story.result.dice[:2]] == [2, 8]


def test_the_gms_own_roll_is_not_the_players_and_closes_the_request(phone, table):
    phone.act("task", label="Listen")
    table.roll(actor="Vasquez", kind="task", free=True)
    assert (request_keys(table), table.last.story.credit) == ([], None)
    assert "Lapsed" in phone.sees()


@pytest.mark.parametrize("edited", [False, True])
def test_with_only_an_unseen_figure_left_in_the_turn_the_act_begins_the_next(phone, table, cast, edited):
    writing.edit(cast.campaign, Character.objects.get(name="Rooftop sniper"), {"coolness": 1})
    while "End action" not in phone.sees() or table.up[0] == "Vasquez":
        table.do("next")
    phone.act(**MISS)
    form = edit(table)
    assert "This begins turn 3" in card(table)
    assert "extra" not in card(table) + text_of(form)
    if edited:
        send(table, form)
    else:
        answer(table)
    assert (table.encounter.turn, table["Vasquez"].shots_fired) == (3, 1)
    assert table["Rooftop sniper"].next_action.kept


def test_the_card_says_when_something_unseen_will_cut_a_charge_short(phone, table):
    for label, place in (("Vasquez", "3,3"), ("Guard 1", "3,8"), ("Rooftop sniper", "3,6")):
        table.do("place", fighter=label, place=place, reposition="on")
    phone.act("collision", target="Guard 1")
    assert "stopped on the way by Rooftop sniper" in card(table)
    assert "Edit" not in card(table)


def test_an_edited_blow_is_handed_back_for_its_block(phone, table):
    table.roll(mode="offer", actor="Guard 1", kind="melee", target="Vasquez", dice={"attack": [10]})
    revision = table.encounter.revision
    send(table, edit(table), own_attacker_value=3)
    assert (len(request_keys(table)), table.encounter.revision) == (1, revision)
    phone.post("block/", die0="10")
    story = table.last.story
    assert ([die.face for die in story.result.dice[:2]], story.intent["own_attacker_value"]) == ([10, 10], 3)


def test_a_player_is_told_of_a_request_that_was_declined_or_lapsed_until_he_dismisses_it(phone, table):
    phone.act(**SHOT)
    answer(table, decline="on")
    table.do("next")
    assert "The GM declined. Vasquez asked to fire at Guard 1" in phone.sees()
    table.do("undo")
    phone.act(**SHOT)
    table.do("note", text="Hm")
    assert request_keys(table)
    table.do("next")
    table.do("undo")
    assert not request_keys(table)
    assert "Lapsed: the fight moved on. Vasquez asked to fire at Guard 1" in phone.sees()
    phone.post("withdraw/", of="Vasquez")
    assert "Lapsed" not in phone.sees()
    assert "too late" in text_of(phone.post("withdraw/", 422, of="Vasquez"))


def test_each_of_a_players_requests_stays_in_sight_and_is_taken_back_alone(phone, table, cast):
    give("Okafor", cast.player)
    table.do("call", fighter="Lindqvist")
    phone.post("act/", deed="hasten", **phone.fields(actor="Okafor"))
    table.do("call", fighter="Vasquez")
    assert all(words in phone.sees() for words in ("Okafor asks to attack hastily", "Ask to roll"))
    phone.act(**SHOT)
    phone.post("withdraw/", of="Vasquez")
    assert len(request_keys(table)) == 1
    assert "Okafor asks" in phone.sees()
