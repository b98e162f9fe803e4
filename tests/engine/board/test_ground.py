"""The rules that the map keeps by itself, on a bare map of 2 m hexes."""

from decimal import Decimal

import pytest

from campaign.locations import Location
from campaign.terms import RefusedError, WoundLevel
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.collision import Collision
from combat.engine.actions.door import WorkDoor, swing_door, swing_thin_door
from combat.engine.actions.drive import Drive
from combat.engine.actions.first_aid import FirstAid
from combat.engine.actions.grapple import Grapple
from combat.engine.actions.move import Move
from combat.engine.actions.place import Place
from combat.engine.actions.ride import GetOff, Seat
from combat.engine.board import routes, zones
from combat.engine.edits import by_hand, figure_edits, placing, vehicles
from combat.engine.history import corrections
from combat.engine.history.flagged import replay_flagged
from combat.engine.history.history import History
from combat.engine.kinds import intent_of, offers
from combat.engine.play import assess, close_edit, play
from combat.engine.state.ledger import inverse
from combat.engine.tactics import tactics
from combat.engine.upkeep import batch, reserves
from combat.engine.upkeep.log import close
from combat.geometry.hexes import Hex, Terrain
from combat.rules.dice import Dice
from combat.rules.result import total
from tests.engine.field import Always, add, call, paint
from tests.engine.gm import told
from tests.engine.players import named, state_of

# The area round it is one hex wide on every side.
DOORWAY = Hex(20, 5)
MISSES = Always(1)


@pytest.fixture
def soldier(field):
    return add(field, "Soldier", "party", (20, 11))


@pytest.fixture
def guard(field):
    return add(field, "Guard", "enemies", (20, 3))


def cover(fight, soldier):
    call(fight, soldier)
    return play(fight, AreaFire(actor=soldier.number, weapon=soldier.weapon, place=DOORWAY), Dice(rng=Always(2)))


def truck_at(fight, place, *riders, size_m=6, speed_m=0):
    truck = vehicles.add(fight, "Lorry", Decimal(size_m), Decimal(speed_m))
    close(fight)
    play(fight, Place(actor=truck.number, place=Hex(*place)))
    for rider in riders:
        play(fight, Seat(actor=rider.number, vehicle=truck.number))
    return truck


def fired_at(fight):
    rolls = (entry.story.situation for entry in fight.entries if entry.story.situation and not entry.struck)
    return [situation.targets[0].name for situation in rolls if situation.kind == "crossing"]


def wall_with_door(fight):
    paint(fight, [Hex(column, 5) for column in range(60)], Terrain.WALL)
    paint(fight, [DOORWAY], Terrain.DOOR)
    close(fight)


@pytest.fixture
def behind_door(field, soldier, guard):
    wall_with_door(field)
    play(field, Place(actor=guard.number, place=Hex(20, 4)))
    cover(field, soldier)
    call(field, guard)
    return field


def test_whoever_opens_a_covered_door_is_fired_at_once_in_that_move(behind_door, guard):
    play(behind_door, WorkDoor(actor=guard.number, door=DOORWAY), Dice(rng=MISSES))
    play(behind_door, Move(actor=guard.number, place=Hex(20, 8)), Dice(rng=MISSES))
    assert fired_at(behind_door) == [guard.label]


def test_a_tactic_leaves_shut_a_door_that_a_friend_is_covering(behind_door, soldier, guard):
    behind_door.set(guard, side=soldier.side, tactic="charge")
    enemy = add(behind_door, "Thug", "enemies", (10, 8))
    behind_door.set(enemy, last_seen={soldier.side: [10, 8]})
    assert "friend's covering fire" in tactics.choose(behind_door, guard).reason
    behind_door.set(soldier, zones=())
    assert tactics.choose(behind_door, guard).intent == WorkDoor(actor=guard.number, door=DOORWAY)


@pytest.mark.parametrize("opening", [swing_door, lambda fight, place: paint(fight, [place], None)])
def test_the_gms_edit_draws_fire_in_the_same_undo(behind_door, guard, opening):
    before, first = state_of(behind_door), len(behind_door.entries)
    opening(behind_door, DOORWAY)
    close_edit(behind_door)
    *steps, summary = behind_door.entries[first:]
    assert (fired_at(behind_door), batch.gathered_by(summary.effects)) == (
        [guard.label],
        [step.number for step in steps],
    )
    behind_door.apply(inverse(effect for step in steps for effect in step.effects), behind_door.entities())
    assert state_of(behind_door) == before


