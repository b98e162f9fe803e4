"""Grenades on a bare map of 2 m hexes. The stock one has a radius of 6 m."""

from decimal import Decimal

import pytest

from campaign.terms import RefusedError
from combat.engine.actions.blast import Blast
from combat.engine.actions.reload import Reload
from combat.engine.actions.ride import Seat
from combat.engine.edits import maps, vehicles
from combat.engine.play import assess, play
from combat.geometry.hexes import Hex, Terrain
from combat.rules.dice import Dice
from combat.rules.terms import Purpose
from tests.engine.field import Always, add, call, choice_of, paint

SPOT = Hex(19, 5)


@pytest.fixture
def throw(field, arm):
    """At 18 m, needing 10."""
    thrower = add(field, "Soldier", "party", (10, 5))
    grenade = arm(thrower, "Grenade")
    call(field, thrower)
    return Blast(actor=thrower.number, weapon=grenade.number, place=SPOT)


def thrown(fight, throw, **faces):
    given = {Purpose(purpose): [face] for purpose, face in faces.items()}
    return play(fight, throw, Dice(given, Always(1))).story.result


def test_rings_follow_the_map_and_a_wall_shelters(field, throw):
    for place in ((19, 6), (19, 8), (19, 9), (19, 3)):
        add(field, "Thug", "enemies", place)
    paint(field, [Hex(19, 4)], Terrain.WALL)
    situation = assess(field, throw).situation
    assert [(target.name, target.ring) for target in situation.targets] == [("Thug 1", "inner"), ("Thug 2", "outer")]
    assert "Thug 3" in [profile.name for profile in situation.nearby]


def test_a_miss_scatters_by_its_margin_and_stops_at_a_wall(field, throw):
    # Five short, at 1.8 m each, is 9 m: the nearest is 5 hexes.
    assert thrown(field, throw, attack=5, scatter=4).landing.place == Hex(19, 10)
    paint(field, [Hex(19, 8)], Terrain.WALL)
    assert any(landing.stopped for landing in assess(field, throw).situation.landings if landing.place == Hex(19, 7))
    call(field, field.figure(throw.actor))
    assert thrown(field, throw, attack=5, scatter=4).landing.place == Hex(19, 7)


def test_a_dud_is_spent_and_leaves_the_rifle_in_hand(field, throw):
    thrower = field.figure(throw.actor)
    result, grenade = thrown(field, throw, attack=1, fumble=10), thrower.carrying(throw.weapon)
    assert (result.landing, grenade.loaded, grenade.trouble) == (None, 2, "")
    assert thrower.in_hand.name == "Assault rifle"
    with pytest.raises(RefusedError, match="no spare rounds"):
        play(field, Reload(actor=throw.actor, weapon=throw.weapon, overrule=True))


def test_the_thrower_can_be_in_his_own_blast(field, throw):
    near = throw.model_copy(update={"place": Hex(11, 5)})
    assert [hit.figure for hit in thrown(field, near, attack=10, blast=2).hits] == [throw.actor]


def test_with_no_map_the_target_is_in_the_inner_ring(field, throw):
    first, second = (add(field, "Guard", "enemies", None) for _ in range(2))
    maps.put_away(field)
    at_him = Blast(actor=throw.actor, weapon=throw.weapon, target=first.number, outer=(second.number,))
    assert [target.ring for target in assess(field, at_him).situation.targets] == ["inner", "outer"]
    with pytest.raises(RefusedError, match="not on a map"):
        assess(field, throw)


def test_a_figure_who_plays_himself_throws_at_a_bunch_unless_a_friend_is_near(field, arm):
    thug = add(field, "Thug", "enemies", (10, 5))
    field.set(thug.in_hand, dam=99)
    field.set(thug, weapon=arm(thug, "Grenade").number)
    for place in ((17, 5), (17, 6)):
        add(field, "Soldier", "party", place)
    assert choice_of(field, thug).intent.kind == "blast"
    add(field, "Thug", "enemies", (19, 5))
    assert choice_of(field, thug).intent.kind != "blast"


def test_with_no_map_a_vehicle_and_its_riders_are_caught_together(field, throw):
    rider, jeep = add(field, "Thug", "enemies", None), vehicles.add(field, "Jeep", Decimal(4))
    play(field, Seat(actor=rider.number, vehicle=jeep.number))
    maps.put_away(field)
    at_it = Blast(actor=throw.actor, weapon=throw.weapon, target=jeep.number)
    assert {target.name for target in assess(field, at_it).situation.targets} == {"Jeep", rider.label}
