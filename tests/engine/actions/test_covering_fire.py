"""Area fire that lasts, split bursts and waiting, on a bare map of 2 m hexes."""

from decimal import Decimal

import pytest

from campaign.terms import RefusedError
from combat.engine.actions import order
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.collision import Collision
from combat.engine.actions.drive import Drive
from combat.engine.actions.fire import Fire
from combat.engine.actions.move import Move
from combat.engine.actions.place import Place
from combat.engine.actions.ride import Seat
from combat.engine.actions.wait import StepIn, Wait
from combat.engine.board import zones
from combat.engine.edits import by_hand, maps, placing, vehicles
from combat.engine.history import corrections, flagged
from combat.engine.history.history import History
from combat.engine.kinds import intent_of, offers
from combat.engine.play import assess, play
from combat.engine.upkeep import batch
from combat.engine.upkeep.log import close
from combat.engine.upkeep.settling import settle
from combat.engine.upkeep.turning import turning
from combat.geometry.hexes import Hex, Terrain
from combat.rules.dice import Dice, DieNeededError
from tests.engine.field import Always, add, call, choice_of, killing, paint

DOORWAY = Hex(20, 5)


@pytest.fixture
def soldier(field):
    return add(field, "Soldier", "party", (10, 5))


@pytest.fixture
def guard(field, soldier):
    return add(field, "Guard", "enemies", (20, 0))


def cover(fight, soldier, place=DOORWAY, **choices):
    return play(fight, AreaFire(actor=soldier.number, weapon=soldier.weapon, place=place, **choices), Dice())


def go(fight, figure, place, rng):
    first = len(fight.entries)
    play(fight, Move(actor=figure.number, place=Hex(*place)), Dice(rng=rng))
    return [entry for entry in fight.entries[first:] if entry.story.situation]


@pytest.fixture
def covered(field, soldier, guard):
    call(field, soldier)
    cover(field, soldier, bursts=2)
    call(field, guard)
    return field


def test_an_empty_hex_takes_rounds_and_an_action_but_no_die(covered, soldier):
    assert soldier.in_hand.loaded == 40
    assert len(zones.hexes_of(covered, soldier, soldier.zones[0])) == 7


def test_crossing_rolls_once_a_move_with_his_speed_and_cannot_fumble(covered, soldier, guard):
    (roll,) = go(covered, guard, (20, 10), Always(1))
    # 11, less AFV 1 x 2 bursts x 2 at close range, and 1 for running.
    assert roll.story.result.checks[0].needed == 8
    assert roll.story.result.fumble is None
    assert (guard.hex, soldier.in_hand.loaded) == (Hex(20, 10), 40)
    assert len(batch.gathered_by(covered.entries[-1].effects)) == 3
    assert go(covered, guard, DOORWAY, Always(1)) == []


def test_each_step_of_a_move_under_fire_is_in_the_log_and_its_summary_is_not(covered, guard):
    go(covered, guard, (20, 10), Always(1))
    assert [entry.folded for entry in covered.entries[-4:]] == [False, False, False, True]


def test_a_move_that_a_correction_puts_through_fire_is_flagged_and_draws_it_when_replayed(field, soldier, guard):
    call(field, soldier)
    volley = cover(field, soldier, Hex(30, 5))
    call(field, guard)
    assert go(field, guard, (20, 10), None) == []
    move = field.entries[-1]
    moved = intent_of(volley).model_copy(update={"place": DOORWAY})
    corrections.correct(History(field, field.entries), volley, moved, Dice())
    close(field)
    assert (move.flagged, move.remark) == (True, f"{guard.label} would come under fire.")
    first = len(field.entries)
    flagged.replay_flagged(History(field, field.entries))
    assert (move.struck, shot_at_since(field, first)) == (True, [("crossing", guard.label)])


@pytest.fixture
def jeep(covered, guard):
    jeep = vehicles.add(covered, "Jeep", Decimal(4), structure=Decimal(1))
    close(covered)
    play(covered, Place(actor=jeep.number, place=Hex(20, 1)))
    play(covered, Seat(actor=guard.number, vehicle=jeep.number))
    return jeep


def test_a_driven_vehicle_moves_and_draws_fire_with_its_riders(covered, guard, jeep):
    play(covered, placing.dragged(covered, jeep, Hex(20, 10)), Dice(rng=Always(1)))
    shot_at = [entry.story.situation.targets for entry in covered.entries[-5:] if entry.story.situation]
    assert [(target.name, target.movement) for (target,) in shot_at] == [("Jeep", "vehicle"), (guard.label, "vehicle")]
    assert (guard.hex, guard.effective_movement) == (Hex(20, 10), "vehicle")


def test_a_vehicle_stops_where_it_is_wrecked(covered, jeep):
    play(covered, placing.dragged(covered, jeep, Hex(20, 10)), Dice(rng=Always(10)))
    assert (jeep.wrecked, jeep.hex, jeep.effective_movement) == (True, Hex(20, 3), "stationary")


def test_a_vehicle_dragged_onto_someone_is_moving(covered, soldier, jeep):
    assert assess(covered, Collision(actor=jeep.number, target=soldier.number)).situation.attacker.speed == 12


