"""Movement that follows the map. In the sample a hex is 2 m, Vasquez is up, and the warehouse's door is at 10,5."""

from decimal import Decimal

import pytest

from campaign.terms import RefusedError
from combat.engine.actions import order
from combat.engine.actions.door import WorkDoor
from combat.engine.actions.move import ChangePosture, Move
from combat.engine.actions.place import Place
from combat.engine.actions.take_aim import TakeAim
from combat.engine.board import pace, routes
from combat.engine.edits import by_hand, maps, placing
from combat.engine.edits.figure_edits import set_hidden
from combat.engine.play import assess, play
from combat.engine.state.encounter import Fog
from combat.geometry import hexes, hexsets
from combat.geometry.hexes import Hex, Terrain
from combat.rules.dice import Dice
from combat.rules.terms import Kind, Movement, Posture
from tests.engine.field import paint
from tests.engine.players import named, usual

MISS = {"die-attack-0": 2}


@pytest.fixture
def fight(fight):
    play(fight, placing.FollowMap(on=True))
    return fight


def put(fight, label, column, row):
    figure = named(fight, label)
    play(fight, Place(actor=figure.number, place=Hex(column, row)))
    return figure


def move(figure, column, row, **choices):
    return Move(actor=figure.number, place=Hex(column, row), **choices)


def about(fight, intent):
    return [objection.about for objection in assess(fight, intent).objections]


def miss(fight, actor, target="Guard 1"):
    play(fight, usual(fight, actor, Kind.FIRE, named(fight, target), own_attacker_value=-30), Dice(named=MISS))


def fire_all(fight, actor):
    for _ in range(actor.in_hand.item.rate_of_fire):
        miss(fight, actor)


def seen_moving(fight, target, by="Guard 2"):
    return assess(fight, usual(fight, named(fight, by), Kind.FIRE, target)).situation.target.movement


def pass_until(fight, figure):
    while fight.up is not figure:
        play(fight, order.pass_whoever_is_up(fight))


@pytest.mark.parametrize(
    ("posture", "row", "gait", "movement", "objections"),
    [
        ("standing", 5, "walk", "walking", []),
        ("standing", 6, "run", "running", []),
        ("kneeling", 1, "crawl", "walking", []),
        ("lying", 2, "crawl", "walking", ["allowance"]),
    ],
)
def test_the_distance_and_the_posture_give_the_pace(fight, posture, row, gait, movement, objections):
    vasquez = put(fight, "Vasquez", 0, 0)
    play(fight, by_hand.SetPosture(actor=vasquez.number, posture=posture))
    route = assess(fight, move(vasquez, 0, row)).route
    assert (route.metres, route.gait, about(fight, move(vasquez, 0, row))) == (2 * row, gait, objections)
    play(fight, move(vasquez, 0, row, overrule=True))
    assert (seen_moving(fight, vasquez), vasquez.facing, fight.up) == (movement, 3, vasquez)


def test_moves_add_up_and_only_the_gm_may_go_past_a_run(fight):
    vasquez = put(fight, "Vasquez", 0, 0)
    for row in (4, 0, 7):
        play(fight, move(vasquez, 0, row))
    assert assess(fight, move(vasquez, 0, 8)).route.total_m == 32
    with pytest.raises(RefusedError, match="can run 30 m in an action, and this makes 32 m"):
        play(fight, move(vasquez, 0, 8))
    assert vasquez.hex == (0, 7)
    assert routes.reach(fight, vasquez) == {}


def test_one_hex_is_always_a_walk(fight):
    maps.lay_out(fight, 18, 11, Decimal(50))
    vasquez = put(fight, "Vasquez", 0, 0)
    assert assess(fight, move(vasquez, 0, 1)).route.gait == "walk"
    assert [about(fight, move(vasquez, 0, row)) for row in (1, 2)] == [[], ["allowance"]]


def test_movement_holds_until_his_next_action_and_so_does_a_value_set_by_hand(fight):
    vasquez, okafor = put(fight, "Vasquez", 0, 0), named(fight, "Okafor")
    assert seen_moving(fight, vasquez) == "stationary"
    play(fight, move(vasquez, 0, 8))
    play(fight, by_hand.SetMovement(actor=okafor.number, movement=Movement.RUNNING))
    assert assess(fight, usual(fight, vasquez)).situation.attacker.movement == "running"
    pass_until(fight, okafor)
    assert seen_moving(fight, vasquez) == seen_moving(fight, okafor) == "running"
    assert assess(fight, usual(fight, okafor)).situation.attacker.movement == "stationary"
    play(fight, by_hand.SetMovement(actor=okafor.number, movement=Movement.RUNNING))
    play(fight, move(okafor, 3, 3))
    pass_until(fight, vasquez)
    assert seen_moving(fight, okafor) == "running"
    miss(fight, vasquez)
    assert seen_moving(fight, vasquez) == "stationary"


