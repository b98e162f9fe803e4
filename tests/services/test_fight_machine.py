"""Random fights, played by intents and saved: the turn's rules hold, and undoing everything restores the start."""

import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import (
    run_state_machine_as_test,
)

from campaign.models import Armour, Weapon
from combat.engine.actions.morale import CheckMorale
from combat.geometry.hexes import Hex
from combat.rules.terms import Kind
from combat.services.characters import equipping
from combat.services.fights import Submission, perform
from tests.services.fight_machine import RandomFight
from tests.services.scene_steps import group_steps, vehicle_steps


def arm_everyone(fight):
    items = [Weapon.objects.get(name="Grenade"), Weapon.objects.get(name="Sword"), Armour.objects.get(name="Shield")]
    for figure in fight.present:
        for item in items if figure.acts else ():
            equipping(item)(fight, figure.sheet)
    fight.say("Everyone is armed.")


@pytest.fixture
def armed(cast, monkeypatch):
    monkeypatch.setattr(RandomFight, "campaign", cast.campaign)
    perform(Submission(cast.campaign, 1, "gm"), arm_everyone)


@pytest.mark.long
def test_random_fights_keep_the_turn_and_undo_exactly(armed):
    # Shrinking a failure takes minutes against a database, and the steps are readable as they are.
    quick = settings(max_examples=6, stateful_step_count=25, phases=[Phase.generate])
    run_state_machine_as_test(RandomFight, settings=quick)


def test_the_machines_steps_go_through_and_are_not_merely_refused(armed):
    machine = RandomFight()
    machine.begin()
    machine.attack_a_hex(seed=1, place=Hex(4, 4), kind=Kind.AREA_FIRE)
    machine.wait_with_two_weapons(seed=1, step_in=True)
    machine.wrestle(seed=1, let_go=True)
    machine.wrestle(seed=1, let_go=False)
    machine.shake_a_group(seed=1, answer=CheckMorale)
    machine.attack_a_hex(seed=1, place=Hex(8, 1), kind=Kind.BLAST)
    machine.set_the_scene(seed=1, steps=group_steps)
    for seed in (1, 2):
        machine.set_the_scene(seed=seed, steps=vehicle_steps)
    machine.teardown()
    assert machine.reached >= {
        *("area_fire", "crossing", "blast", "wait", "step_in", "second_weapon", "grapple", "let_go", "break_free"),
        *("morale", "copies", "regroup", "reserve", "bring_in", "object", "vehicle", "mount", "seat", "expose"),
        *("repair_vehicle", "save_vehicle", "unmount"),
    }