def shot_at_since(fight, first):
    rolls = (entry.story.situation for entry in fight.entries[first:] if entry.story.situation)
    return [(situation.kind, situation.aimed_at[0].name) for situation in rolls]


def test_a_vehicle_goes_round_a_wall_and_through_it_only_if_overruled(covered, guard, jeep):
    paint(covered, [Hex(24, row) for row in range(11)], Terrain.WALL)
    close(covered)
    play(covered, placing.dragged(covered, jeep, Hex(28, 1)), Dice(rng=Always(1)))
    assert (jeep.hex, guard.hex) == (Hex(28, 1), Hex(28, 1))
    paint(covered, [Hex(24, 11)], Terrain.DOOR)
    close(covered)
    for intent in (
        Drive(actor=jeep.number, place=Hex(20, 1)),
        Collision(actor=jeep.number, target=covered.present[0].number),
    ):
        with pytest.raises(RefusedError, match="A wall is in the way"):
            play(covered, intent)
    entry = play(covered, placing.dragged(covered, jeep, Hex(20, 1)))
    assert (jeep.hex, entry.story.words[-1]) == (Hex(20, 1), " is driven 16 m.")


def test_ramming_draws_fire_at_the_vehicle_and_its_riders(covered, guard, jeep):
    beyond = add(covered, "Thug", "party", (20, 10))
    first = len(covered.entries)
    play(covered, Collision(actor=jeep.number, target=beyond.number), Dice(rng=Always(1)))
    assert shot_at_since(covered, first) == [("crossing", "Jeep"), ("crossing", guard.label), ("collision", "Thug 1")]
    assert (guard.hex, jeep.effective_movement, covered.entries[-2].story.situation.attacker.speed) == (
        Hex(20, 8),
        "vehicle",
        12,
    )


def test_a_rider_who_is_knocked_out_is_not_fired_at_again_on_the_way_out(covered, guard, jeep):
    covered.set(jeep.sheet, structure=None)
    covered.set(guard.sheet, consciousness=1)
    first = len(covered.entries)
    play(covered, placing.dragged(covered, jeep, Hex(20, 10)), Dice(rng=Always(1, 10, 8)))
    assert (guard.sheet.fallen, jeep.hex) == ("unconscious", Hex(20, 10))
    assert [name for _, name in shot_at_since(covered, first)] == ["Jeep", guard.label]


def test_a_vehicle_that_is_wrecked_on_its_way_rams_nobody(covered, jeep):
    beyond = add(covered, "Thug", "party", (20, 10))
    first = len(covered.entries)
    play(covered, Collision(actor=jeep.number, target=beyond.number), Dice(rng=Always(10)))
    assert ({kind for kind, _ in shot_at_since(covered, first)}, jeep.hex) == ({"crossing"}, Hex(20, 3))


def test_a_drive_that_a_correction_puts_through_fire_is_flagged(covered, soldier, jeep):
    call(covered, soldier)
    volley = cover(covered, soldier, Hex(30, 5))
    drive = play(covered, placing.dragged(covered, jeep, Hex(20, 10)))
    moved = intent_of(volley).model_copy(update={"place": DOORWAY})
    corrections.correct(History(covered, covered.entries), volley, moved, Dice())
    close(covered)
    assert drive.flagged
    first = len(covered.entries)
    flagged.replay_flagged(History(covered, covered.entries))
    assert ("crossing", jeep.label) in shot_at_since(covered, first)


def test_a_rider_does_not_spray_his_own_vehicle(covered, soldier, jeep):
    play(covered, Seat(actor=soldier.number, vehicle=jeep.number))
    assert cover(covered, soldier, Hex(20, 2), overrule=True).story.situation.targets == ()


def test_one_who_falls_stops_where_he_was_hit(covered, guard):
    go(covered, guard, (20, 10), killing())
    assert (guard.sheet.fallen, guard.hex) == ("dead", Hex(20, 4))


def test_leaving_draws_fire_but_moving_inside_does_not(covered, guard):
    play(covered, Place(actor=guard.number, place=DOORWAY, spared=True))
    assert go(covered, guard, (20, 6), killing()) == []
    go(covered, guard, (20, 9), killing())
    assert (guard.sheet.fallen, guard.hex) == ("dead", Hex(20, 6))


def test_correcting_a_miss_to_a_kill_takes_back_the_rest_of_the_move(covered, guard):
    (roll,) = go(covered, guard, (20, 10), Always(2))
    corrections.correct(History(covered, covered.entries), roll, intent_of(roll), Dice(rng=killing()))
    assert (guard.sheet.fallen, guard.hex) == ("dead", Hex(20, 4))


def test_a_charge_draws_fire_and_asks_for_its_real_dice_first(covered, guard):
    beyond = add(covered, "Thug", "party", (20, 10))
    tackle = Collision(actor=guard.number, target=beyond.number, attacker_tackling=True)
    with pytest.raises(DieNeededError):
        play(covered, tackle, Dice())
    assert guard.hex == Hex(20, 0)
    play(covered, tackle, Dice(rng=killing()))
    assert (guard.hex, beyond.down) == (Hex(20, 4), 0)


