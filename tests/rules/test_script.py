import json

import pytest

from combat.rulebook.stock import STOCK
from combat.rules.script import answer

RIFLE = {"type": "rifle", "dpv": 0.7, "range_m": 500}
SHOT = {"kind": "fire", "attacker": {"name": "A", "weapon": RIFLE}, "target": {"name": "B"}, "range_m": 10}
STRIKE = {"kind": "melee", "attacker": {"name": "A"}, "dice": {"attack": [2]}}
SPEAR = {"type": "melee", "dpv": 0.5, "long": True}


def ask(situation, **changes):
    return answer(json.dumps(situation | changes), STOCK, None)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"kind": "duel"}, "kind: Input should be"),
        ({"range_m": -1}, "range_m: Input should be greater than or equal to 0"),
        ({"range_m": None}, "fire needs range_m"),
        ({"range_m": float("nan")}, "range_m: Input should be a finite number"),
        ({"target": None}, "fire needs a target"),
        ({"target": {"name": "B", "strenght": 3}}, "target.strenght: Extra inputs"),
        ({"attacker": {"name": "A", "skill": True}}, "attacker.skill: Input should be a valid integer"),
        ({"attacker": {"name": "A", "weapon": {"type": "rifle", "range_m": 5}}}, "the weapon has no dpv"),
        ({"dice": {"attack": [11]}}, "dice.attack: 11 is not a face from 1 to 10"),
        ({"dice": {"crowd": [100]}}, "dice.crowd: 100 is not a face from 0 to 99"),
        ({"rulings": {"fumble_rule": "none"}}, "rulings.fumble_rule: choose one of table, simple"),
    ],
)
def test_a_malformed_situation_is_refused_with_its_cause(changes, cause):
    assert ask(SHOT, **changes)["refused"].startswith(cause)


@pytest.mark.parametrize("line", ["{", "[]", "[" * 100_000, b"\xff\x00\xfe", '{"range_m": 1e99999999999999999999}'])
def test_a_line_that_is_no_json_object_is_refused(line):
    assert answer(line, STOCK, None)["refused"].startswith("the line is not")


@pytest.mark.parametrize(
    ("defender", "needed", "block_needed"),
    [
        ({"weapon": SPEAR}, 10, 10),
        ({"weapon": SPEAR | {"jammed": True}}, 6, 10),
        ({"weapon": SPEAR | {"dam": 5}}, 6, 10),
        ({"shock": 8}, 6, None),
        ({"stun": 4, "consciousness": 4}, 6, None),
    ],
)
def test_a_defenders_state_decides_reach_and_whether_he_blocks(defender, needed, block_needed):
    got = ask(STRIKE, target={"name": "B", **defender})
    assert (got["needed"], got["block_needed"]) == (needed, block_needed)


@pytest.mark.parametrize(("ruling", "down_chance"), [("down", 1), ("up", 6), ("interpolate", 4)])
def test_a_rating_of_3_falls_between_columns_by_the_ruling(ruling, down_chance):
    collision = {"kind": "collision", "attacker": {"name": "A", "strength": 7, "speed": 1}, "target": {"name": "B"}}
    got = ask(collision, rulings={"between_columns": ruling}, dice={"collision": [99, 99]})
    assert (got["rating"][0], got["down_chance"][1]) == (3, down_chance)
