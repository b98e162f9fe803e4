"""The GM's modifiers reach the players' odds and log unless they are secret."""

import pytest

from combat.models import Encounter
from tests.phone import Phone, set_campaign
from tests.streams import streamed
from tests.table import Table
from tests.transfer.test_archive import upload

DARKNESS = {"name": "Darkness", "modifier": -2, "applies": "rolls"}


@pytest.fixture
def phone(cast, mapped):
    mapped.do("side_movement", side="enemies", movement="walking")
    return Phone(cast.player)


def cue(cast, table):
    return streamed(cast.player, table.url)["cue"]


def test_darkness_and_a_small_target_count_on_the_phone_as_they_do_for_the_gm(phone, table, cast):
    cues = [cue(cast, table)]
    table.do("scene_modifier", **DARKNESS)
    cues.append(cue(cast, table))
    table.do("details", fighter="Guard 1", label="Guard 1", side="enemies", size_m="0.9", speed_m=0)
    assert len({*cues, cue(cast, table)}) == 3
    assert "50% to hit" in table.preview(actor="Vasquez", target="Guard 1")
    assert all(words in phone.sees() for words in ("50% to hit", "Darkness −2", "Target size −1"))
    phone.act("fire-1", target="Guard 1", die0="2")
    log = table.log(cast.player)
    assert (log.count("Darkness"), log.count("Target size")) == (2, 1)


def test_an_archive_keeps_which_are_secret(phone, table, cast):
    table.do("scene_modifier", **DARKNESS)
    table.do("scene_modifier", **DARKNESS | {"name": "Curse"}, secret="on")
    phone.act("fire-1", target="Guard 1")
    upload(cast.gm, cast.gm.get("/c/demo/transfer/archive.json").content)
    conditions = Table(cast.gm, "demo-2").fight.encounter.conditions
    assert [(condition.name, condition.secret) for condition in conditions] == [("Darkness", False), ("Curse", True)]


@pytest.mark.parametrize("secret", ["ticked", "stored by an earlier version"])
def test_a_secret_one_counts_in_the_roll_and_shows_nowhere(phone, table, cast, secret):
    before = phone.sees(), cue(cast, table)
    if secret == "ticked":
        table.do("scene_modifier", **DARKNESS, secret="on")
    else:
        Encounter.objects.update(conditions=[{**DARKNESS, "skips": False}])
        set_campaign()
    assert (phone.sees(), cue(cast, table)) == before
    phone.act("fire-1", target="Guard 1", die0="2")
    assert "Darkness" in [modifier.label for modifier in table.last.story.result.checks[0].modifiers]
    table.do("clear", name="Darkness")
    assert "Darkness" not in table.log(cast.player) + cast.player.get(table.url + "log.csv").text
