"""All shots and Play NPCs, through their routes."""

import random

import pytest
from django.db import transaction

from campaign.models import Character
from combat.engine.kinds import intent_of
from combat.engine.play import play
from combat.engine.tactics import autoplay, tactics
from combat.models import Entry
from combat.rules.dice import Dice
from combat.services import rolls
from combat.services.fights import Submission, perform
from tests.engine.players import state_of
from tests.knowledge import twins
from tests.knowledge.test_leaks import differences
from tests.table import text_of


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setattr(rolls, "RNG", random.Random(3))


def until_an_npc_is_up(table):
    while not autoplay.is_due(table.fight):
        table.do("next")


def inside(table, summary):
    return text_of(table.client.get(f"{table.url}log/{summary.number}/"))


def test_all_shots_fires_the_action_as_one_undo(table):
    before = state_of(table.fight)
    weapon = table["Vasquez"].in_hand
    assert "All shots" in text_of(table.client.get(table.url + "form/"))
    table.roll(mode="all", target="Truck")
    shots = weapon.item.rate_of_fire
    assert table["Vasquez"].in_hand.loaded == weapon.loaded - shots
    assert table.up[0] != "Vasquez"
    assert f"Vasquez acts: {shots} shots" in table.log()
    assert "d10" not in table.log()
    assert inside(table, table.last).count("Correct…") == shots
    after = state_of(table.fight)
    table.do("undo")
    assert state_of(table.fight) == before
    assert not Entry.objects.filter(kind="roll", struck=False).exists()
    table.do("redo")
    assert state_of(table.fight) == after
    assert Entry.objects.filter(kind="roll", struck=False).count() == shots


def test_all_shots_is_not_offered_for_the_last_shot(table):
    for _ in range(table["Vasquez"].in_hand.item.rate_of_fire - 1):
        table.roll(dice=twins.MISS, target="Truck")
    assert "All shots" not in text_of(table.client.get(table.url + "form/"))


def test_nothing_plays_until_the_button_is_pressed(mapped):
    assert "Play NPCs" not in text_of(mapped.client.get(mapped.url)).partition("Keys")[0]
    assert "Vasquez is up, and is played by hand" in text_of(mapped.post("play/", {}, 422))
    until_an_npc_is_up(mapped)
    page = mapped.client.get(mapped.url)
    assert b'id="play-npcs"' in page.content
    assert "his tactic, skirmish" in text_of(page)
    assert not Entry.objects.filter(kind="roll").exists()


def test_play_npcs_stops_at_a_player_and_is_one_undo_with_reasons_for_the_gm_alone(cast, mapped):
    until_an_npc_is_up(mapped)
    before = state_of(mapped.fight)
    mapped.post("play/", {})
    summary = mapped.last
    assert mapped.fight.up.is_players
    played = Entry.objects.filter(folded=True)
    assert inside(mapped, summary).count("Why:") == played.count() > 2
    assert "Why:" in mapped.client.get(mapped.url + "log.md").content.decode()
    for told in (mapped.log(cast.player), cast.player.get(mapped.url + "log.csv").content.decode()):
        assert "Guard 1" in told
        assert not [entry for entry in played if entry.story.reason in told]
    assert cast.player.get(f"{mapped.url}log/{summary.number}/").status_code == 404
    mapped.do("undo")
    assert state_of(mapped.fight) == before


def test_one_action_can_be_played_by_itself(mapped):
    until_an_npc_is_up(mapped)
    mapped.post("play/", {"one": "on"})
    assert mapped.up[0] == "Guard 2"


def test_a_tactic_comes_from_the_template_until_the_figure_or_his_side_is_given_one(cast, table):
    thug = Character.objects.get(name="Thug")
    Character.objects.filter(pk=thug.pk).update(tactic="charge")
    table.do("copies", template=thug.number, count=1, side="enemies")
    assert [tactics.tactic_of(table[name]) for name in ("Thug 1", "Guard 1", "Okafor")] == [
        "charge",
        "skirmish",
        "by_hand",
    ]
    table.do("side_tactic", side="enemies", tactic="hold")
    assert {tactics.tactic_of(table[name]) for name in ("Thug 1", "Guard 1")} == {"hold"}
    table.do("undo")
    assert tactics.tactic_of(table["Thug 1"]) == "charge"
    table.do("tactic", fighter="Okafor", tactic="charge")
    assert not tactics.is_on_tactics(table["Okafor"])
    assert "tactic" not in table.log(cast.player)


