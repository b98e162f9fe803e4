"""Two fights that differ only in secrets send a player the same bytes."""

from difflib import unified_diff

import pytest
from django.db import transaction

from campaign.models import Character
from campaign.services import writing
from combat.services import players
from tests.knowledge import twins, twins_firefight
from tests.routes import SCREEN
from tests.samples import long_after_first
from tests.streams import streamed
from tests.web.firefight import Loaded


def differences(plain, secretive):
    found = {}
    for where in {**plain, **secretive}:
        one, other = plain.get(where, ""), secretive.get(where, "")
        if one != other:
            found[where] = "\n".join(list(unified_diff(one.splitlines(), other.splitlines(), n=0))[2:12])
    return found


@pytest.mark.long
@pytest.mark.parametrize("seed", [1, 2])
def test_secrets_change_no_byte_that_a_player_is_sent(cast, seed):
    plain, secretive = twins.both_runs(cast, seed, gms_too=seed == 2)
    assert "Vasquez collides with Guard 1." in plain["/c/demo/encounters/1/log.md {}"]
    assert "Vasquez" in plain["at the end: table/live/ cast"]
    assert "Wounds taken" in plain["after the end: table/live/ scores"]
    assert "Wounds taken" in plain["after the end: encounters/1/live/ summary"]
    found = differences(plain, secretive)
    assert not found, "\n\n".join(f"{where}\n{diff}" for where, diff in found.items())


@pytest.mark.long
def test_secrets_change_no_byte_of_a_players_odds_paths_or_refusals(cast, mapped):
    plain, secretive = twins.both_runs(cast, 1, public=twins.BY_PHONE)
    assert "(by player, dice typed)" in plain["act 4"]
    found = differences(plain, secretive)
    assert not found, "\n\n".join(f"{where}\n{diff}" for where, diff in found.items())


@pytest.mark.parametrize("step", long_after_first(twins_firefight.STEPS))
def test_secrets_change_no_byte_of_a_firefight_or_a_brawl(cast, mapped, monkeypatch, step):
    monkeypatch.setattr(players, "RNG", Loaded(2))
    received = []
    for with_secrets in (False, True):
        with transaction.atomic():
            run = twins.Run(cast, with_secrets)
            twins_firefight.play(run, step)
            received.append(run.received)
            transaction.set_rollback(True)
    if step is twins_firefight.cross_secret_fire:
        assert [sent.pop("crossings") for sent in received] == ["0", "2"]
    found = differences(*received)
    assert not found, "\n\n".join(f"{where}\n{diff}" for where, diff in found.items())


@pytest.mark.long
def test_the_comparison_notices_what_is_no_secret(cast):
    found = differences(*twins.both_runs(cast, 1, public=[twins.pass_on], secrets=[twins.take_back]))
    assert {"/c/demo/encounters/1/log.csv {}", "at the end: encounters/1/live/ log"} <= set(found)


def behind_the_warehouse_door(table):
    table.do("copies", template=Character.objects.get(name="Commando").number, count=1, side="enemies")
    newcomer = table.fight.present[-1].number
    table.do("place", fighter=newcomer, place="14,3")
    table.do("thin_door", door=3)
    table.paint_solid("12,7")
    table.do("place", fighter="Guard 3", place="14,6")
    table.roll(actor=newcomer, kind="fire", target="Guard 3", dice=twins.HIT)


def test_what_fog_hides_changes_no_byte_that_a_player_is_sent(cast, table):
    table.do("fog", fog="sight")
    received = []
    for with_secrets in (False, True):
        with transaction.atomic():
            run = twins.Run(cast, with_secrets)
            if with_secrets:
                behind_the_warehouse_door(table)
            run.hear_streams("before the shot")
            run.look_at_odds("before the shot")
            table.roll(actor="Vasquez", kind="fire", target="Guard 1", dice=twins.MISS)
            run.hear_streams("at the end")
            run.visit_every_route()
            table.do("end")
            run.hear_streams("after the end")
            received.append(run.received)
            transaction.set_rollback(True)
    assert "tiles/0-0.jpg" in received[0]["before the shot: encounters/1/live/ map-picture"]
    assert "tiles/0-0.jpg" in received[0]["before the shot: table/live/ map-picture"]
    assert not differences(*received)


@pytest.mark.long
def test_an_entry_goes_under_the_turn_that_the_players_marker_shows(cast):
    received = []
    for with_secrets in (False, True):
        with transaction.atomic():
            run = twins.Run(cast, with_secrets)
            table = run.table
            if with_secrets:
                writing.edit(cast.campaign, table.character("Rooftop sniper"), {"coolness": 0})
            table.do("undo")
            if not with_secrets:
                table.do("remove", fighter="Rooftop sniper")
            table.do("start")
            while "Turn 1" in streamed(cast.anonymous, f"/table/{SCREEN}/")["turn"]:
                table.do("next")
            assert table.encounter.turn == (1 if with_secrets else 2)
            table.do("posture", fighter="Guard 1", posture="kneeling")
            table.do("end")
            run.hear_streams("after the end")
            run.visit_every_route()
            received.append(run.received)
            transaction.set_rollback(True)
    assert "Turn 2" in received[0]["after the end: encounters/1/live/ log"]
    assert not differences(*received)
