"""Figures that are wider than a hex, and vehicles as long as they are. The hexes are of 1 m."""

import random
from decimal import Decimal

import pytest

from campaign.terms import RefusedError
from combat.engine.actions.collision import Collision
from combat.engine.actions.door import WorkDoor, swing_thin_door
from combat.engine.actions.drive import Drive
from combat.engine.actions.fire import Fire
from combat.engine.actions.melee import Strike
from combat.engine.actions.move import Move
from combat.engine.actions.place import Place
from combat.engine.actions.ride import GetOff, GetOn, Seat
from combat.engine.board import cover, fog, landings, pace, room, routes, sightings
from combat.engine.board.ground import Ground
from combat.engine.edits import placing, vehicles
from combat.engine.forecast import forecast
from combat.engine.play import assess, close_edit, play
from combat.engine.state.encounter import Fog
from combat.engine.state.ledger import inverse
from combat.engine.tactics import tactics
from combat.geometry import hexes, hexsets
from combat.geometry.hexes import Hex
from combat.geometry.plane import centre
from combat.geometry.sight import Eye
from combat.rules.dice import Dice
from combat.rules.terms import Posture, Ring
from tests.engine.board.uneven import across, brush, deep, draw, roughen
from tests.engine.field import Always, add, call
from tests.engine.gm import told


@pytest.fixture
def yard(field):
    return deep(field, hex_m=1)


def beast(fight, place, width_m=3, side="enemies"):
    figure = add(fight, "Thug", side, None, "charge")
    fight.set(figure.sheet, width_m=Decimal(width_m))
    play(fight, Place(actor=figure.number, place=Hex(*place)))
    return figure


def truck(fight, place, facing=0, size_m=7, **values):
    figure = vehicles.add(fight, "Lorry", Decimal(size_m), **values)
    fight.set(figure, facing=facing)
    close_edit(fight)
    play(fight, Place(actor=figure.number, place=Hex(*place)))
    return figure


def wall_with_gap(fight, row, width_m, door=False):
    """Below a row, with the gap under column 20."""
    x, y = centre(Hex(20, row), fight.encounter.hex_m)
    left, right, y = x - width_m / 2, x + width_m / 2, y + 0.25
    draw(fight, "wall", -1, y, left, y)
    draw(fight, "wall", right, y, 500, y)
    if door:
        draw(fight, "door", left, y, right, y)


def why(route):
    return " ".join(objection.why for objection in route.objections)


@pytest.mark.parametrize(("width_m", "count"), [("0.5", 1), ("1.9", 1), (2, 7), (3, 7), (4, 19), (100, 721)])
def test_it_fills_every_hex_within_half_its_width(yard, width_m, count):
    yard.set(yard.encounter, rows=40)
    figure = beast(yard, (20, 20), width_m)
    assert len(yard.placed) == count
    assert set(yard.placed.values()) == {figure}


def test_a_vehicle_lies_along_its_facing_and_needs_room_to_turn(yard):
    lorry = truck(yard, (20, 10), width_m=Decimal(1))
    assert set(yard.placed) == {(20, row) for row in range(7, 14)}
    add(yard, "Guard", "enemies", (22, 9))
    with pytest.raises(RefusedError, match="no room to turn: Guard 4 is in the way"):
        play(yard, placing.TurnFigure(actor=lorry.number, facing=1))
    play(yard, placing.TurnFigure(actor=lorry.number, facing=2))
    assert yard.placed[Hex(23, 11)] is lorry


def test_nobody_is_placed_on_any_part_of_it_and_a_formation_makes_room(yard):
    bear, guard = beast(yard, (20, 10)), add(yard, "Guard", "enemies", (30, 10))
    with pytest.raises(RefusedError, match="Thug 1 is in the way"):
        play(yard, Place(actor=guard.number, place=Hex(20, 11)))
    with pytest.raises(RefusedError, match="Guard 4 is in the way"):
        play(yard, Place(actor=bear.number, place=Hex(30, 11)))
    yard.set(bear, hex=None)
    places = placing.formation(yard, [guard, bear], Hex(5, 5))
    assert hexes.distance(*places.values()) == 2


@pytest.mark.parametrize(("hex_m", "gap_m", "passes"), [(1, 1, False), (1, 3, True), (2, 2.5, False), (2, 3, True)])
def test_it_needs_a_gap_as_wide_as_itself_on_any_grid(field, hex_m, gap_m, passes):
    wall_with_gap(deep(field, hex_m), 10, gap_m)
    bear, guard = beast(field, (20, 6)), add(field, "Guard", "enemies", (24, 6))
    assert why(routes.to_hex(field, bear, Hex(20, 14))) == ("" if passes else "Thug 1 is too large to get there.")
    assert why(routes.to_hex(field, guard, Hex(20, 14))) == ""