def test_one_who_was_there_from_the_start_draws_no_second_roll(field, soldier, guard):
    play(field, Place(actor=guard.number, place=DOORWAY))
    cover(field, soldier)
    call(field, guard)
    assert fired_at(field) == []


def shove(fight, guard, face):
    thug = add(fight, "Thug", "party", (20, 2))
    intent = Collision(actor=thug.number, target=guard.number, attacker_speed=2)
    return play(fight, intent, Dice({"collision": [99, face]}, rng=MISSES))


def test_a_knock_back_into_an_area_draws_fire_and_a_correction_takes_it_back(field, soldier, guard):
    cover(field, soldier)
    collision = shove(field, guard, 0)
    assert (guard.hex, fired_at(field)) == (Hex(20, 4), [guard.label])
    corrections.correct(History(field, field.entries), collision, intent_of(collision), Dice({"collision": [99, 99]}))
    close_edit(field)
    replay_flagged(History(field, field.entries))
    close_edit(field)
    assert (guard.hex, fired_at(field), guard.sheet.wounds) == (Hex(20, 3), [], [])


def test_a_correction_that_throws_him_in_draws_fire(field, soldier, guard):
    cover(field, soldier)
    collision = shove(field, guard, 99)
    assert fired_at(field) == []
    thrown = Dice({"collision": [99, 0]}, rng=MISSES)
    corrections.correct(History(field, field.entries), collision, intent_of(collision), thrown)
    close_edit(field)
    assert field.entries[-1].remark == f"{guard.label} would come under fire."
    replay_flagged(History(field, field.entries))
    assert fired_at(field) == [guard.label]


def test_a_door_does_not_bring_back_the_area_that_a_correction_moved(field, soldier, guard):
    wall_with_door(field)
    play(field, Place(actor=guard.number, place=Hex(20, 4)))
    swing_door(field, DOORWAY)
    close(field)
    volley = cover(field, soldier)
    swing_door(field, DOORWAY)
    close_edit(field)
    elsewhere = intent_of(volley).model_copy(update={"place": Hex(24, 8)})
    corrections.correct(History(field, field.entries), volley, elsewhere, Dice(rng=MISSES))
    assert soldier.zones[0].centre == Hex(24, 8)


def test_getting_off_in_an_area_draws_fire(field, soldier, guard):
    play(field, Place(actor=guard.number, place=None))
    truck_at(field, (20, 2), guard, size_m=4)
    cover(field, soldier)
    call(field, guard)
    play(field, GetOff(actor=guard.number, place=Hex(20, 4)), Dice(rng=MISSES))
    assert fired_at(field) == [guard.label]


def test_a_reserve_draws_fire_only_on_arriving(field, soldier, guard):
    reserves.hold_back(field, [guard])
    close(field)
    cover(field, soldier)
    play(field, Place(actor=guard.number, place=DOORWAY))
    assert fired_at(field) == []
    reserves.bring_in(field, [guard])
    close_edit(field)
    assert fired_at(field) == [guard.label]


@pytest.mark.parametrize("only_reposition", [False, True])
def test_a_drag_out_of_turn_draws_fire_unless_it_only_repositions(field, soldier, guard, only_reposition):
    cover(field, soldier)
    call(field, soldier)
    play(field, placing.dragged(field, guard, DOORWAY, only_reposition), Dice(rng=MISSES))
    assert (len(fired_at(field)), zones.owed(field)) == (not only_reposition, [])


@pytest.mark.parametrize("stops", [[(20, 8), (20, 1)], [(20, 4), (20, 1)]])
def test_each_drive_draws_fire_once(field, soldier, guard, stops):
    truck = truck_at(field, (20, 1), guard)
    cover(field, soldier)
    for place in stops:
        play(field, Drive(actor=truck.number, place=Hex(*place)), Dice(rng=MISSES))
    assert fired_at(field) == ["Lorry", guard.label] * 2


def test_a_vehicle_takes_the_side_of_the_riders_who_are_seen(field, soldier, guard):
    truck = truck_at(field, (30, 5))
    assert truck.effective_side == "neutral"
    play(field, Seat(actor=guard.number, vehicle=truck.number))
    assert (truck.effective_side, truck.opposes(soldier)) == ("enemies", True)
    figure_edits.set_hidden(field, guard, True)
    assert truck.effective_side == "neutral"


