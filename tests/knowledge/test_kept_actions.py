"""A player who acts freely may begin a turn while unseen figures still have actions left in the one before."""

import pytest

from combat.engine.actions import order
from combat.engine.actions.fire import Fire
from combat.engine.actions.move import Move
from combat.engine.actions.wait import Wait
from combat.engine.board import pace
from combat.engine.play import play
from combat.engine.tactics import autoplay
from combat.engine.upkeep.log import close
from combat.engine.upkeep.turning import turning
from combat.geometry.hexes import Hex
from combat.knowledge.known import known_to
from combat.knowledge.visibility import Audience
from combat.rules.dice import Dice
from tests.engine.field import Always, add, bystander


@pytest.fixture
def hero(field):
    figure = add(field, "Guard", "party", (1, 1))
    field.set(figure.sheet, coolness=8)
    return figure


@pytest.fixture
def lurker(field, hero):
    """Slower than the hero, in a turn that has just begun."""
    figure = add(field, "Guard", "enemies", (20, 1))
    field.set(figure.sheet, coolness=2)
    field.set(figure, hidden=True)
    with turning(field) as turn:
        turn.begin()
    close(field)
    return figure


def goes_ahead(fight, hero, lurker, intent=None):
    known = known_to(Audience(False, frozenset([hero.number]), frozenset([lurker.number])), fight)
    assert known.fight.up.number == hero.number
    if ahead := known.go_ahead(fight, known.fight.up, hasty=False):
        play(fight, ahead)
    play(fight, intent or order.Pass(actor=hero.number), Dice(rng=Always(2)))


def kept(figure):
    return sum(action.kept for action in figure.actions)


def test_no_action_is_lost_however_many_turns_go_by(field, hero, lurker):
    first = field.encounter.turn
    for _ in range(7):
        goes_ahead(field, hero, lurker)
    assert (field.encounter.turn, kept(lurker)) == (first + 3, 6)
    count, floor = field.encounter.count, field.encounter.floor
    for _ in range(6):
        assert (field.up, field.encounter.count, field.encounter.floor) == (lurker, count, floor)
        play(field, order.Pass(actor=lurker.number))
    assert field.up is hero
    assert [action.index for action in lurker.actions if action.pending] == [0, 1]


def test_play_npcs_plays_them_first_even_while_a_player_is_up(field, hero, lurker):
    friend = bystander(field, (1, 9))
    for _ in range(2):
        goes_ahead(field, hero, lurker)
    goes_ahead(field, hero, lurker, Fire(actor=hero.number, target=friend.number, weapon=hero.weapon))
    assert (field.up, kept(lurker)) == (hero, 2)
    autoplay.play_npcs(field, Always(2))
    assert (field.up, hero.shots_fired, kept(lurker)) == (hero, 1, 0)


def test_a_move_that_was_begun_does_not_start_afresh(field, hero, lurker):
    for _ in range(2):
        goes_ahead(field, hero, lurker)
    play(field, Move(actor=lurker.number, place=Hex(18, 1)))
    goes_ahead(field, hero, lurker)
    assert (field.up, pace.in_next_action(field, lurker).steps) == (lurker, 2)


def test_a_kept_action_can_wait(field, hero, lurker):
    for _ in range(3):
        goes_ahead(field, hero, lurker)
    play(field, order.Pass(actor=lurker.number))
    play(field, Wait(actor=lurker.number))
    assert (field.up, lurker.waiting) == (hero, True)


def test_a_hasty_attack_is_not_stopped_by_an_action_that_was_kept(field, hero, lurker):
    friend = bystander(field, (1, 9))
    for _ in range(2):
        goes_ahead(field, hero, lurker)
    goes_ahead(field, hero, lurker, Fire(actor=hero.number, target=friend.number, weapon=hero.weapon, hasty=True))
    assert (hero.actions[0].shift, kept(lurker)) == ("hasty", 2)
