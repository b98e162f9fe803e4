"""Bodies, killing wounds and mass, through the lines of `manage.py resolve`."""

import json
from decimal import Decimal

import pytest

from combat.rulebook.stock import STOCK
from combat.rules.odds import odds
from combat.rules.script import answer
from combat.rules.situation import validated

BEAR = {"body": "four_legged", "mass_kg": 700}


def shot(target, face, dpv=1, **more):
    firer = {"name": "A", "skill": 9, "weapon": {"type": "rifle", "dpv": dpv, "range_m": 100}}
    line = {"kind": "fire", "attacker": firer, "target": {"name": "B", **target}, "range_m": 100}
    return resolved(line | {"dice": {"attack": [10], "location": [face], "wound": [1]}} | more)


def resolved(line):
    return answer(json.dumps(line), STOCK, None)


def wound(*args, **options):
    (hit,) = shot(*args, **options)["hits"]
    return hit["location"], hit["wound"], hit["shock"]


@pytest.mark.parametrize(
    ("target", "dpv", "expected"),
    [
        ({"life": 15}, 0.4, ("kill", 15)),
        ({"life": 16}, 0.4, ("serious", 15)),
        (BEAR, 0.4, ("serious", 15)),
        (BEAR, 2.5, ("serious", 37)),
        (BEAR, 5, ("kill", 70)),
        (BEAR | {"shock": 55}, 0.4, ("kill", 15)),
        (BEAR | {"life": 9}, 0.4, ("kill", 9)),
    ],
)
def test_a_killing_wound_takes_no_more_than_its_force_can(target, dpv, expected):
    assert wound(target, 1, dpv) == ("head", *expected)


def test_the_odds_give_no_kill_that_the_roll_cannot():
    firer = {"name": "A", "weapon": {"type": "rifle", "dpv": Decimal(1), "range_m": 100}}
    facts = {"kind": "fire", "attacker": firer, "range_m": 100}
    man, giant = (odds(validated(facts | {"target": {"name": "B", "life": life}}), STOCK).bars[0] for life in (8, 70))
    assert "kill" not in giant.chances
    assert giant.chances["serious"] == man.chances["kill"] + man.chances["serious"]


@pytest.mark.parametrize(
    ("other", "rating", "own"),
    [
        ({}, 24, 15),
        ({"mass_kg": 149}, 24, 15),
        ({"mass_kg": 150}, 20, 19),
        ({"mass_kg": 300}, 16, 23),
        ({"body": "four_legged"}, 20, 15),
        (BEAR, 8, 27),
    ],
)
def test_mass_and_four_legs_count_in_a_collision(other, rating, own):
    knight = {"name": "Knight", "strength": 14, "balance": 3, "speed": 12}
    line = {
        "kind": "collision",
        "attacker": knight,
        "target": {"name": "B", **other},
        "dice": {"collision": [99, 99], "recovery": [1, 1]},
    }
    assert resolved(line)["rating"] == [rating, own]


def test_a_hit_and_a_call_go_by_the_targets_body():
    assert wound({"body": "four_legged"}, 8)[0] == "hind_leg"
    assert wound({"body": "four_legged"}, 9, called="tail")[0] == "tail"
    assert wound({"body": "single"}, 1) == ("bulk", "serious", 3)
    assert "B has no weapon arm" in shot({"body": "four_legged"}, 1, called="weapon_arm")["refused"]
    assert "“wing” is not a part of any body" in shot({"wounded": ["wing"]}, 1)["refused"]
    assert "“dragon” is not one of human" in shot({"body": "dragon"}, 1)["refused"]
    assert "target.mass_kg" in shot({"mass_kg": "heavy"}, 1)["refused"]


def test_a_shell_counts_only_from_behind():
    shelled = {"body": "shelled"}
    assert wound(shelled, 2)[1] == wound(shelled | {"struck_on": "side"}, 2)[1] == "kill"
    assert wound(shelled, 2, options=["behind"])[1] == wound(shelled | {"struck_on": "rear"}, 2)[1] == "none"
    assert wound(shelled, 9, options=["behind"])[:2] == ("leg", "light")


def test_a_wound_hampers_what_its_part_is_used_for():
    def needed(*wounded):
        hound = {"name": "A", "body": "four_legged", "wounded": wounded}
        return resolved({"kind": "melee", "attacker": hound, "target": {"name": "B"}, "dice": {"attack": [2]}})[
            "needed"
        ]

    assert [needed(*parts) - needed() for parts in (["tail"], ["foreleg"], ["head", "hind_leg"])] == [0, 1, 2]


@pytest.mark.parametrize(("natural", "fumble"), [(False, "jammed"), (True, "no_effect")])
def test_a_natural_weapon_never_jams(natural, fumble):
    biter = {"name": "A", "weapon": {"type": "melee", "dpv": 1, "natural": natural}}
    line = {"kind": "melee", "attacker": biter, "target": {"name": "B"}, "dice": {"attack": [1], "fumble": [10]}}
    assert resolved(line)["fumble"] == fumble
