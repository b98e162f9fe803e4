"""Every cache is bounded in bytes, and keeps nothing that a request merely sent."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

from django.db import connection

from campaign.cache import Cache, allowance, cached
from campaign.models import User
from campaign.services import writing
from combat.models import Combatant, Encounter
from combat.rules.terms import Kind
from combat.services.sample import create_raid
from combat.store import loading
from combat.store.cache import cached as cached_fight
from combat.store.cache import current_fight
from combat.web.rolls.calculator_tabs import starting_data


def test_caches_share_an_allowance_and_drop_the_stalest():
    room = allowance(10)
    first, second = Cache(len, room), Cache(len, room)
    first.put("a", "AAAA")
    second.put("a", "aaaa")
    assert first.find("a") == "AAAA"
    first.put("b", "BBBB")
    assert [first.find("a"), second.find("a"), first.find("b")] == ["AAAA", None, "BBBB"]
    second.put("large", "x" * 11)
    assert [first.find("b"), second.find("large")] == [None, "x" * 11]


def test_a_key_counts_toward_the_allowance():
    cache, texts = Cache(within=allowance(50_000)), [letter * 20_000 for letter in "abc"]
    for text in texts:
        cache.put(text, True)
    assert [cache.find(text) for text in texts] == [None, True, True]


def test_a_cached_function_runs_once_for_the_same_arguments():
    calls = []

    @cached
    def is_long(text, *, over):
        calls.append(over)
        return len(text) > over

    assert [is_long("abc", over=over) for over in (5, 2, 5, 2)] == [False, True, False, True]
    assert calls == [5, 2]


def test_nothing_sent_to_the_calculator_is_kept(client, db):
    start = dict(starting_data(Kind.FIRE))
    junk = "9" * 30_000
    with patch.object(Cache, "put", autospec=True, side_effect=Cache.put) as put:
        for name in (*start, "waived", "attacker_picked", "own_attacker_label", "die-attack-0"):
            client.post("/calculator/roll/", {**start, name: junk})
    assert not [call for call in put.call_args_list if junk[:200] in repr(call.args[1])]


def test_a_write_does_not_make_the_fight_from_before_it_look_current(cast):
    before = current_fight(cast.campaign, 1)
    assert cached_fight(cast.campaign, 1) is before
    writing.edit(cast.campaign, cast.campaign, {})
    assert cached_fight(cast.campaign, 1) is None


def test_a_write_during_the_loading_of_a_fight_is_not_half_in_it(transactional_db):
    campaign, version_for = create_raid(User.objects.create(username="gm")), loading.version_for

    def write():
        with writing.writing(campaign):
            Encounter.objects.update(name="Later")
            Combatant.objects.update(label="Later")
        connection.close()

    def after_a_write(campaign):
        with ThreadPoolExecutor() as thread:
            thread.submit(write).result()
        return version_for(campaign)

    writing.edit(campaign, campaign, {})
    with patch.object(loading, "version_for", after_a_write):
        fight = current_fight(campaign, 1)
    assert Encounter.objects.get().name == "Later"
    assert "Later" not in [fight.encounter.name, *(figure.label for figure in fight.present)]
