"""Charges, guarding, called blows, and shields against fire."""

from decimal import Decimal

import pytest

from campaign.locations import Location
from campaign.terms import RefusedError
from combat.engine.actions.charge import Charge
from combat.engine.actions.collision import Collision
from combat.engine.actions.guard import Guard
from combat.engine.actions.melee import Strike
from combat.engine.actions.move import Move
from combat.engine.actions.order import Pass
from combat.engine.edits import placing
from combat.engine.kinds import offers
from combat.engine.play import assess, play
from combat.engine.tactics.autoplay import PlayAction
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice, DieNeededError
from combat.rules.terms import Kind, Movement, Option
from tests.engine.board.uneven import brush
from tests.engine.field import Always, add, call, choice_of
from tests.engine.gm import GM
from tests.engine.players import usual

# A strike that lands unblocked on the leg.
LANDS = {"attack": [10], "block": [2], "location": [8], "wound": [1]}


@pytest.fixture
def knight(field, arm):
    figure = add(field, "Guard", "party", (5, 5))
    field.set(figure, weapon=arm(figure, "Sword").number)
    return figure


@pytest.fixture
def thug(field, knight):
    figure = add(field, "Thug", "enemies", (9, 5))
    call(field, knight)
    return figure


def block_of(fight, striker, blocker):
    odds = assess(fight, usual(fight, striker, Kind.MELEE, blocker)).odds
    return {item.key: item.value for item in odds.checks[1].modifiers}


def test_a_charge_runs_up_hits_harder_and_weakens_blocks_until_the_next_action(field, knight, thug):
    charge = Charge.usual(field, knight)
    foreseen = assess(field, charge)
    assert (foreseen.objections, foreseen.route.metres) == ([], 6)
    play(field, charge, Dice(LANDS))
    (strike,) = [entry.story for entry in field.entries if entry.story.result]
    # The Sword's 0.6, 0.2 for Strength 10, and 0.2 for the charge.
    assert strike.result.hits[0].damage == Decimal(1)
    assert [check.needed for check in strike.result.checks] == [check.needed for check in foreseen.odds.checks]
    assert (knight.hex, knight.stride.movement) == (foreseen.route.path[-1], Movement.RUNNING)
    assert block_of(field, thug, knight)["charged"] == -2
    call(field, knight)
    assert Option.CHARGE not in assess(field, Strike.usual(field, knight)).situation.options
    play(field, Pass(actor=knight.number))
    assert "charged" not in block_of(field, thug, knight)


def test_a_charge_that_lacks_a_die_moves_nobody(field, knight, thug):
    with pytest.raises(DieNeededError):
        play(field, Charge.usual(field, knight), Dice({"attack": [10]}))
    assert knight.hex == Hex(5, 5)


@pytest.mark.parametrize(("column", "is_charge"), [(9, False), (14, True)])
def test_a_strike_after_a_run_is_a_charge_and_after_a_walk_is_not(field, knight, thug, column, is_charge):
    field.set(thug, hex=Hex(column, 5))
    play(field, Move(actor=knight.number, place=Charge.usual(field, knight).route(field).path[-1]))
    assert (Option.CHARGE in assess(field, Strike.usual(field, knight)).situation.options) == is_charge


@pytest.mark.parametrize(("place", "why"), [((5, 6), "too near"), ((40, 5), "can run 30 m")])
def test_a_charge_needs_room_and_no_more_than_a_run(field, knight, thug, place, why):
    field.set(thug, hex=Hex(*place))
    with pytest.raises(RefusedError, match=why):
        play(field, Charge.usual(field, knight))


def test_a_charge_needs_a_weapon(field, knight, thug):
    with pytest.raises(RefusedError, match="no weapon to charge with"):
        play(field, Charge(actor=knight.number, target=thug.number))


def test_a_charge_whose_strike_is_refused_moves_nobody(field, knight, thug):
    field.set(knight.in_hand, jammed=True)
    with pytest.raises(RefusedError, match="jammed"):
        play(field, Charge.usual(field, knight), Dice(rng=Always(5)))
    assert knight.hex == Hex(5, 5)


def test_someone_hidden_in_the_way_stops_a_charge_before_its_strike(field, knight, thug):
    lurker = add(field, "Thug", "enemies", Charge.usual(field, knight).route(field).path[-1])
    field.set(lurker, hidden=True)
    play(field, Charge.usual(field, knight, thug), Dice(LANDS))
    assert knight.hex != lurker.hex
    assert not thug.sheet.wounds


def test_correcting_a_charge_keeps_the_run(field, knight, thug):
    play(field, Charge.usual(field, knight), Dice(LANDS))
    arrived = knight.hex
    GM(field).correct(next(entry for entry in field.entries if entry.story.result), {"attack": [2]})
    assert (thug.sheet.wounds, knight.hex, knight.stride.charged) == ([], arrived, True)


@pytest.mark.parametrize("follows_map", [True, False])
def test_guarding_takes_an_action_and_helps_blocks_until_the_next(field, knight, thug, follows_map):
    play(field, placing.FollowMap(on=follows_map))
    (offer,) = [offer for offer in offers(field, knight, timely_only=True) if offer.label == "On guard"]
    play(field, offer.intent)
    assert [action.state for action in knight.actions] == ["done", "pending"]
    assert block_of(field, thug, knight)["guarding"] == 4
    call(field, knight)
    play(field, Pass(actor=knight.number))
    assert "guarding" not in block_of(field, thug, knight)


