from combat.engine.board import fog
from combat.engine.edits import maps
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
