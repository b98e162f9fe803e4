"""Play NPCs, left on and driven by a player's page alone."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from campaign.models import WornArmour
from campaign.terms import Tactic
from combat.engine.tactics import autoplay
from combat.models import Entry
from combat.services import left_on
from combat.services.fights import Submission, perform
from tests.engine.field import Always
from tests.engine.players import state_of
from tests.phone import Phone, set_campaign
from tests.table import text_of


@pytest.fixture
def phone(cast, mapped, monkeypatch):
    """The first guard is up, and every shot misses."""
    monkeypatch.setattr(left_on, "RNG", Always(2))
    mapped.do("side_tactic", side="enemies", tactic="advance")
    mapped.do("side_movement", side="party", movement="running")
    while not autoplay.is_due(mapped.fight):
        mapped.do("next")
    mapped.post("play/on/", {"on": "on", "revision": 0})
    return Phone(cast.player)


def nudge(phone, after=3):
    """Returns whether anything was logged."""
    Entry.objects.update(created_at=F("created_at") - timedelta(seconds=after))
    before = Entry.objects.count()
    assert phone.post("play/nudge/", 204).content == b""
    return Entry.objects.count() > before


def edit(table, change):
    perform(Submission(table.campaign, 1, "gm"), change)


def test_one_action_follows_each_pause_until_a_player_is_up(phone, mapped):
    assert "data-npcs-play" in phone.client.get(phone.url).text
    assert not nudge(phone, after=0)
    for coming in ("Guard 2", "Guard 3", "Vasquez"):
        assert nudge(phone)
        assert mapped.up[0] == coming
        assert not nudge(phone, after=0)
    assert not nudge(phone)


def test_two_pages_that_find_a_step_due_play_it_once(phone, mapped):
    seen = mapped.fight
    for _ in range(2):
        Entry.objects.update(created_at=F("created_at") - timedelta(seconds=3))
        left_on.nudge(mapped.campaign, seen)
    assert mapped.up[0] == "Guard 2"


def test_undo_takes_back_one_action_and_stops_the_npcs(phone, mapped):
    before = state_of(mapped.fight)
    nudge(phone)
    assert "Undo has stopped the NPCs" in text_of(mapped.do("undo"))
    assert state_of(mapped.fight) == before
    assert not nudge(phone)
    assert "data-npcs-play" not in phone.client.get(phone.url).text


def test_it_waits_for_a_morale_check(phone, mapped):
    for label in ("Guard 2", "Guard 3"):
        mapped.do("wound", fighter=label, level="kill", location="head")
    assert not nudge(phone)
    mapped.do("decline_morale", group=mapped["Guard 1"].group)
    assert nudge(phone)


def test_it_waits_for_a_request(phone, mapped):
    set_campaign(players_act="approved")
    phone.act("hasten")
    assert not nudge(phone)
    phone.post("withdraw/")
    assert nudge(phone)


def test_a_player_rolls_his_own_block(phone, mapped, monkeypatch):
    monkeypatch.setattr(left_on, "RNG", Always(10))
    beside = mapped["Vasquez"].hex.step(3)
    WornArmour.objects.filter(character__name="Vasquez").delete()
    set_campaign(players_act="approved")
    edit(mapped, lambda fight: fight.set(fight.up, hex=beside, tactic=Tactic.CHARGE))
    assert not nudge(phone)
    assert "Guard 1 strikes at Vasquez" in phone.sees()
    assert not nudge(phone)
    phone.post("block/", die0="10")
    assert Entry.objects.filter(kind="roll").latest("number").story.credit.block


def test_while_the_party_explores_turns_pass_slowly_and_rest_when_nobody_plays(phone, mapped):
    enemies = " ".join(str(figure.number) for figure in mapped.fight.present if figure.side == "enemies")
    edit(mapped, lambda fight: [fight.set(one, hex=None) for one in fight.present if one.side == "party"])
    mapped.do("awareness", fighters=enemies, unaware="on")
    if not mapped.encounter.exploring:
        mapped.do("explore")
    Entry.objects.update(created_at=timezone.now())
    assert [nudge(phone, after=seconds) for seconds in (3, 12, 3, 12)] == [False, True, False, True]
    edit(mapped, lambda fight: fight.set(fight.encounter, turn=21))
    assert not nudge(phone, after=60)


def test_it_rests_once_the_party_has_fallen(phone, mapped):
    for label in ("Vasquez", "Okafor", "Lindqvist"):
        mapped.do("wound", fighter=label, level="kill", location="head")
    assert not nudge(phone)


def test_a_pause_that_is_not_offered_is_refused(phone, mapped):
    assert "1, 3, 6" in text_of(mapped.post("play/on/", {"on": "on", "pause": "0"}, 422))
