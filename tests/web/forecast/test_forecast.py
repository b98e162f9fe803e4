"""The forecast's page and command, with real processes."""

import html
import json
import multiprocessing
import re
import time
import uuid
from collections import Counter
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from campaign.models import Campaign, Character
from campaign.terms import Tactic
from combat.engine.forecast import batches, forecast
from combat.engine.forecast.endings import DRAW, Ending, Tally
from combat.models import Encounter, Entry
from combat.services import forecasts
from combat.services.encounters import duplicate
from combat.services.pool import Pool
from combat.web.forecast.charts import charts, prospect
from tests.engine.players import unlogged_copy
from tests.server import wait_until
from tests.table import Table, text_of
from tests.web.forecast.stalling import never_finish_a_crowd


def opening_of(table):
    """As a forecast begins unless the GM says otherwise."""
    fight = table.fight.copy()
    forecast.give_party_tactic(fight, Tactic.SKIRMISH)
    return forecast.opening(fight)


@pytest.fixture
def few_runs(monkeypatch):
    monkeypatch.setattr(forecasts, "RUNS", 6)
    monkeypatch.setattr(forecasts, "WHAT_IF_RUNS", 2)
    yield
    forecasts.close_pools()


def tallies_in(reply):
    return html.unescape(re.search(r'data-tallies="([^"]*)"', reply.content.decode())[1])


def follow(table, reply, page="forecast/"):
    """Asks as the page does, and returns the last reply."""
    latest = [reply]

    def finished():
        answer = table.client.get(f"{table.url}{page}figures/", {"tallies": tallies_in(latest[-1])})
        assert answer.status_code == 200
        if answer.content:
            latest.append(answer)
        return not tallies_in(latest[-1])

    wait_until(finished, "the forecast")
    return latest[-1]


def guards(table):
    return [figure for figure in table.fight.present if figure.label.startswith("Guard")]


@pytest.mark.long
def test_the_page_ends_with_the_figures_of_its_runs_and_saves_nothing(mapped, few_runs):
    stamp, entries = Campaign.objects.get().stamp, Entry.objects.count()
    page = mapped.client.get(f"{mapped.url}forecast/")
    assert "People play better than this" in text_of(page)
    shown = text_of(follow(mapped, page))
    tally = forecast.play_runs(opening_of(mapped), forecasts.SEED, range(6))
    assert "6 fights" in shown
    assert f"Party {round(100 * tally.wins('party') / 6)}%" in shown
    assert f"On average {float(tally.mean_turns):.1f} turns" in shown
    assert (Campaign.objects.get().stamp, Entry.objects.count()) == (stamp, entries)


@pytest.mark.long
def test_balance_shows_what_it_tried_and_offers_the_nearest(mapped, few_runs, monkeypatch):
    monkeypatch.setattr(forecasts, "SCOUTING_RUNS", 1)
    page = mapped.client.get(f"{mapped.url}forecast/balance/", {"kind": "Guard", "chance": "99%", "party": "advance"})
    shown = text_of(follow(mapped, page, "forecast/balance/"))
    nearest = re.search(r"(\d+) × Guard comes nearest", shown)[1]
    assert f"{nearest} × Guard 2 fights" in shown
    assert len(guards(mapped)) == 3


@pytest.mark.parametrize(("asked", "why"), [({"chance": "100"}, "from 1 to 99"), ({"kind": "Orc"}, "of that kind")])
def test_balance_says_what_is_wrong_with_its_question(table, asked, why):
    assert why in text_of(table.client.get(f"{table.url}forecast/balance/", asked))


def test_many_draws_are_explained(mapped):
    tally = Tally(Counter({Ending("party", 1): 15, Ending(DRAW, 20): 5}), causes=Counter(never_met=4, slow=1))
    assert (
        "25% of the fights are draws.</strong> In 80% of those, the sides never" in charts(mapped.fight, tally)["draws"]
    )
    tally.endings[Ending("party", 1)] = 100
    assert not charts(mapped.fight, tally)["draws"]


def test_what_if_gives_no_figures_from_a_handful_of_fights(mapped):
    start = opening_of(mapped)
    tally = forecast.play_runs(start, forecasts.SEED, range(19))
    assert "19 fights so far: too few to tell" in prospect(tally, "party")
    tally.add(forecast.play_runs(start, forecasts.SEED, range(19, 20)))
    assert f"Party wins <strong>{5 * tally.wins('party')}%" in prospect(tally, "party")


def test_a_page_loads_again_when_the_fight_has_changed(table):
    tallies = tallies_in(table.client.get(f"{table.url}forecast/"))
    table.do("next")
    for sent in (tallies, "nonsense", ""):
        assert table.client.get(f"{table.url}forecast/figures/", {"tallies": sent})["HX-Refresh"] == "true"


def test_an_ended_encounter_says_why_it_has_no_forecast(table):
    table.do("end")
    assert "has ended, so there is nothing to forecast" in text_of(table.client.get(f"{table.url}forecast/"))


@pytest.mark.parametrize("count", [0, 1, 5])
def test_a_count_is_applied_once_and_is_one_undo(mapped, count):
    before, token = {guard.label: guard.hex for guard in guards(mapped)}, uuid.uuid4().hex
    for _ in range(2):
        mapped.post("forecast/apply/", {"kind": "Guard", "count": count, "token": token}, 302)
    places = [guard.hex for guard in guards(mapped)]
    assert len(set(places) - {None}) == len(places) == count
    assert all(guard.in_hand and guard.actions for guard in guards(mapped))
    mapped.do("undo")
    assert {guard.label: guard.hex for guard in guards(mapped)} == before