def test_a_vehicle_goes_round_an_able_enemy_and_men_go_round_a_vehicle(field, soldier, guard):
    truck = truck_at(field, (20, 6), soldier, size_m=3)
    assert guard.hex not in routes.to_hex(field, truck, Hex(20, 0)).path
    assert truck.hex not in routes.to_hex(field, guard, Hex(20, 9)).path
    wall_with_door(field)
    swing_door(field, DOORWAY)
    play(field, Place(actor=guard.number, place=DOORWAY))
    with pytest.raises(RefusedError, match="Enemies bar the way"):
        play(field, Drive(actor=truck.number, place=Hex(20, 0)))
    play(field, by_hand.Injure(actor=guard.number, location=Location.HEAD, level=WoundLevel.KILL))
    thug = add(field, "Thug", "party", (20, 0))
    assert routes.to_hex(field, thug, Hex(20, 9)).objections[0].why == "Lorry is in the way."
    play(field, Drive(actor=truck.number, place=Hex(20, 2)))
    assert soldier.hex == Hex(20, 2)


@pytest.mark.parametrize(("size_m", "speed_m", "rating"), [(6, 0, 42), (6, 100, 70), (2, 10, 14)])
def test_a_vehicle_rams_by_its_size_and_speed(field, guard, size_m, speed_m, rating):
    truck = truck_at(field, (20, 9), size_m=size_m, speed_m=speed_m)
    entry = play(field, Collision(actor=truck.number, target=guard.number), Dice(rng=Always(2)))
    own = [modifier for modifier in entry.story.result.impacts[0].modifiers if modifier.origin == "house"]
    assert ([modifier.label for modifier in own], total(own)) == (["Size", "Speed"], rating)


def test_a_vehicle_gives_no_first_aid(field, guard):
    truck = truck_at(field, (20, 4))
    play(field, by_hand.Injure(actor=guard.number, location=Location.LEG, level=WoundLevel.LIGHT))
    assert offers(field, truck) == []
    with pytest.raises(RefusedError, match="takes a person"):
        assess(field, FirstAid(actor=truck.number, target=guard.number, wound=guard.sheet.wounds[0].number))


def test_removing_a_vehicle_leaves_every_rider_where_it_stood(field, soldier, guard):
    riders = [soldier, guard, add(field, "Thug", "party", None)]
    truck = truck_at(field, (30, 5), *riders)
    play(field, by_hand.Withdraw(actor=truck.number))
    assert {rider.hex for rider in riders} == {Hex(30, 5), Hex(30, 5).step(0), Hex(30, 5).step(1)}


def test_a_reserve_gives_up_his_hex(field, soldier, guard):
    reserves.hold_back(field, [guard])
    call(field, soldier)
    play(field, Move(actor=soldier.number, place=Hex(20, 3)))
    assert (soldier.hex, guard.hex) == (Hex(20, 3), Hex(20, 2))


def test_the_fallen_cannot_be_charged(field, soldier, guard):
    play(field, by_hand.Injure(actor=guard.number, location=Location.HEAD, level=WoundLevel.KILL))
    with pytest.raises(RefusedError, match="is dead, and cannot be charged"):
        play(field, Collision(actor=soldier.number, target=guard.number, overrule=True))


def test_one_who_flees_leaves_the_map_and_his_vehicle(field, guard):
    truck = truck_at(field, (30, 5), guard)
    figure_edits.add_condition(field, guard, name="fled", skips=True)
    close(field)
    assert (guard.hex, truck.riders) == (None, [])
    with pytest.raises(RefusedError, match="has fled"):
        play(field, Place(actor=guard.number, place=DOORWAY))


def test_a_door_that_closes_ends_a_hold(fight):
    vasquez, guard = named(fight, "Vasquez"), named(fight, "Guard 1")
    layout, opened = fight.site.layout, fight.site.layout_with_doors_open
    every = (Hex(column, row) for column in range(18) for row in range(11))
    here, there = next(
        (place, other) for place in every for other in opened.neighbours(place) if layout.blocked(place, other)
    )
    door = fight.site.door_beside(here).id
    for figure, place in ((vasquez, here), (guard, there)):
        play(fight, Place(actor=figure.number, place=place))
    grapple = Grapple(actor=vasquez.number, target=guard.number, no_block=True, overrule=True)
    with pytest.raises(RefusedError, match="behind a closed door"):
        play(fight, grapple)
    swing_thin_door(fight, door)
    play(fight, grapple, Dice(rng=Always(10)))
    assert guard.holder is vasquez
    swing_thin_door(fight, door)
    assert told(close(fight)) == "A door closes. Vasquez loses hold of Guard 1."
    assert guard.holder is None
