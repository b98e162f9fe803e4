import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from combat.web.rolls.calculator_tabs import kinds
from tests.server import form_values
from tests.table import text_of

pytestmark = pytest.mark.django_db


def form(client, kind, **typed):
    return form_values(client.get("/calculator/", {"kind": kind}).content.decode()) | typed


@pytest.mark.parametrize("kind", kinds())
def test_each_kind_of_roll_works_as_offered_with_no_account_and_saves_nothing(client, kind):
    with CaptureQueriesContext(connection) as queries:
        reply = client.post("/calculator/roll/", form(client, kind))
    assert 'class="said"' in reply.content.decode()
    assert all(query["sql"].startswith("SELECT") for query in queries)


def test_the_collision_texts_example(client):
    figures = {"attacker_strength": 11, "attacker_balance": 2, "target_strength": 9, "target_balance": 3}
    dice = {"die-collision-0": 93, "die-collision-1": 56, "mode": "dice"}
    assert "Phases for Target to get up" in text_of(
        client.post("/calculator/roll/", form(client, "collision", **figures, **dice))
    )
    told = text_of(
        client.post("/calculator/roll/", form(client, "collision", **figures, **dice, **{"die-recovery-for2": 2}))
    )
    for expected in ("= CR 20", "= CR 17", "Attacker is knocked back. Target is knocked down"):
        assert expected in told


def test_a_footnote_that_cancels_a_modifier_is_shown_with_its_reason(client):
    values = form(client, "fire", attacker_eyesight="poor", weapon_remote_sight="on")
    assert "Poor eyesight −1 not with a remote sight" in text_of(client.get("/calculator/preview/", values))


@pytest.mark.parametrize("kind", ["morale", "crossing", "first_aid", "dance"])
def test_a_kind_that_it_does_not_take_is_a_clear_error(client, kind):
    reply = client.post("/calculator/roll/", form(client, "fire") | {"kind": kind})
    assert reply.status_code == 422
    for page in (reply, client.get("/calculator/", {"kind": kind}), client.get("/calculator/form/", {"switch": kind})):
        assert "no such kind of roll" in text_of(page)


def test_a_throw_of_18_metres_with_strength_10_and_skill_1_needs_9(client):
    odds = text_of(client.get("/calculator/preview/", form(client, "blast", attacker_skill=1)))
    assert "Needs 9+ 20% to land on target" in odds
    assert "Target 2 outer ring 10%" in odds


def test_breaking_free_sets_strength_against_the_holders(client):
    values = form(client, "break_free", attacker_strength=16, target_strength=8, attacker_skill=0)
    assert re.search(r"to break free .*Strength \+\d", text_of(client.get("/calculator/preview/", values)))