def test_a_gap_of_one_hex_in_a_painted_wall_is_too_narrow(field):
    brush(field, "solid", *((column, 5) for column in range(60) if column != 20))
    assert "too large" in why(routes.to_hex(field, beast(field, (20, 2)), Hex(20, 9)))


def test_it_opens_a_gate_on_its_way_which_cannot_be_shut_on_it(yard):
    wall_with_gap(yard, 10, 4, door=True)
    bear, guard = beast(yard, (20, 5)), add(yard, "Guard", "party", (20, 20))
    sightings.tell(yard, bear.side, guard, guard.hex)
    call(yard, bear)
    steps = []
    while not Ground(yard).within_reach(bear, guard) and len(steps) < 6:
        steps.append(tactics.choose(yard, bear).intent)
        play(yard, steps[-1], Dice(rng=Always(2)))
    assert any(isinstance(step, WorkDoor) for step in steps)
    assert hexes.distance(bear.hex, guard.hex) == 2
    play(yard, Place(actor=bear.number, place=Hex(20, 10)))
    with pytest.raises(RefusedError, match="Thug 1 is in the doorway"):
        swing_thin_door(yard, *yard.site.doors)


def test_reach_range_and_blasts_count_from_its_nearest_hex(yard):
    bear = beast(yard, (20, 10), 5)
    near, far = add(yard, "Guard", "party", (20, 13)), add(yard, "Guard", "party", (30, 10))
    call(yard, near)
    assert assess(yard, Strike(actor=near.number, target=bear.number)).objections == []
    assert Strike(actor=near.number, target=bear.number).completed(yard).behind == (bear.facing == 0)
    assert pace.is_engaged(yard, bear)
    assert Fire(actor=far.number, target=bear.number).completed(yard).range_m == 8
    assert landings.caught(yard, Hex(20, 7), Decimal(2)) == {bear: Ring.INNER}


def test_any_part_of_it_is_in_the_line_of_fire_once(yard):
    bear = beast(yard, (21, 10))
    firer, target = add(yard, "Guard", "party", (20, 2)), add(yard, "Guard", "enemies", (20, 20))
    assert Fire(actor=firer.number, target=target.number).completed(yard).bystanders == (bear.number,)


def test_it_is_seen_if_any_part_of_it_is(yard):
    x, y = centre(Hex(20, 10), 1)
    draw(yard, "wall", x + 0.3, y + 3, -1, y + 3)
    yard.set(yard.encounter, fog=Fog.SIGHT)
    guard, bear = add(yard, "Guard", "party", (20, 25)), beast(yard, (20, 10))
    assert bear.number not in fog.out_of_sight(yard)
    assert Ground(yard).sees(guard, bear)
    yard.set(bear.sheet, width_m=None)
    assert bear.number in fog.out_of_sight(yard)
    assert not Ground(yard).sees(guard, bear)


def test_a_hidden_one_bends_no_path_and_hides_nothing_but_stops_a_walker(yard):
    guard = add(yard, "Guard", "party", (20, 2))
    other, plain = add(yard, "Guard", "enemies", (20, 20)), routes.to_hex(yard, guard, Hex(20, 16)).path
    lorry = truck(yard, (20, 10), hidden=True)
    assert routes.to_hex(yard, guard, Hex(20, 16)).path == plain
    assert Ground(yard).sees(guard, other)
    call(yard, guard)
    play(yard, Move(actor=guard.number, place=Hex(20, 16), ignoring=(lorry.number,)))
    assert guard.hex == (20, 6)


@pytest.mark.parametrize(
    ("height_m", "posture", "covered"),
    [
        (0, Posture.STANDING, set()),
        (1, Posture.STANDING, {"lower_torso", "leg", "foot"}),
        (1, Posture.KNEELING, {"upper_torso", "lower_torso", "leg", "foot"}),
        (1, Posture.LYING, None),
        (2, Posture.STANDING, None),
    ],
)
def test_a_vehicle_covers_like_a_wall_of_its_height(yard, height_m, posture, covered):
    truck(yard, (20, 19), 1, width_m=Decimal(1), cover_height_m=Decimal(height_m))
    firer, target = add(yard, "Guard", "party", (20, 0)), add(yard, "Guard", "enemies", (20, 20))
    yard.set(target, posture=posture)
    call(yard, firer)
    objections = assess(yard, Fire(actor=firer.number, target=target.number, weapon=firer.weapon)).objections
    if covered is None:
        assert [one.why for one in objections] == ["The Lorry hides Guard 5 from Guard 4."]
    else:
        behind = cover.cover_against(yard, firer, target)
        assert (objections, {part for one in behind for part in one.covers}) == ([], covered)
        assert all((one.name, one.value) == ("Lorry", 2) for one in behind)


