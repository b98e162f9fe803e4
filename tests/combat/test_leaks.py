"""Two fights that differ only in secrets send a player the same bytes."""

from difflib import unified_diff

import pytest
from django.db import transaction

from campaign.models import Character
from tests.combat import twins


def differences(plain, secretive):
    found = {}
    for where in {**plain, **secretive}:
        one, other = plain.get(where, ""), secretive.get(where, "")
        if one != other:
            found[where] = "\n".join(list(unified_diff(one.splitlines(), other.splitlines(), n=0))[2:12])
    return found


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_secrets_change_no_byte_that_a_player_is_sent(cast, seed):
    plain, secretive = twins.both_runs(cast, seed)
    assert "Vasquez collides with Guard 1." in plain["/c/demo/encounters/1/log.md {}"]
    found = differences(plain, secretive)
    assert not found, "\n\n".join(f"{where}\n{diff}" for where, diff in found.items())


def test_the_comparison_notices_what_is_no_secret(cast):
    found = differences(*twins.both_runs(cast, 1, public=[twins.pass_on], secrets=[twins.take_back]))
    assert {"/c/demo/encounters/1/log.csv {}", "at the end: encounters/1/live/ log"} <= set(found)


def behind_the_warehouse_door(table):
    table.do("copies", template=Character.objects.get(name="Commando").number, count=1, side="enemies")
    newcomer = table.fight.present[-1].number
    table.do("place", fighter=newcomer, place="14,3")
    table.do("thin_door", door=3)
    table.do("paint", places="12,7", terrain="wall")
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
            table.roll(actor="Vasquez", kind="fire", target="Guard 1", dice=twins.MISS)
            run.hear_streams("at the end")
            run.visit_every_route()
            received.append(run.received)
            transaction.set_rollback(True)
    assert "tiles/0-0.jpg" in received[0]["before the shot: encounters/1/live/ map-picture"]
    assert not differences(*received)
