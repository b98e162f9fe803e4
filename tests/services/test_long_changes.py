"""A long change is worked out before the lock is taken, and saved only if nothing has moved meanwhile."""

import random
from contextlib import nullcontext

import pytest
from django.db import connection

from campaign.terms import RefusedError
from combat.engine.actions import order
from combat.engine.edits import figure_edits
from combat.engine.kinds import intent_of
from combat.engine.play import play
from combat.engine.state.fight import Fight
from combat.engine.tactics import autoplay
from combat.services import corrections, fights, rolls
from combat.services.fights import StaleError, Submission, load_apart, perform, perform_long, require_lock
from combat.services.rolls import RollCommand
from tests.engine.players import named


def play_the_guards(fight):
    play(fight, order.Call(actor=named(fight, "Guard 1").number))
    autoplay.play_npcs(fight, random.Random(1), one_action=True)


def darken(fight):
    figure_edits.add_condition(fight, name="dusk", modifier=-1)


@pytest.mark.django_db(transaction=True)
def test_it_holds_no_lock_and_is_made_once(cast, table):
    locked = []

    def change(fight):
        locked.append(connection.in_atomic_block)
        play_the_guards(fight)

    for _ in range(2):
        perform_long(Submission(cast.campaign, 1, "gm", idempotency_key="once"), change)
    assert (locked, table["Guard 1"].in_hand.loaded) == ([False], 12)


@pytest.mark.django_db(transaction=True)
def test_undo_and_redo_hold_the_lock_only_to_save(cast, table, monkeypatch):
    perform(Submission(cast.campaign, 1, "gm"), play_the_guards)
    apply, locked, loaded = Fight.apply, [], []

    def watched(*arguments):
        locked.append(connection.in_atomic_block)
        return apply(*arguments)

    monkeypatch.setattr(Fight, "apply", watched)
    for command in ("undo", "redo"):
        table.do(command)
        loaded.append(table["Guard 1"].in_hand.loaded)
    assert (locked, loaded) == ([False, False], [15, 12])


@pytest.mark.django_db(transaction=True)
def test_one_that_must_write_by_itself_is_made_again_under_the_lock(cast, table):
    locked = []

    def change(fight):
        darken(fight)
        require_lock(fight)
        locked.append(connection.in_atomic_block)

    perform_long(Submission(cast.campaign, 1, "gm"), change)
    assert (locked, len(table.fight.encounter.conditions)) == ([True], 1)


@pytest.mark.parametrize("interruptions", [1, 2])
def test_it_is_worked_out_again_after_another_write(cast, table, interruptions):
    tries = []

    def change(fight):
        tries.append(len(fight.encounter.conditions))
        if len(tries) <= interruptions:
            perform(Submission(cast.campaign, 1, "gm"), darken)
        play_the_guards(fight)

    perform_long(Submission(cast.campaign, 1, "gm"), change)
    assert (tries, table["Guard 1"].in_hand.loaded) == ([0, *[1] * interruptions], 12)


def test_a_page_that_another_write_has_made_stale_is_told_so(cast, table):
    def change(fight):
        perform(Submission(cast.campaign, 1, "gm"), darken)
        play_the_guards(fight)

    with pytest.raises(StaleError):
        perform_long(Submission(cast.campaign, 1, "gm", revision=table.encounter.revision), change)
    assert table["Guard 1"].in_hand.loaded == 15


def test_one_too_long_for_the_lock_never_holds_up_other_campaigns(cast, table, monkeypatch):
    monkeypatch.setattr(fights, "_MOST_LOCKED_SECONDS", -1)
    tries = []

    def change(fight):
        tries.append(fight)
        if len(tries) <= 2:
            perform(Submission(cast.campaign, 1, "gm"), darken)
        play_the_guards(fight)

    # PostgreSQL locks only the one campaign.
    refused = connection.vendor == "sqlite"
    with pytest.raises(RefusedError, match="kept changing") if refused else nullcontext():
        perform_long(Submission(cast.campaign, 1, "gm"), change)
    assert table["Guard 1"].in_hand.loaded == (15 if refused else 12)


def test_the_gm_can_ask_how_far_it_has_got(cast, table):
    def steps():
        return cast.gm.get(f"{table.url}progress/").json()["steps"]

    seen = []

    def change(fight):
        seen.append(steps())
        play_the_guards(fight)
        seen.append(steps())

    entries = table.encounter.entries.count()
    perform_long(Submission(cast.campaign, 1, "gm"), change)
    assert [*seen, steps()] == [0, table.encounter.entries.count() - entries, None]


def test_a_correction_takes_in_what_was_played_after_its_roll_was_opened(cast, table):
    table.roll(actor="Vasquez", target="Guard 1", dice={"attack": [2]})
    opened = corrections.open_roll(load_apart(cast.campaign.pk, 1), table.last.number)
    table.roll(actor="Guard 1", target="Okafor", dice={"attack": [2]})
    meanwhile = table.last.number

    kill = RollCommand(intent_of(opened.entry), "dice", {"die-attack-0": "9", "die-location-0": "1"}, "")
    rolls.correct(Submission(cast.campaign, 1, "gm"), opened, kill)
    assert table.last.story.corrects == opened.entry.number
    assert table.encounter.entries.get(number=meanwhile).remark == "Guard 1 is dead."
