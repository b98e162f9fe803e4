"""Forecasts against duels whose answer can be worked out, and a simulation against the fight that it stands for."""

from decimal import Decimal
from fractions import Fraction
from math import sqrt

import pytest

from campaign.terms import RefusedError, WeaponType
from combat.engine.edits import roster
from combat.engine.forecast import forecast, reinforcements
from combat.engine.forecast.endings import DRAW, Ending, Tally, interval
from combat.engine.state.belongings import WeaponItem, issued
from combat.engine.state.encounter import EncounterState
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import read
from combat.engine.state.sheet import Sheet
from combat.engine.state.sides import Side
from combat.engine.upkeep.log import close
from tests.engine.players import named, unlogged_copy

RUNS = 500


def duel(fight, party, enemy, range_m=5):
    """Each is (Coolness, skill). They fire once an action, any wound is fatal, and a fumble is only a miss."""
    book = fight.book.with_rulings({"fumble_rule": "simple"})
    duel = Fight(fight.campaign, {}, EncounterState("Duel", range_m=Decimal(range_m)), book, "duel")
    gun = WeaponItem("Gun", WeaponType.SIDEARM, dpv=Decimal(50), range_m=Decimal(10))
    for side, (coolness, skill) in {Side.PARTY: party, Side.ENEMIES: enemy}.items():
        sheet = duel.create(Sheet(book, side, coolness=coolness, life=1, consciousness=1, skills={"Sidearm": skill}))
        roster.enlist(duel, Figure(sheet, side, side=side, weapon=duel.give(sheet, issued(gun)).number))
    return forecast.opening(duel)


def agrees(count, chance):
    """Within three standard deviations."""
    return abs(count - RUNS * chance) <= 3 * sqrt(RUNS * chance * (1 - chance))


# At close range a shot needs 6, so it hits (5 + skill) times in ten.
@pytest.mark.parametrize(
    ("party", "enemy", "wins", "all_four_miss"),
    [
        # They alternate: 0.5 / (1 - 0.5 * 0.5).
        ((6, 0), (5, 0), Fraction(2, 3), Fraction(1, 16)),
        # The better shot goes second: 0.5 / (1 - 0.5 * 0.2).
        ((6, 0), (5, 3), Fraction(5, 9), Fraction(1, 100)),
        # Both of the enemy's actions come first: 0.25 * 0.84 / (1 - 0.25 * 0.16).
        ((3, 1), (9, 0), Fraction(7, 32), Fraction(4, 100)),
    ],
)
def test_a_duel_is_forecast_as_it_works_out(fight, party, enemy, wins, all_four_miss):
    start = duel(fight, party, enemy)
    tally = forecast.play_runs(start, 1, range(RUNS))
    ours, theirs = start.figures
    assert agrees(tally.wins("party"), wins)
    assert agrees(tally.lengths[1], 1 - all_four_miss)
    assert tally.wins("party") + tally.wins("enemies") == tally.runs == RUNS
    assert tally.killed == tally.out == tally.wounded == {ours: tally.wins("enemies"), theirs: tally.wins("party")}
    assert tally.mourned == tally.wins("enemies")
    assert tally.rounds.total() == tally.rolls


def test_a_fight_that_nobody_can_end_is_a_draw_after_twenty_turns(fight):
    start = duel(fight, (6, 0), (5, 0), range_m=5000)
    assert forecast.play_runs(start, 1, range(2)).endings == {Ending(DRAW, 20): 2}


def test_runs_add_up_alike_however_they_are_shared_out(fight):
    start, pieces = duel(fight, (6, 0), (5, 0)), Tally()
    for runs in (range(25, 40), range(3), range(3, 25)):
        pieces.add(forecast.play_runs(start, 7, runs))
    assert pieces == forecast.play_runs(start, 7, range(40)) != forecast.play_runs(start, 8, range(40))


def state(fight):
    rows = fight.entities().items()
    return {key: [read(row, field) for field in row.TRACKED] for key, row in rows}


@pytest.mark.parametrize("follows_map", [True, False])
def test_a_simulation_ends_as_the_same_fight_does_with_nothing_remembered(fight, follows_map):
    fight.encounter.movement_follows_map = follows_map
    start = forecast.opening(fight)
    before = state(start)
    for run in range(4):
        quick, plain = unlogged_copy(start), start.copy()
        assert forecast.play_out(quick, 1, run) == forecast.play_out(plain, 1, run)
        assert state(quick) == state(plain) != before
    assert state(start) == before


def test_the_gunner_of_a_wrecked_vehicle_has_its_gun_no_more(armed):
    truck, gunner = named(armed, "Truck"), named(armed, "Okafor")
    armed.set(gunner, vehicle=truck.number, weapon=truck.sheet.weapons[0].number)
    close(armed)
    run = unlogged_copy(armed)
    assert run.figure(gunner.number).in_hand is not None
    run.set(run.figure(truck.number), damage=truck.structure)
    assert run.figure(gunner.number).in_hand is None


def test_the_interval_is_wilsons():
    assert interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert interval(10, 10) == pytest.approx((0.7225, 1), abs=1e-4)


def test_allies_win_with_the_party_and_one_side_is_no_contest(fight):
    guards = reinforcements.kinds(fight)["Guard"]
    fight.set(guards[0], side=Side.ALLIES)
    fight.set(guards[1], side=Side.RIVALS)
    assert forecast.camps(fight) == ["party", "enemies", "rivals"]
    for figure in fight.present:
        if figure.side in (Side.ENEMIES, Side.RIVALS):
            fight.set(figure, side=Side.NEUTRAL)
    with pytest.raises(RefusedError, match="two opposed sides"):
        forecast.require_contest(fight)


def test_a_hidden_attacker_gives_himself_away_and_can_be_beaten(fight):
    start = duel(fight, (6, 0), (5, 0))
    _, ambusher = start.present
    start.set(ambusher, hidden=True)
    # The party's first action is lost, and then they alternate: 0.5 * 2 / 3.
    assert agrees(forecast.play_runs(start, 1, range(RUNS)).wins("party"), Fraction(1, 3))
