"""Morale, reserves and vehicles."""

from decimal import Decimal

import pytest

from campaign.terms import RefusedError
from combat.engine.actions import order
from combat.engine.actions.collision import Collision
from combat.engine.actions.fire import Fire
from combat.engine.actions.morale import CheckMorale, DeclineMorale
from combat.engine.actions.place import Place
from combat.engine.actions.ride import Expose, GetOff, GetOn, Seat
from combat.engine.edits import by_hand, roster
from combat.engine.forecast import forecast
from combat.engine.play import assess, play
from combat.engine.state.figure import FigureRole
from combat.engine.state.sides import Side
from combat.engine.tactics import tactics
from combat.engine.upkeep import batch, groups, reserves
from combat.engine.upkeep.log import close
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from combat.rules.terms import Purpose
from tests.engine.field import Always, add, call
from tests.engine.players import unlogged_copy
from tests.engine.raid import TEMPLATES


@pytest.fixture
def soldier(field):
    return add(field, "Soldier", "party", (5, 5))


@pytest.fixture
def guards(field, soldier):
    joined = roster.add_copies(field, TEMPLATES["Guard"], 6, Side.ENEMIES)
    close(field)
    return joined


def kill(fight, figures):
    for figure in figures:
        play(fight, by_hand.Injure(actor=figure.number, location="head", level="kill"))


def test_at_half_each_rolls_once_and_flees_or_surrenders(field, guards):
    kill(field, guards[:2])
    assert groups.shaken(field) == {}
    kill(field, guards[2:3])
    play(field, by_hand.KnockDown(actor=guards[4].number))
    play(field, CheckMorale(group=guards[0].group), Dice(rng=Always(6, 5, 5)))
    assert [[held.name for held in guard.conditions] for guard in guards[3:]] == [[], ["surrendered"], ["fled"]]
    assert len(batch.gathered_by(field.entries[-1].effects)) == 3
    assert groups.shaken(field) == {}


def test_the_gm_may_decline_and_players_characters_never_roll(field, guards):
    field.set(guards[5].sheet, kind="player")
    kill(field, guards[:3])
    assert groups.shaken(field) == {guards[0].group: guards[3:5]}
    play(field, DeclineMorale(group=guards[0].group))
    assert groups.shaken(field) == {}


def test_reserves_arrive_as_their_turn_starts_in_the_same_undo(field, soldier, guards):
    reserves.hold_back(field, guards, arrives=field.encounter.turn + 1)
    close(field)
    assert all(guard.hidden and not guard.able for guard in guards)
    assert not tactics.is_decided(field)
    while guards[0].reserve:
        passed = play(field, order.Pass(actor=soldier.number))
    assert all(len(guard.actions) == 2 and guard.next_action.index == 0 and not guard.hidden for guard in guards)
    assert (field.entries[-1].secret, batch.gathered_by(field.entries[-1].effects)) == (False, [passed.number])


def test_nobody_in_reserve_can_be_attacked(field, soldier, guards):
    reserves.hold_back(field, guards)
    with pytest.raises(RefusedError, match="is in reserve"):
        assess(field, shoot(field, soldier, guards[0]))


def test_a_summary_tells_who_arrived(field, soldier, guards):
    reserves.hold_back(field, guards, arrives=field.encounter.turn + 1)
    first = close(field)
    while guards[0].reserve:
        play(field, order.Pass(actor=field.up.number))
    batch.fold(field, [entry for entry in field.entries if entry.number > first.number])
    assert field.entries[-1].story.aftermath == (reserves.arriving(guards),)


def test_a_forecast_rolls_morale_and_calls_reserves_as_a_real_fight_would(field, soldier, guards):
    for row, guard in enumerate(guards):
        field.set(guard, hex=Hex(15, row))
    reserves.hold_back(field, guards[4:])
    groups.regroup(field, guards[4:])
    close(field)
    field.set(soldier.sheet, life=900, consciousness=900)
    real = field.copy()
    assert forecast.play_out(real, 1, 0) == forecast.play_out(unlogged_copy(field), 1, 0)
    assert any(entry.story.intent.get("kind") == "morale" for entry in real.entries)
    assert reserves.in_reserve(real) == []


@pytest.fixture
def truck(field, soldier):
    truck = roster.add_extra(field, FigureRole.OBJECT, "Lorry", Decimal(7), Decimal(200))
    field.set(truck, hex=Hex(5, 6))
    field.set(truck.sheet, hull=Decimal("0.5"), structure=Decimal(2))
    close(field)
    return truck


def shoot(fight, firer, target, **choices):
    return Fire(actor=firer.number, target=target.number, weapon=firer.weapon, overrule=True, **choices)


def test_a_rider_moves_with_it_and_has_its_speed_and_armour(field, soldier, truck):
    enemy = add(field, "Soldier", "enemies", (30, 5))
    call(field, soldier)
    play(field, GetOn(actor=soldier.number, vehicle=truck.number))
    play(field, Place(actor=truck.number, place=Hex(9, 9)))
    assert (soldier.hex, field.placed[Hex(9, 9)]) == (Hex(9, 9), truck)
    at_him = assess(field, shoot(field, enemy, soldier))
    assert "target_speed" in [item.key for item in at_him.odds.checks[0].modifiers]
    assert at_him.situation.target.armour[-1].value == Decimal("0.5")
    play(field, Expose(actor=soldier.number, exposed=True))
    assert len(assess(field, shoot(field, enemy, soldier)).situation.target.armour) == 2
    assert "firer_vehicle" in [
        item.key for item in assess(field, shoot(field, soldier, enemy)).odds.checks[0].modifiers
    ]


def test_he_fires_its_weapon_as_mounted_until_he_gets_off(field, soldier, truck, arm):
    enemy, gun = add(field, "Soldier", "enemies", (30, 5)), arm(truck, "Light machine gun")
    burst = Fire(actor=soldier.number, target=enemy.number, weapon=gun.number, overrule=True)
    with pytest.raises(RefusedError, match="has no firearm"):
        assess(field, burst)
    play(field, Seat(actor=soldier.number, vehicle=truck.number))
    assert play(field, burst, Dice(rng=Always(2))).story.situation.attacker.weapon.mounted
    assert gun.loaded == 149
    play(field, order.Pass(actor=soldier.number))
    play(field, GetOff(actor=soldier.number, overrule=True))
    assert (soldier.in_hand.name, soldier.hex in field.placed, soldier.hex != truck.hex) == (
        "Assault rifle",
        True,
        True,
    )


def test_damage_over_its_armour_wrecks_it_and_it_stops(field, soldier, truck):
    enemy = add(field, "Soldier", "enemies", (30, 5))
    play(field, Seat(actor=soldier.number, vehicle=truck.number))
    left = []
    for _ in range(3):
        play(field, shoot(field, enemy, truck), Dice(rng=Always(10)))
        left.append(truck.structure)
    # DPV 0.7, doubled at close range, less armour 0.5.
    assert left == [Decimal("1.1"), Decimal("0.2"), 0]
    assert (truck.speed_m, soldier.effective_movement) == (0, "stationary")


def test_an_object_is_never_knocked_back_or_down(field, soldier, truck):
    tackle = Collision(actor=soldier.number, target=truck.number, attacker_tackling=True, overrule=True)
    assert assess(field, tackle).odds.bars[1].chances == {"stands": 1}
    play(field, tackle, Dice({Purpose.COLLISION: [99, 0], Purpose.RECOVERY: [1]}))
    assert truck.hex == Hex(5, 6)
