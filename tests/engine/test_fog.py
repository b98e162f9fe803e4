from contextlib import suppress

import pytest

from campaign.terms import RefusedError
from combat.engine import fog, maps
from combat.engine.kinds import intent_of
from combat.models import Encounter
from combat.rules import hexsets
from combat.rules.dice import Dice
from combat.rules.hexes import Hex
from tests.engine.law import Game, from_the_start


@pytest.mark.long
def test_after_a_correction_the_players_have_explored_what_they_would_have(fight):
    maps.set_fog(fight, Encounter.Fog.SIGHT, sight_m=2)
    fight.close()
    changed = 0
    for seed in range(80):
        game = Game(fight, seed)
        before = game.fight.encounter.explored
        rolls = (entry for entry in game.history.played if entry.story.result)
        exploring = [entry for entry in rolls if any(effect.field == "explored" for effect in entry.changes)]
        if not exploring:
            continue
        with suppress(RefusedError):
            game.correct(exploring[0], intent_of(exploring[0]), Dice(rng=game.rng))
            game.replay()
            rerun, explored = from_the_start(game, game.dice()), game.fight.encounter.explored
            if not game.flagged:
                assert explored == rerun.fight.encounter.explored, f"seed {seed}"
                changed += explored != before
    assert changed, "no correction changed what was explored"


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
