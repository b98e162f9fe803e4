"""Figures that are not human, on a map."""

from decimal import Decimal

import pytest

from campaign.locations import Location
from campaign.terms import RefusedError, WoundLevel
from combat.engine.actions import loot
from combat.engine.actions.blast import Blast
from combat.engine.actions.fire import Fire
from combat.engine.actions.handling import Drop, Take
from combat.engine.board import cover, routes
from combat.engine.edits import by_hand
from combat.engine.play import play
from combat.engine.tactics.prospects import Outlook
from combat.geometry import hexes
from combat.geometry.hexes import Face, Hex
from tests.engine.board.uneven import across
from tests.engine.field import add, call
from tests.engine.tactics.test_search import finds
from tests.engine.tactics.test_tactics import wall


def test_a_low_wall_covers_a_beasts_own_parts_and_hides_a_small_one(field):
    firer, beast = add(field, "Soldier", "party", (10, 0)), add(field, "Thug", "enemies", (10, 10))
    across(field, "low_wall", 10, -1)
    field.set(beast.sheet, body="four_legged")
    assert [piece.covers for piece in cover.cover_against(field, firer, beast)] == [("foreleg", "hind_leg")]
    field.set(beast.sheet, height_m=Decimal("0.8"))
    assert not cover.is_clear(field, cover.eye_of(field, firer), cover.eye_of(field, beast))


def test_a_shot_or_a_blast_meets_a_shell_from_the_rear_alone(field, arm):
    firer, alien = add(field, "Soldier", "party", (10, 0)), add(field, "Thug", "enemies", (10, 8))
    field.set(alien.sheet, body="shelled")
    toward = hexes.direction(alien.hex, firer.hex)
    shot = Fire.usual(field, firer, alien)
    for facing, face in ((toward, Face.FRONT), ((toward + 3) % 6, Face.REAR)):
        field.set(alien, facing=facing, turned=True)
        assert shot.completed(field).situation(field).target.struck_on == face
    assert shot.model_copy(update={"behind": False}).completed(field).situation(field).target.struck_on == Face.FRONT

    grenade = arm(firer, "Grenade")
    for row, face in ((7, Face.REAR), (9, Face.FRONT)):
        throw = Blast(actor=firer.number, weapon=grenade.number, place=Hex(10, row)).completed(field).situation(field)
        assert throw.caught_by(throw.landings[0], 0).struck_on == face


def test_a_tactic_thinks_less_of_a_shot_at_a_shell(field):
    firer, alien = add(field, "Soldier", "party", (10, 0)), add(field, "Thug", "enemies", (10, 8))
    field.set(alien.sheet, body="shelled")

    def worth(facing):
        field.set(alien, facing=facing, turned=True)
        return next(Outlook(field, firer).shots(firer.in_hand, [alien])).worth

    assert worth(3) < worth(0)


@pytest.mark.parametrize(("body", "gets_through"), [("human", True), ("four_legged", False)])
def test_a_beast_opens_no_door(field, body, gets_through):
    wall(field, 6, door=5)
    hunter, _ = add(field, "Thug", "enemies", (3, 5), "charge"), add(field, "Guard", "party", (9, 5))
    field.set(hunter.sheet, body=body)
    assert finds(field, hunter, 4) == gets_through


def test_a_sheets_own_walk_and_run_limit_its_move(field):
    hound = add(field, "Thug", "enemies", (0, 4))
    call(field, hound)

    def route(columns):
        found = routes.to_hex(field, hound, Hex(columns, 4))
        return "too far" if found.objections else found.gait

    assert [route(columns) for columns in (5, 7, 22)] == ["walk", "run", "too far"]
    field.set(hound.sheet, walk_m=Decimal(14), run_m=Decimal(44))
    assert [route(columns) for columns in (7, 22, 23)] == ["walk", "run", "too far"]
    field.set(hound.sheet, walk_m=None, run_m=Decimal(4))
    assert [route(columns) for columns in (2, 3)] == ["walk", "too far"]


def test_a_natural_weapon_is_neither_dropped_nor_looted(field, arm):
    soldier, hound = add(field, "Soldier", "party", (3, 3)), add(field, "Thug", "enemies", (3, 4))
    bite = arm(hound, "Machete", natural=True)
    field.set(hound, weapon=bite.number)
    assert Drop.offers(field, hound) == []
    with pytest.raises(RefusedError, match="the Machete is part of"):
        play(field, Drop(actor=hound.number, item=bite.key))
    play(field, by_hand.Injure(actor=hound.number, location=Location.HEAD, level=WoundLevel.KILL))
    assert [str(found.piece) for found in loot.around(field, soldier)] == ["Pocket pistol", "Knife"]
    with pytest.raises(RefusedError, match="the Machete is part of"):
        play(field, Take(actor=soldier.number, item=bite.key))