def test_a_gunner_far_from_any_enemy_is_not_prompted_to_guard_or_charge(field, thug):
    call(field, thug)
    assert "On guard" not in [offer.label for offer in offers(field, thug, timely_only=True)]
    assert not Charge.is_usable(thug)


def test_the_charge_tactic_charges(field, knight, thug):
    play(field, PlayAction(actor=knight.number, tactic="charge"), Dice(rng=Always(2)))
    assert knight.stride.charged


def test_someone_who_holds_his_ground_guards_against_a_swordsman(field, arm, knight, thug):
    field.set(knight, tactic="hold")
    field.set(knight.sheet.weapons[0], removed=True)
    assert isinstance(choice_of(field, knight).intent, Pass)
    field.set(thug, weapon=arm(thug, "Sword").number)
    assert choice_of(field, knight).intent == Guard(actor=knight.number)


def test_a_called_blow_takes_the_parts_modifier_and_pulls_the_location_by_one_plus_the_skill(field, knight, thug):
    charge = Charge.usual(field, knight).model_copy(update={"called": Location.HEAD})
    assert {item.key: item.value for item in assess(field, charge).odds.checks[0].modifiers}["called"] == -3
    play(field, charge, Dice(LANDS | {"location": [3]}))
    assert [wound.location for wound in thug.sheet.wounds] == [Location.HEAD]


def test_a_blow_is_called_only_at_a_part_of_the_targets_own_body(field, knight, thug):
    field.set(thug.sheet, body="four_legged")
    strike = Strike.usual(field, knight)
    assert assess(field, strike.model_copy(update={"called": Location("flank")})).odds
    with pytest.raises(RefusedError, match="blow cannot be called: Thug 1 has no hand"):
        assess(field, strike.model_copy(update={"called": Location.HAND}))


def test_a_skilled_tactic_calls_its_blow_at_what_the_armour_leaves_bare(field, arm, knight, thug):
    field.set(knight, tactic="hold", hex=Hex(8, 5))
    field.set(knight.sheet, skills={"Melee": 6})
    field.set(knight.sheet.weapons[0], removed=True)
    arm(thug, "Breastplate")
    assert choice_of(field, knight).intent.called == Location.HEAD


def cover_from(fight, firer, target):
    cover = assess(fight, usual(fight, firer, Kind.FIRE, target)).situation.target.cover
    return {part: piece.value for piece in cover for part in piece.covers}


def test_a_shield_that_counts_is_cover_against_fire_from_the_front(field, arm, knight, thug):
    arm(knight, "Shield")
    field.set(thug, hex=Hex(5, 9))
    field.set(knight, facing=3, turned=True)
    assert cover_from(field, thug, knight) == dict.fromkeys(("off_arm", "upper_torso", "lower_torso"), 1)
    shot = play(field, usual(field, thug, Kind.FIRE, knight), Dice({"attack": [10], "location": [2]}))
    assert (shot.story.result.hits[0].stopped, knight.sheet.wounds) == (True, [])
    assert not assess(field, usual(field, thug, Kind.MELEE, knight)).situation.target.cover
    field.set(knight, facing=2)
    assert not cover_from(field, thug, knight)
    field.set(knight, facing=3, weapon=arm(knight, "Spear").number)
    assert not cover_from(field, thug, knight)


def test_with_no_map_a_shield_faces_the_fire(field, arm, knight, thug):
    arm(knight, "Shield")
    field.set(field.encounter, columns=0)
    assert "off_arm" in cover_from(field, thug, knight)


@pytest.mark.parametrize(("mass_kg", "location", "falls"), [(150, 7, True), (700, 7, False), (700, 2, True)])
def test_a_wound_floors_something_heavy_only_if_it_costs_a_fifth_of_its_life(
    field, knight, thug, mass_kg, location, falls
):
    field.set(thug.sheet, mass_kg=Decimal(mass_kg))
    play(field, Charge.usual(field, knight), Dice(LANDS | {"location": [location]}))
    assert ([wound.level for wound in thug.sheet.wounds], bool(thug.down)) == (["serious"], falls)


def test_a_collision_warns_of_whoever_it_would_send_over_the_edge(field, knight, thug):
    field.set(thug, hex=Hex(5, 6))
    brush(field, "no_floor", (5, 7))
    situation = assess(field, usual(field, knight, Kind.COLLISION, thug, attacker_tackling=True)).situation
    assert Collision.hints(situation) == ["Knocked back, Thug 1 would go over the edge."]


def test_a_shield_is_turned_to_an_enemy_ahead_and_a_guard_to_one_anywhere(field, arm, knight, thug):
    arm(knight, "Shield")
    field.set(thug, hex=Hex(12, 5))
    for place, is_covered in ((Hex(6, 6), True), (Hex(5, 6), False)):
        play(field, Move(actor=knight.number, place=place))
        assert bool(cover_from(field, thug, knight)) == is_covered
    play(field, Guard(actor=knight.number))
    assert cover_from(field, thug, knight)