def test_he_may_walk_after_his_last_shot_until_somebody_else_acts(fight):
    vasquez = put(fight, "Vasquez", 0, 0)
    fire_all(fight, vasquez)
    following = fight.up
    assert following is not vasquez
    assert about(fight, move(vasquez, 0, 6)) == ["allowance"]
    play(fight, move(vasquez, 0, 3))
    play(fight, move(vasquez, 0, 5))
    assert (seen_moving(fight, vasquez), fight.up) == ("walking", following)
    play(fight, order.pass_whoever_is_up(fight))
    assert about(fight, move(vasquez, 0, 6)) == ["turn"]


def test_he_moves_before_his_attack_or_after_it(fight):
    vasquez = put(fight, "Vasquez", 0, 0)
    play(fight, move(vasquez, 0, 1))
    assert about(fight, TakeAim(shot=usual(fight, vasquez, careful_aim=True))) == ["late"]
    fire_all(fight, vasquez)
    assert about(fight, move(vasquez, 0, 2)) == ["late"]
    pass_until(fight, vasquez)
    miss(fight, vasquez)
    play(fight, move(vasquez, 0, 2))
    assert about(fight, usual(fight, vasquez)) == ["late"]


def test_moving_spoils_an_aim_but_repositioning_changes_nothing(fight):
    vasquez = named(fight, "Vasquez")
    play(fight, TakeAim(shot=usual(fight, vasquez, careful_aim=True)))
    assert fight.up is not vasquez
    entry = play(fight, placing.dragged(fight, vasquez, Hex(0, 0)))
    assert [effect.field for effect in entry.effects] == ["hex", "last_seen"]
    pass_until(fight, vasquez)
    play(fight, placing.dragged(fight, vasquez, Hex(0, 1)))
    assert vasquez.shift == "spoiled"


def test_walls_and_able_enemies_bar_the_way_and_a_door_beside_him_is_free(fight):
    vasquez = put(fight, "Vasquez", 7, 5)
    door = fight.site.door_beside(Hex(9, 5)) or fight.site.door_beside(Hex(10, 5))
    opening = WorkDoor(actor=vasquez.number, door=door.id)
    assert about(fight, move(vasquez, 12, 5)) == ["wall"]
    assert about(fight, opening) == ["reach"]
    beside = min(hexsets.members(fight.site.beside(door)))
    play(fight, move(vasquez, *beside))
    play(fight, opening)
    assert (about(fight, move(vasquez, 12, 5)), fight.up) == ([], vasquez)


@pytest.fixture
def corridor(fight):
    """Vasquez at 0,0, in a passage down column 0, with a guard at 0,3."""
    paint(fight, [Hex(1, row) for row in range(7)] + [Hex(0, 7)], Terrain.WALL)
    return put(fight, "Vasquez", 0, 0), put(fight, "Guard 1", 0, 3)


def test_only_an_able_enemy_bars_a_passage(fight, corridor):
    vasquez, guard = corridor
    assert [item.why for item in assess(fight, move(vasquez, 0, 5)).objections] == ["Enemies bar the way."]
    set_hidden(fight, guard, True)
    assert about(fight, move(vasquez, 0, 5)) == []
    set_hidden(fight, guard, False)
    play(fight, by_hand.Injure(actor=guard.number, location="head", level="kill"))
    put(fight, "Okafor", 0, 2)
    assert about(fight, move(vasquez, 0, 5)) == []


@pytest.mark.parametrize("row", [3, 5])
def test_an_unseen_enemy_is_in_no_refusal_but_stops_the_move(fight, corridor, row):
    vasquez, guard = corridor
    blind = move(vasquez, 0, row, ignoring=[guard.number])
    assert about(fight, blind) == []
    assert hexsets.has(routes.reach(fight, vasquez, [guard.number])["walk"], Hex(0, row))
    entry = play(fight, blind)
    assert vasquez.hex == (0, 2)
    assert entry.story.aftermath == ((vasquez.number, " is stopped by ", guard.number, "."),)