@pytest.mark.parametrize(
    ("sent", "why"),
    [
        ({"kind": "Guard", "count": "many"}, "must be a whole number"),
        ({"kind": "Guard", "count": 300}, "at most 300 figures"),
        ({"kind": "Dragon", "count": 2}, "No enemy of that kind"),
        ({"kind": "Guard", "count": 2, "revision": 0}, "had changed, so nothing was done"),
    ],
)
def test_a_count_that_cannot_be_applied_says_why(table, sent, why):
    assert why in text_of(table.client.get(table.post("forecast/apply/", sent, 302)["Location"]))
    assert len(guards(table)) == 3


def test_a_player_is_sent_nothing_of_a_forecast_or_of_more_hidden_enemies(cast, table, few_runs):
    def seen():
        page = cast.player.get(table.url).content.decode()
        return re.sub(r'data-csrf="\w+"|value="\w{64}"|<span id="token".*', "", page)

    before = seen()
    follow(table, table.client.get(f"{table.url}forecast/?kind=Rooftop+sniper"))
    table.post("forecast/apply/", {"kind": "Rooftop sniper", "count": 3}, 302)
    assert sum(figure.hidden for figure in table.fight.present) == 3
    assert seen() == before
    assert "forecast" not in before.lower()


def outcome(fight):
    return [
        (figure.label, figure.hex, figure.sheet.shock, figure.sheet.stun, [gun.loaded for gun in figure.sheet.weapons])
        for figure in fight.present
    ]


@pytest.mark.parametrize("planned", [False, True])
def test_a_rehearsal_steps_through_the_very_run_by_the_real_services(cast, mapped, planned):
    if planned:
        cast.gm.post(f"{mapped.url}duplicate/")
        mapped = Table(cast.gm, number=2)
    else:
        mapped.roll(actor="Vasquez", target="Guard 1", dice={"attack": [2]})
    before, simulated = outcome(mapped.fight), unlogged_copy(opening_of(mapped))
    tally = forecast.play_out(simulated, forecasts.SEED, 3)
    address = mapped.post("forecast/rehearse/", {"run": 3}, 302)["Location"]
    assert 'id="step"' in cast.gm.get(address).content.decode()
    assert cast.player.get(address).status_code == 404
    rehearsal = Table(cast.gm, number=Encounter.objects.get(rehearsal=True).number)
    rehearsal.post("forecast/step/", {"run": 3})
    rehearsal.do("undo")
    last_turn = rehearsal.encounter.turn + max(tally.lengths)
    while (
        rehearsal.encounter.turn < last_turn and rehearsal.post("forecast/step/", {"run": 3}, None).status_code == 200
    ):
        pass
    assert outcome(rehearsal.fight) == outcome(simulated) != before
    assert outcome(mapped.fight) == before
    assert "Only a rehearsal" in text_of(mapped.post("forecast/step/", {"run": 3}, 422))


@pytest.mark.long
def test_the_command_gives_the_same_figures_on_any_number_of_cores(mapped, monkeypatch):
    monkeypatch.setattr("campaign.management.installation.prepare", lambda: None)
    monkeypatch.setattr("campaign.management.commands.forecast.cores", lambda: 2)
    printed = StringIO()
    call_command("forecast", "demo", "1", "--runs", "9", "--seed", "5", stdout=printed)
    answer, alone = json.loads(printed.getvalue()), forecast.play_runs(opening_of(mapped), 5, range(9))
    assert answer["wins"] == {"party": alone.wins("party"), "enemies": alone.wins("enemies")}
    assert sum(answer["wins"].values()) + answer["draws"] == answer["runs"] == 9
    for figure in answer["figures"]:
        assert figure["mean_rounds"] == round(alone.rounds[figure["number"]] / 9, 2)
    assert not multiprocessing.active_children()
    for arguments, why in ((["7"], "no encounter 7. There are: 1"), (["1", "--runs", "0"], "from 1 to 100,000")):
        with pytest.raises(CommandError, match=why):
            call_command("forecast", "demo", *arguments)


@pytest.mark.long
def test_a_pool_ends_in_mid_task_and_opens_again():
    pool = Pool(1)
    assert pool.submit(abs, -1).result() == 1
    endless = pool.submit(time.sleep, 3600)
    wait_until(endless.running, "the task")
    *_, last = (pool.submit(abs, -3) for _ in range(5))
    assert last.cancel()
    pool.close()
    assert endless.exception()
    assert not multiprocessing.active_children()
    assert pool.submit(abs, -2).result() == 2
    pool.close()


@pytest.mark.long
@pytest.mark.parametrize("shares_a_pool", [False, True])
def test_a_forecast_does_not_wait_for_a_crowds_that_was_abandoned(cast, table, few_runs, monkeypatch, shares_a_pool):
    monkeypatch.setattr(batches, "play", never_finish_a_crowd)
    monkeypatch.setattr(forecasts, "_UNWATCHED_SECONDS", 3600)
    monkeypatch.setattr(forecasts, "_ABANDONED_SECONDS", 0 if shares_a_pool else 3600)
    if shares_a_pool:
        monkeypatch.setattr(forecasts, "_CROWD", 1)
    other = Table(cast.gm, number=duplicate(cast.campaign, 1).number)
    table.do("unmap")
    table.do("copies", template=Character.objects.get(name="Guard").number, count=30, side="enemies")
    tallies = tallies_in(table.client.get(f"{table.url}forecast/"))
    table.client.get(f"{table.url}forecast/figures/", {"tallies": tallies})
    wait_until(lambda: any(run.running() for run in forecasts.queue_for(table.fight)._played.values()), "the crowd")
    assert "6 fights" in text_of(follow(other, other.client.get(f"{other.url}forecast/")))