def test_a_roll_inside_the_summary_can_be_corrected_and_both_undone(mapped):
    until_an_npc_is_up(mapped)
    before = state_of(mapped.fight)
    mapped.post("play/", {})
    summary, played = mapped.last, state_of(mapped.fight)
    wounding = next(entry for entry in Entry.objects.filter(folded=True).order_by("number") if entry.story.consequences)
    wound = wounding.story.consequences[0].key
    mapped.roll(entry=wounding.number, dice={"attack": [2]}, own_attacker_value=-20)
    assert wound not in {row.key for figure in mapped.fight.present for row in figure.sheet.wounds}
    assert "Struck out" in inside(mapped, summary)
    mapped.do("undo")
    assert state_of(mapped.fight) == played
    mapped.do("undo")
    assert state_of(mapped.fight) == before


@pytest.mark.parametrize("seed", [1, 2])
def test_a_fight_played_in_memory_ends_the_same_through_the_services(cast, mapped, seed):
    game, rng = mapped.fight.copy(), random.Random(seed)
    while not tactics.is_decided(game) and game.encounter.turn <= 3:
        play(game, tactics.choose(game, game.up).intent, Dice(rng=rng))
    assert len(game.entries) > 15
    for entry in game.entries:
        dice = Dice(named=entry.story.result.faces if entry.story.result else {})

        def change(fight, entry=entry, dice=dice):
            assert tactics.choose(fight, fight.up).intent == intent_of(entry)
            play(fight, intent_of(entry), dice)

        perform(Submission(cast.campaign, 1, "gm"), change)
    assert state_of(mapped.fight) == state_of(game)


class Misses(random.Random):
    def choice(self, faces):
        return 2


@pytest.mark.long
def test_hidden_figures_and_tactics_change_no_byte_that_a_player_is_sent(cast, mapped, monkeypatch):
    monkeypatch.setattr(rolls, "RNG", Misses())
    mapped.do("scene_modifier", name="smoke", modifier=-3, applies="rolls")
    received = []
    for with_secrets in (False, True):
        with transaction.atomic():
            if with_secrets:
                mapped.do("place", fighter="Rooftop sniper", place="0,0")
                mapped.do("condition", fighter="Rooftop sniper", name="nerves", modifier=-4, applies="rolls")
                mapped.do("tactic", fighter="Rooftop sniper", tactic="hold")
                mapped.do("ambush", fighters=mapped["Rooftop sniper"].number, attack="on")
            else:
                mapped.do("remove", fighter="Rooftop sniper")
            run = twins.Run(cast, with_secrets)
            while mapped.encounter.turn < 2:
                mapped.post("play/" if autoplay.is_due(mapped.fight) else "do/next/", {})
            assert Entry.objects.filter(kind="roll", secret=True).exists() == with_secrets
            run.hear_streams("at the end")
            run.visit_every_route()
            received.append(run.received)
            transaction.set_rollback(True)
    assert "Guard 1" in received[0]["/c/demo/encounters/1/log.md {}"]
    assert not differences(*received)


def test_a_folded_line_counts_the_flagged_entries_inside_it(table):
    table.roll(actor="Vasquez", target="Guard 1", dice=twins.MISS)
    shot = table.last.number
    table.roll(mode="all", actor="Guard 1", target="Truck")
    assert "flagged inside" not in table.log()
    table.roll(entry=shot, dice={"attack": [10], "location": [1], "wound": [10]})
    assert f"{table['Guard 1'].in_hand.item.rate_of_fire} flagged inside" in table.log()
    table.do("undo")
    assert "flagged inside" not in table.log()


def test_the_form_says_when_a_figure_in_an_attack_is_not_on_the_map(mapped):
    assert "not on the map" not in mapped.preview(target="Guard 1")
    mapped.do("place", fighter="Guard 1")
    assert "Guard 1 is not on the map" in mapped.preview(target="Guard 1")
    mapped.do("unmap")
    assert "not on the map" not in mapped.preview(target="Guard 1")


def test_a_suggestion_for_a_players_character_is_taken_with_one_press_and_one_undo(table):
    before, number = state_of(table.fight), table["Okafor"].number
    page = text_of(table.client.get(table.url + "form/", {"suggest": "on", "actor": number}))
    assert "Suggested:" in page
    assert "Do it" in page
    assert state_of(table.fight) == before
    table.post("play/", {"suggested": number})
    assert table["Okafor"].habit.attacked
    table.do("undo")
    assert state_of(table.fight) == before


def test_nothing_is_suggested_for_a_truck(table):
    reply = table.client.get(table.url + "form/", {"suggest": "on", "actor": table["Truck"].number})
    assert reply.status_code >= 400
