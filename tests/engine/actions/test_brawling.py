"""Holds, the ground, two weapons, shields, first aid and spare rounds."""

import pytest

from campaign.terms import RefusedError
from combat.engine.actions.collision import Collision
from combat.engine.actions.fire import Fire
from combat.engine.actions.grapple import BreakFree, Grapple, LetGo
from combat.engine.actions.move import Move
from combat.engine.actions.reload import Reload
from combat.engine.edits import by_hand, figure_edits, placing
from combat.engine.kinds import offers
from combat.engine.play import assess, play
from combat.engine.tactics import all_shots
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from combat.rules.terms import Kind, Purpose
from tests.engine.field import Always, add, call, choice_of
from tests.engine.players import usual


@pytest.fixture
def guard(field):
    return add(field, "Guard", "party", (5, 5))


@pytest.fixture
def thug(field, guard):
    return add(field, "Thug", "enemies", (5, 6))


@pytest.fixture
def held(field, guard, thug):
    call(field, guard)
    play(field, Grapple(actor=guard.number, target=thug.number), Dice(rng=Always(9, 2)))
    return thug


def modifiers(fight, roll):
    return [{item.key for item in check.modifiers} for check in assess(fight, roll).odds.checks]


def test_a_hold_wounds_nobody_and_roots_both(field, guard, held):
    assert (held.holder, held.sheet.wounds) == (guard, [])
    for figure, why in ((guard, "must let go"), (held, "can only strike or break free")):
        with pytest.raises(RefusedError, match=why):
            play(field, Move(actor=figure.number, place=Hex(8, 8), overrule=True))
    with pytest.raises(RefusedError, match="can only strike or break free"):
        assess(field, usual(field, held, Kind.FIRE))
    assert "close_combat" in assess(field, usual(field, held, Kind.MELEE)).situation.options


def test_breaking_free_is_an_action_and_what_a_tactic_does_first(field, held):
    escape = choice_of(field, held).intent
    assert escape == BreakFree(actor=held.number)
    play(field, escape, Dice(rng=Always(6)))
    assert held.holder
    call(field, held)
    play(field, escape, Dice(rng=Always(7)))
    assert held.holder is None


@pytest.mark.parametrize("ending", ["lets go", "falls", "is knocked back"])
def test_a_hold_ends_when_the_holder(field, guard, held, ending):
    if ending == "is knocked back":
        other = add(field, "Thug", "enemies", (5, 4))
        field.set(guard, facing=0)
        tackle = Collision(actor=other.number, target=guard.number, attacker_tackling=True, overrule=True)
        entry = play(field, tackle, Dice({Purpose.COLLISION: [99, 99], Purpose.RECOVERY: [1, 1]}))
        assert entry.story.result.impacts[1].knock == "knocked_back"
    else:
        play(field, (LetGo if ending == "lets go" else by_hand.KnockDown)(actor=guard.number))
    assert held.holder is None


def test_the_holder_can_throw_him_down_where_he_stands(field, guard, held):
    tackle = Collision(actor=guard.number, target=held.number, attacker_tackling=True, overrule=True)
    field.set(guard.sheet, strength=30)
    field.set(held.sheet, strength=1, skills={})
    play(field, tackle, Dice({Purpose.COLLISION: [99, 0], Purpose.RECOVERY: [1]}))
    assert (held.down, held.hex, held.holder) == (1, Hex(5, 6), guard)


def test_standing_over_someone_who_lies_is_ticked_for_both(field, guard, thug):
    play(field, by_hand.KnockDown(actor=thug.number))
    strike, block = modifiers(field, usual(field, guard, Kind.MELEE))
    assert ("higher" in strike, "grounded" in block) == (True, True)
    strike, block = modifiers(field, usual(field, thug, Kind.MELEE))
    assert ("grounded" in strike, "higher" in block) == (True, True)


def test_a_shield_needs_a_free_hand(field, guard, thug, arm):
    arm(thug, "Shield")
    assert "shield" in modifiers(field, usual(field, guard, Kind.MELEE))[1]
    field.set(thug, weapon=arm(thug, "Spear").number)
    assert "shield" not in modifiers(field, usual(field, guard, Kind.MELEE))[1]


def test_two_weapons_allow_the_attacks_of_both_and_neither_is_in_the_wrong_hand(field, guard, thug):
    field.set(thug, two_weapons=True, wrong_hand=True)
    call(field, thug)
    made = []
    while not made or thug.shots_fired:
        roll = usual(field, thug)
        assert modifiers(field, roll)[0] & {"two_weapons", "wrong_hand"} == {"two_weapons"}
        made.append(play(field, roll, Dice(rng=Always(2))).story.situation.attacker.weapon.name)
    assert made == ["Pocket pistol", "Pocket pistol", "Knife"]
    assert thug.in_hand.name == "Pocket pistol"


def test_all_shots_empties_both_hands(field, guard, thug, arm):
    arm(thug, "Service pistol")
    field.set(thug, two_weapons=True)
    call(field, thug)
    shot = Fire(actor=thug.number, target=guard.number, weapon=thug.weapon)
    assert all_shots.shots_left(field, shot) == 5
    assert len(all_shots.fire_all(field, shot, Always(2))) == 5


@pytest.mark.parametrize(("face", "initiative"), [(10, 1), (2, 0)])
def test_first_aid_is_tried_once_and_eases_initiative(field, guard, thug, face, initiative):
    play(field, by_hand.Injure(actor=guard.number, location="leg", level="light"))
    before = guard.sheet.initiative
    (offer,) = (offer for offer in offers(field, guard) if offer.menu == "First aid")
    aid = offer.intent.model_copy(update={"overrule": True})
    play(field, aid, Dice(rng=Always(face)))
    assert guard.sheet.initiative - before == initiative
    with pytest.raises(RefusedError, match="tried once"):
        play(field, aid, Dice(rng=Always(10)))


def test_reloading_takes_what_is_spare_and_then_a_tactic_draws_another_weapon(field, guard, thug):
    pistol = guard.in_hand
    field.set(pistol, rounds=0, spare=4)
    assert choice_of(field, guard).intent.kind == "reload"
    play(field, Reload(actor=guard.number, weapon=pistol.number))
    assert (pistol.loaded, pistol.spare_rounds) == (4, 0)
    field.set(pistol, rounds=0)
    assert choice_of(field, guard).intent.kind == "draw"


def test_the_map_says_who_is_behind_who_stands_by_and_who_is_within_reach(gm):
    gm.place("Vasquez", 7, 5)
    gm.place("Okafor", 7, 6)
    gm.do(placing.TurnFigure, "Guard 1", facing=0)
    assert gm.modifiers(kind="melee", target="Guard 1")["From behind"] == 3
    assert gm.intent(kind="melee", target="Guard 1").completed(gm.fight).bystanders == (gm["Okafor"].number,)
    far = assess(gm.fight, gm.intent(kind="melee", target="Guard 3"))
    assert "Guard 3 is 6 hexes away. Within reach: Okafor, Guard 1." in [objection.why for objection in far.objections]


def test_the_second_weapon_is_chosen_from_those_that_need_one_hand(gm, arm):
    guard = gm["Guard 1"]
    knife, bow = arm(guard, "Knife"), arm(guard, "Bow")
    gm.edit(figure_edits.set_grip, guard, "two_weapons", True)
    gm.edit(figure_edits.set_second_weapon, guard, knife.number)
    assert guard.second_weapon == knife.number
    with pytest.raises(RefusedError, match="one hand for each"):
        gm.edit(figure_edits.set_second_weapon, guard, bow.number)