def test_a_whole_view_hides_the_same_hexes_as_each_line(fight):
    roughen(fight, 3)
    rng, every = random.Random(1), hexsets.members(fight.site.layout.survey.whole)
    lorry = next(figure for figure in fight.present if figure.inanimate)
    for _ in range(25):
        fight.set(lorry, hex=rng.choice(every), facing=rng.randrange(6))
        fight.set(lorry.sheet, cover_height_m=Decimal(rng.choice(["0.5", "1.5", "2.5"])))
        eye, head_m = Eye(rng.choice(every), rng.choice([0.3, 1.2, 1.7])), rng.choice([0.3, 1.7])
        seen = [place for place in every if cover.is_clear(fight, eye, Eye(place, head_m))]
        assert hexsets.members(cover.seen_from(fight, eye, head_m)) == seen


def test_riders_get_on_and_off_at_any_part_of_a_vehicle(yard):
    lorry, guard = truck(yard, (20, 10)), add(yard, "Guard", "party", (20, 14))
    call(yard, guard)
    play(yard, GetOn(actor=guard.number, vehicle=lorry.number))
    call(yard, guard)
    play(yard, GetOff(actor=guard.number, place=Hex(20, 6)))
    assert (guard.hex, guard.vehicle) == ((20, 6), 0)


def test_a_vehicle_is_driven_only_where_all_of_it_fits_and_rams_with_its_nose(yard):
    wall_with_gap(yard, 10, 3)
    lorry = truck(yard, (20, 4), 3, speed_m=Decimal(20), width_m=Decimal("3.5"))
    with pytest.raises(RefusedError, match="too large to get there"):
        play(yard, Drive(actor=lorry.number, place=Hex(20, 16)))
    yard.set(lorry.sheet, width_m=Decimal("2.5"))
    guard = add(yard, "Guard", "enemies", (20, 22))
    play(yard, Collision(actor=lorry.number, target=guard.number), Dice(rng=Always(1)))
    assert (lorry.hex, lorry.facing, guard.hex) == ((20, 18), 3, (20, 23))


@pytest.mark.parametrize(("columns", "crosses"), [([20], False), ([20, 21], True)])
def test_most_of_it_needs_a_floor_on_a_bridge(yard, columns, crosses):
    brush(yard, "no_floor", *((column, row) for column in range(60) for row in range(10, 16) if column not in columns))
    bear = beast(yard, (20, 6))
    assert (why(routes.to_hex(yard, bear, Hex(20, 20))) == "") == crosses
    assert room.obstacle(yard, bear, Hex(20, 12)) == (None if crosses else "deep water or a chasm")


def test_a_forecast_has_it_cross_a_bridge_to_its_enemy(yard):
    brush(yard, "no_floor", *((column, row) for column in range(60) for row in range(10, 16) if column not in (20, 21)))
    beast(yard, (14, 3))
    add(yard, "Thug", "party", (30, 20), "hold")
    tally = forecast.play_runs(forecast.opening(yard), 1, range(5))
    assert {ending.winner for ending in tally.endings} <= {"party", "enemies"}


def test_it_is_knocked_off_a_bridge_once_its_middle_is(yard):
    brush(yard, "no_floor", *((column, row) for column in range(60) for row in (12, 13)))
    bear, lorry = beast(yard, (20, 10)), truck(yard, (20, 2), 3, speed_m=Decimal(50))
    ram = Collision(actor=lorry.number, target=bear.number)
    play(yard, ram, Dice(rng=Always(1)))
    assert bear.hex == (20, 11)
    assert "goes over the edge" in told(play(yard, ram, Dice(rng=Always(1))))


def test_a_wall_behind_any_part_of_it_stops_a_knock_back(yard):
    bear, lorry = beast(yard, (20, 10)), truck(yard, (20, 2), 3, speed_m=Decimal(50))
    across(yard, "wall", 11, 0.25)
    entry = play(yard, Collision(actor=lorry.number, target=bear.number), Dice(rng=Always(1)))
    assert (bear.hex, "stopped by a wall" in told(entry)) == ((20, 10), True)


def test_a_new_width_or_wall_moves_others_aside_in_the_same_undo(yard):
    bear, guard = beast(yard, (20, 10), 1), add(yard, "Guard", "party", (20, 11))
    lorry, first = truck(yard, (30, 10)), len(yard.entries)
    play(yard, Seat(actor=add(yard, "Guard", "party", None).number, vehicle=lorry.number))
    yard.set(bear.sheet, width_m=Decimal(3))
    yard.say("It grows.")
    close_edit(yard)
    assert (bear.hex, hexes.distance(bear.hex, guard.hex)) == ((20, 10), 2)
    assert told(yard.entries[-1]) == "Guard 4 is moved aside."
    across(yard, "wall", 12, 0.25)
    assert lorry.riders[0].hex == lorry.hex != (30, 10)
    effects = [effect for entry in yard.entries[first:] for effect in entry.effects if effect.field != "struck"]
    assert yard.apply(inverse(effects)) == []
    assert (guard.hex, lorry.hex) == ((20, 11), (30, 10))
