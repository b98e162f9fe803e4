from decimal import Decimal

from combat.engine.board import fog
from combat.engine.board.ground import Ground
from combat.engine.edits import maps
from combat.engine.play import assess
from combat.engine.state.encounter import Fog
from combat.geometry import hexsets
from combat.geometry.hexes import Hex
from tests.engine.gm import GM
from tests.engine.raid import planned_raid


def test_a_figure_explores_the_whole_of_his_way(fight):
    maps.set_fog(fight, Fog.SIGHT, sight_m=2)
    path = [Hex(column, 1) for column in range(2, 17)]
    vasquez = next(figure for figure in fight.present if figure.label == "Vasquez")
    fog.look_along(fight, vasquez, path)
    assert not hexsets.of(path) & ~fight.encounter.explored


def test_a_figure_who_is_put_through_a_building_does_not_see_inside(fight):
    maps.set_fog(fight, Fog.SIGHT)
    vasquez = next(figure for figure in fight.present if figure.label == "Vasquez")
    fog.look_along(fight, vasquez, [Hex(12, row) for row in range(11)])
    assert not hexsets.has(fight.encounter.explored, Hex(13, 5))


def test_nothing_is_explored_while_the_gm_sets_up():
    gm = GM(planned_raid())
    gm.edit(maps.set_fog, Fog.SIGHT)
    gm.place("Okafor", 12, 6)
    assert not gm.fight.encounter.explored


def test_only_conscious_figures_see_but_the_players_always_have_their_own(gm):
    gm.edit(maps.set_fog, Fog.SIGHT)
    gm.place("Okafor", 12, 6)
    assert hexsets.has(gm.fight.encounter.explored, gm["Guard 3"].hex)
    assert gm["Guard 3"].number not in fog.out_of_sight(gm.fight)
    gm.wound("Okafor", "kill", "head")
    assert gm["Guard 3"].number in fog.out_of_sight(gm.fight)
    assert gm["Okafor"].number not in fog.out_of_sight(gm.fight)


def test_the_sight_range_limits_who_is_seen(gm):
    def objections(**choices):
        return [objection.why for objection in assess(gm.fight, gm.intent(**choices)).objections]

    gm.edit(maps.set_fog, Fog.NONE, Decimal(10))
    assert [Ground(gm.fight).sees(gm["Vasquez"], gm[label]) for label in ("Guard 1", "Guard 2")] == [True, False]
    assert objections(target="Guard 1") == objections(target="Guard 2", blind=True) == []
    assert objections(target="Guard 2") == ["The target is beyond the sight range."]
