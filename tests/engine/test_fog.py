import random
from contextlib import suppress

import pytest

from campaign.terms import RefusedError
from combat.engine import fog, maps
from combat.models import Encounter
from combat.rules import hexsets
from combat.rules.hexes import Hex
from tests.engine.test_replay import NotComparableError, correct_one, from_the_start, played


@pytest.mark.long
def test_after_a_correction_the_players_have_explored_what_they_would_have(fight):
    maps.set_fog(fight, Encounter.Fog.SIGHT, sight_m=4)
    fight.close()
    compared = changed = 0
    for seed in range(60):
        rng = random.Random(seed)
        game, script = played(fight, rng, 20)
        with suppress(NotComparableError, RefusedError):
            before, turn = game.encounter.explored, game.encounter.turn
            script = correct_one(game, script, rng)
            assert game.encounter.explored == from_the_start(fight, script, turn).encounter.explored, f"seed {seed}"
            compared += 1
            changed += game.encounter.explored != before
    assert compared > 20
    assert changed > 2


def test_a_figure_explores_the_whole_of_his_way(fight):
    maps.set_fog(fight, Encounter.Fog.SIGHT, sight_m=2)
    path = [Hex(column, 1) for column in range(2, 17)]
    vasquez = next(figure for figure in fight.present if figure.label == "Vasquez")
    fog.look_along(fight, vasquez, path)
    assert not hexsets.of(path) & ~hexsets.from_text(fight.encounter.explored)


def test_a_figure_who_is_put_through_a_building_does_not_see_inside(fight):
    maps.set_fog(fight, Encounter.Fog.SIGHT)
    vasquez = next(figure for figure in fight.present if figure.label == "Vasquez")
    fog.look_along(fight, vasquez, [Hex(12, row) for row in range(11)])
    assert not hexsets.has(hexsets.from_text(fight.encounter.explored), Hex(13, 5))