@pytest.mark.parametrize("ending", ["acts", "falls", "is moved", "jams"])
def test_the_fire_lasts_until_the_firer(covered, soldier, guard, ending):
    play(covered, order.Pass(actor=guard.number))
    call(covered, soldier)
    assert soldier.zones
    if ending == "jams":
        covered.set(soldier.in_hand, jammed=True)
        settle(covered)
    else:
        own = {"actor": soldier.number}
        moved = Place(place=Hex(9, 5), **own)
        play(covered, {"acts": order.Pass(**own), "falls": by_hand.KnockDown(**own), "is moved": moved}[ending])
    assert soldier.zones == ()


def test_bursts_are_split_within_the_rate_of_fire(field, soldier, guard):
    call(field, soldier)
    cover(field, soldier, bursts=2, keep_firing=True)
    assert field.up is soldier
    with pytest.raises(RefusedError, match="at most 1 more"):
        cover(field, soldier, Hex(30, 5), bursts=2)
    shot = Fire(actor=soldier.number, target=guard.number, weapon=soldier.weapon)
    assert "already fired" in assess(field, shot).cost.remark
    cover(field, soldier, Hex(30, 5))
    assert ([zone.bursts for zone in soldier.zones], soldier.shots_fired) == ([2, 1], 0)


def test_with_no_map_a_named_area_is_crossed_by_an_offer(field, soldier, guard):
    maps.put_away(field)
    call(field, soldier)
    with pytest.raises(RefusedError, match="name an area"):
        cover(field, soldier, None)
    cover(field, soldier, None, area="the gate")
    (offer,) = (offer for offer in offers(field, guard) if offer.menu == "Cross")
    assert offer.label == "Soldier 1's fire on the gate"
    play(field, offer.intent, Dice(rng=killing()))
    assert guard.sheet.fallen == "dead"


def test_a_figure_who_plays_himself_stops_short_of_his_friends_fire(covered, soldier, guard):
    play(covered, Place(actor=guard.number, place=Hex(20, 11)))
    friend = add(covered, "Thug", "party", (20, 0), "charge")
    assert choice_of(covered, friend).intent.place == Hex(20, 3)


def test_a_tactic_does_not_rush_into_a_friends_fire_for_a_tackle(field, soldier, guard):
    field.set(field.encounter, movement_follows_map=False, hex_m=Decimal("0.6"))
    call(field, soldier)
    play(field, AreaFire(actor=soldier.number, weapon=soldier.weapon, place=Hex(20, 1)), Dice(rng=Always(2)))
    friend = add(field, "Thug", "party", (20, 9), "charge")
    assert choice_of(field, friend).intent.kind != "collision"
    field.set(soldier, zones=())
    assert choice_of(field, friend).intent.kind == "collision"


def test_a_waiting_action_comes_between_a_move_and_its_attack(field, soldier, guard):
    with turning(field) as turn:
        turn.begin()
    play(field, Wait(actor=soldier.number))
    assert (field.up, soldier.waiting) == (guard, True)
    go(field, guard, (19, 0), None)
    play(field, StepIn(actor=soldier.number))
    cover(field, soldier)
    assert (field.up, guard.stride.steps, soldier.next_action.index) == (guard, 1, 1)


def test_it_outlasts_the_turn_but_is_lost_when_his_next_action_comes_up(field, soldier, guard):
    with turning(field) as turn:
        turn.begin()
    for figure in (soldier, guard, soldier):
        play(field, order.Pass(actor=figure.number))
    before = field.encounter.turn
    play(field, Wait(actor=guard.number))
    assert (field.encounter.turn, field.up, guard.waiting) == (before + 1, soldier, True)
    play(field, order.Pass(actor=soldier.number))
    assert (field.up, guard.waiting) == (guard, False)
    with pytest.raises(RefusedError, match="no action waiting"):
        play(field, StepIn(actor=guard.number))


def test_it_is_lost_too_if_he_takes_his_next_action_early(field, soldier, guard):
    with turning(field) as turn:
        turn.begin()
    play(field, Wait(actor=soldier.number))
    shot = Fire(actor=soldier.number, target=guard.number, weapon=soldier.weapon, hasty=True, overrule=True)
    play(field, shot, Dice(rng=Always(2)))
    assert not soldier.waiting


@pytest.mark.parametrize("hidden", [False, True])
def test_no_fumble_gives_away_someone_who_is_hidden_at_the_hex(field, soldier, guard, hidden):
    field.set(guard, hidden=hidden)
    call(field, soldier)
    bursts = AreaFire(actor=soldier.number, weapon=soldier.weapon, place=guard.hex)
    assert bool(play(field, bursts, Dice(rng=Always(1))).story.result.fumble) != hidden


def test_he_still_waits_when_his_own_next_action_would_come_straight_after(field, soldier, guard):
    field.set(soldier.sheet, coolness=12)
    with turning(field) as turn:
        turn.begin()
    (offer,) = Wait.offers(field, soldier)
    play(field, offer.intent)
    assert (field.up, soldier.waiting) == (guard, True)