def test_posture_is_free_once_an_action_and_not_after_a_knock_down(fight):
    vasquez = named(fight, "Vasquez")
    rising = ChangePosture(actor=vasquez.number, posture=Posture.STANDING)
    play(fight, ChangePosture(actor=vasquez.number, posture=Posture.KNEELING))
    assert (about(fight, rising), fight.up) == (["late"], vasquez)
    play(fight, order.pass_whoever_is_up(fight))
    assert about(fight, rising) == ["turn"]
    pass_until(fight, vasquez)
    assert about(fight, rising) == []
    play(fight, by_hand.KnockDown(actor=vasquez.number))
    assert about(fight, rising) == about(fight, move(vasquez, 2, 6)) == ["down"]


def test_next_to_an_able_enemy_he_is_walking_but_only_to_be_fired_at(fight):
    vasquez, guard = put(fight, "Vasquez", 0, 0), put(fight, "Guard 1", 0, 1)
    assert seen_moving(fight, vasquez) == "walking"
    assert assess(fight, usual(fight, named(fight, "Guard 2"), Kind.COLLISION, vasquez)).situation.target.speed == 0
    set_hidden(fight, guard, True)
    assert seen_moving(fight, vasquez) == "stationary"


def test_he_faces_his_nearest_enemy_in_view_until_he_is_turned_or_attacks(fight):
    vasquez = named(fight, "Vasquez")
    play(fight, Place(actor=vasquez.number, place=None))
    put(fight, "Guard 1", 0, 8)
    put(fight, "Rooftop sniper", 0, 4)
    assert put(fight, "Vasquez", 0, 5).facing == 3
    put(fight, "Guard 2", 0, 3)
    assert vasquez.facing == 0
    miss(fight, vasquez, "Guard 1")
    put(fight, "Guard 3", 1, 5)
    assert vasquez.facing == 3
    miss(fight, vasquez, "Rooftop sniper")
    assert vasquez.facing == 3


def test_he_does_not_face_an_enemy_whom_the_fog_hides(fight):
    maps.set_fog(fight, Fog.SIGHT)
    vasquez = named(fight, "Vasquez")
    play(fight, Place(actor=vasquez.number, place=None))
    put(fight, "Guard 3", 12, 4)
    put(fight, "Guard 1", 0, 0)
    put(fight, "Guard 2", 5, 0)
    put(fight, "Vasquez", 9, 3)
    assert vasquez.facing == hexes.direction(Hex(9, 3), Hex(5, 0))


def test_a_charge_runs_forward_round_a_wall_and_strikes_the_face_that_it_arrives_at(fight):
    paint(fight, [Hex(0, 3), Hex(1, 2), Hex(1, 3)], Terrain.WALL)
    vasquez, guard = put(fight, "Vasquez", 0, 0), put(fight, "Guard 1", 0, 4)
    play(fight, placing.TurnFigure(actor=guard.number, facing=5))
    charge = usual(fight, vasquez, Kind.COLLISION, guard)
    seen = assess(fight, charge)
    mover, struck = seen.situation.attacker, seen.situation.target
    assert (mover.speed, mover.heading, struck.speed, struck.struck_on) == (12, "forward", 0, "rear")
    assert (seen.objections, seen.route.path[-1]) == ([], (1, 4))
    play(fight, charge, Dice({"collision": [99, 99], "recovery": [1]}))
    assert (vasquez.stride.steps, vasquez.facing) == (seen.route.steps, 5)
    assert pace.as_target(fight, vasquez) == "running"


def test_without_a_map_everyone_walks_as_declared(fight):
    maps.put_away(fight)
    assert seen_moving(fight, named(fight, "Vasquez")) == "walking"


def drag_together(fight, figures, column, row):
    play(fight, placing.PlaceGroup(places=placing.formation(fight, figures, Hex(column, row))))


def test_a_group_moves_whoever_is_up_and_may_take_its_own_members_hexes(fight):
    okafor, vasquez = named(fight, "Okafor"), named(fight, "Vasquez")
    drag_together(fight, [okafor, vasquez], 2, 5)
    assert (okafor.hex, okafor.stride.steps, vasquez.stride.steps) == ((2, 5), 0, 3)
    with pytest.raises(RefusedError, match="Guard 1"):
        drag_together(fight, [okafor, vasquez], 7, 4)


@pytest.mark.parametrize(("from_the_tray", "second"), [(False, (5, 5)), (True, (3, 3))])
def test_a_group_keeps_its_formation_or_gathers_round_its_leader(fight, from_the_tray, second):
    guards = [named(fight, "Guard 1"), named(fight, "Guard 2")]
    if from_the_tray:
        play(fight, placing.PlaceGroup(places={guard.number: None for guard in guards}))
    drag_together(fight, guards, 4, 3)
    assert [guard.hex for guard in guards] == [(4, 3), second]
