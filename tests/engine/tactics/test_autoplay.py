"""Play NPCs does nothing that the GM has not asked for."""

import pytest

from campaign.locations import Location
from campaign.terms import RefusedError, Tactic, WoundLevel
from combat.engine.actions.morale import DeclineMorale
from combat.engine.edits import by_hand, figure_edits, tactic_edits
from combat.engine.forecast import forecast
from combat.engine.play import play
from combat.engine.tactics import autoplay, tactics
from combat.engine.upkeep import groups
from combat.engine.upkeep.log import close
from combat.rules.dice import Dice
from tests.engine.field import Always, add, call
from tests.engine.players import named, usual


def press(fight, figure, **options):
    """Gives the attackers, their targets, and the summary's sentence."""
    call(fight, figure)
    rolls = [
        entry.story.situation for entry in autoplay.play_npcs(fight, Always(2), **options) if entry.story.situation
    ]
    story = fight.entries[-1].story
    said = "".join(story.names[part] if isinstance(part, int) else part for part in story.words)
    return {roll.attacker.name for roll in rolls}, {roll.aimed_at[0].name for roll in rolls}, said


def test_an_unplaced_figure_does_not_attack_and_the_gm_is_told(field):
    add(field, "Soldier", "party", (10, 5))
    guard = add(field, "Guard", "enemies", None)
    attackers, _, said = press(field, guard)
    assert attackers == set()
    assert f"{guard.label} is waiting to be placed on the map." in said


def test_an_unplaced_figure_is_not_attacked(field):
    placed, _ = add(field, "Soldier", "party", (10, 5)), add(field, "Thug", "party", None)
    assert press(field, add(field, "Guard", "enemies", (40, 5)))[1] == {placed.label}


def test_a_forecast_leaves_out_whoever_is_not_placed_and_says_so(field):
    add(field, "Soldier", "party", (10, 5))
    away = add(field, "Guard", "enemies", None)
    with pytest.raises(RefusedError, match=f"Left out until placed on the map: {away.label}"):
        forecast.require_contest(field)
    add(field, "Guard", "enemies", (14, 5))
    tally = forecast.play_runs(forecast.opening(field), 1, range(5))
    assert {ending.winner for ending in tally.endings} <= {"party", "enemies"}
    assert away.number not in (*tally.wounded, *tally.rounds)


@pytest.fixture
def ambusher(field):
    add(field, "Soldier", "party", (10, 5))
    figure = add(field, "Guard", "enemies", (14, 5))
    figure_edits.set_hidden(field, figure, True)
    close(field)
    return figure


def test_a_hidden_figure_holds_fire_and_the_summary_says_so(field, ambusher):
    attackers, _, said = press(field, ambusher)
    assert (attackers, ambusher.hex, ambusher.waiting) == (set(), (14, 5), True)
    assert f"{ambusher.label} is hidden, and holding fire." in said


@pytest.mark.parametrize("how", ["revealed", "told", "played by hand", "played by tactic"])
def test_only_the_gm_springs_an_ambush(field, ambusher, how):
    if how == "revealed":
        figure_edits.set_hidden(field, ambusher, False)
    elif how == "told":
        tactic_edits.set_ambush(field, [ambusher], attack=True)
    elif how == "played by hand":
        play(field, usual(field, ambusher), Dice(rng=Always(2)))
    else:
        assert press(field, ambusher, one_action=True)[0] == {ambusher.label}
    close(field)
    assert press(field, ambusher)[0] == {ambusher.label}


def test_a_figure_who_is_hidden_again_holds_fire_again(field, ambusher):
    tactic_edits.set_ambush(field, [ambusher], attack=True)
    figure_edits.set_hidden(field, ambusher, False)
    figure_edits.set_hidden(field, ambusher, True)
    assert tactics.lies_in_wait(ambusher)


def test_a_morale_check_that_is_already_due_comes_first(fight):
    for label in ("Guard 1", "Guard 2"):
        play(fight, by_hand.Injure(actor=named(fight, label).number, location=Location.HEAD, level=WoundLevel.KILL))
    survivor = named(fight, "Guard 3")
    with pytest.raises(RefusedError, match="a morale check is due for Guard × 3"):
        press(fight, survivor)
    play(fight, DeclineMorale(group=next(iter(groups.shaken(fight)))))
    assert autoplay.play_npcs(fight, Always(2))


def test_a_press_stops_at_a_figure_played_by_hand(gm):
    gm.fight.set(gm.fight.encounter, movement_follows_map=True)
    while not autoplay.is_due(gm.fight):
        gm.next()
    gm.edit(tactic_edits.set_tactic, gm["Guard 2"], Tactic.BY_HAND)
    autoplay.play_npcs(gm.fight, gm.rng)
    assert gm.up[0] == "Guard 2"
