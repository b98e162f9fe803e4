"""Climbs, rough ground, water, falls, higher ground, and doors that are locked or secret."""

from decimal import Decimal

import pytest

from campaign.terms import RefusedError
from combat.engine.actions.collision import Collision
from combat.engine.actions.door import WorkDoor, swing_thin_door
from combat.engine.actions.drive import Drive
from combat.engine.actions.melee import Strike
from combat.engine.actions.move import Move
from combat.engine.actions.place import Place
from combat.engine.board import routes
from combat.engine.edits import roster
from combat.engine.history import corrections
from combat.engine.history.history import History
from combat.engine.kinds import intent_of
from combat.engine.play import assess, play
from combat.engine.state.figure import FigureRole
from combat.engine.tactics import tactics
from combat.geometry import hexsets
from combat.geometry.hexes import Hex
from combat.geometry.plane import centre
from combat.rules.dice import Dice
from tests.engine.board.uneven import across, brush, deep, draw, row_of
from tests.engine.field import Always, add, call, choice_of
from tests.engine.gm import told


@pytest.fixture
def walker(field):
    figure = add(deep(field), "Thug", "enemies", (4, 2))
    call(field, figure)
    return figure


def going(fight, figure, row):
    weighed = assess(fight, Move(actor=figure.number, place=Hex(4, row)))
    return [item.why for item in weighed.objections] or (weighed.route.total_m, weighed.route.gait)


@pytest.mark.parametrize(
    ("kind", "height_m", "expected"),
    [
        ("height", 0.5, (8, "walk")),
        # Up, and down again.
        ("crate", 1.5, (18, "run")),
        ("height", -1, (18, "run")),
        ("rough", 0, (10, "walk")),
        ("height", 1.6, ["Higher ground is in the way."]),
        ("height", -3, ["A drop is in the way."]),
        ("no_floor", 0, ["Deep water or a chasm is in the way."]),
    ],
)
def test_what_a_strip_of_ground_costs(field, walker, kind, height_m, expected):
    brush(field, kind, *row_of(4), height_m=height_m)
    assert going(field, walker, 6) == expected


@pytest.mark.parametrize(
    ("kind", "expected"), [("low_wall", (13, "run")), ("window", (13, "run")), ("bars", ["Bars are in the way."])]
)
def test_what_a_line_costs(field, walker, kind, expected):
    across(field, kind, 4, 0.5)
    assert going(field, walker, 6) == expected


def test_stairs_make_any_height_free(field, walker):
    brush(field, "height", *row_of(4), *row_of(5), height_m=6)
    brush(field, "stairs", (4, 3))
    assert going(field, walker, 5) == (6, "walk")


def test_a_climb_counts_against_the_rest_of_the_move(field, walker):
    across(field, "low_wall", 2, 0.5)
    play(field, Move(actor=walker.number, place=Hex(4, 3)))
    assert (walker.stride.movement, going(field, walker, 14)) == ("walking", (29, "run"))
    assert going(field, walker, 15) == [f"{walker.label} can run 30 m in an action, and this makes 31 m."]
    reach = routes.reach(field, walker)
    assert [hexsets.has(reach[gait], Hex(4, row)) for gait in reach for row in (4, 5, 14, 15)] == [
        1,
        0,
        0,
        0,
        1,
        1,
        1,
        0,
    ]


def test_a_vehicle_goes_round_a_climb_and_nobody_is_put_in_the_water(field, walker):
    truck = roster.add_extra(field, FigureRole.OBJECT, "Truck", Decimal(7))
    field.set(truck, hex=Hex(8, 2))
    brush(field, "crate", (8, 4), height_m=1)
    across(field, "low_wall", 8, 0.5)
    assert Hex(8, 4) not in Drive(actor=truck.number, place=Hex(8, 6)).route(field).path
    assert [item.why for item in Drive(actor=truck.number, place=Hex(8, 10)).objections(field)]
    brush(field, "no_floor", (4, 3), walker.hex)
    assert field.site.painted(walker.hex) is None
    with pytest.raises(RefusedError, match="deep water or a chasm"):
        play(field, Place(actor=walker.number, place=Hex(4, 3)))


@pytest.mark.parametrize(
    ("height_m", "higher", "reaches"),
    [(0.4, None, True), (0.5, "target", True), (-1.5, "attacker", True), (1.6, "target", False)],
)
def test_higher_ground_in_melee(field, walker, height_m, higher, reaches):
    other = add(field, "Guard", "party", (4, 3))
    brush(field, "height", other.hex, height_m=height_m)
    strike = Strike(actor=walker.number, target=other.number)
    assert (strike.completed(field).higher, not assess(field, strike).objections) == (higher, reaches)


def shove(fight, mover, other, face):
    """A tackle, with dice by which the other is knocked `back` or `stands`."""
    tackle = Collision(actor=mover.number, target=other.number, attacker_tackling=True, own_attacker_value=-12)
    impact = assess(fight, tackle).odds.impacts[1]
    faces = {"back": impact.knock_back, "stands": 99}
    assert impact.knock_down < impact.knock_back < 99
    return tackle, Dice({"collision": [99, faces[face]]}, Always(1))


@pytest.mark.parametrize(("height_m", "falls"), [(1.5, False), (3, True), (10, True)])
def test_knocked_off_a_roof_he_falls(field, walker, height_m, falls):
    other = add(field, "Commando", "party", (4, 3))
    brush(field, "height", (4, 1), walker.hex, other.hex, height_m=height_m)
    result = play(field, *shove(field, walker, other, "back")).story.result
    assert (other.hex, other.posture == "lying") == (Hex(4, 4), falls)
    assert [hit.damage for hit in result.hits] == ([Decimal("0.2") * height_m] if falls else [])
    assert all("against no armour: blunt" in hit.steps[1] for hit in result.hits)
    assert bool(other.sheet.stun) == falls


def test_a_parapet_keeps_him_on_the_roof(field, walker):
    other = add(field, "Guard", "party", (4, 3))
    brush(field, "height", (4, 1), walker.hex, other.hex, height_m=3)
    across(field, "low_wall", 3)
    entry = play(field, *shove(field, walker, other, "back"))
    assert (other.hex, entry.story.result.hits) == (Hex(4, 3), ())
    assert "stopped by a low wall" in told(entry)


def test_knocked_into_the_water_he_is_out_until_placed_or_corrected(field, walker):
    other = add(field, "Guard", "party", (4, 3))
    brush(field, "no_floor", (4, 4))
    _, stands = shove(field, walker, other, "stands")
    entry = play(field, *shove(field, walker, other, "back"))
    assert (other.hex, other.able, tactics.is_decided(field)) == (None, False, True)
    placed = field.copy()
    play(placed, Place(actor=other.number, place=Hex(9, 9)))
    assert placed.figures[other.number].able
    corrections.correct(History(field, field.entries), entry, intent_of(entry), stands)
    assert (other.hex, other.able) == (Hex(4, 3), True)


@pytest.mark.parametrize("kind", ["door", "locked_door", "secret_door"])
def test_tactics_open_only_an_ordinary_door_and_the_gm_opens_any(field, walker, kind):
    add(field, "Guard", "party", (4, 6))
    across(field, "wall", 2)
    x, y = centre(walker.hex, 2)
    draw(field, kind, x - 1, y + 1, x + 1, y + 1)
    (door,) = field.site.doors
    assert choice_of(field, walker).intent.kind == ("door" if kind == "door" else "pass")
    play(field, WorkDoor(actor=walker.number, door=door))
    assert field.site.doors[door].open == (kind == "door")
    for _ in range(1 if kind == "door" else 2):
        swing_thin_door(field, door)
    assert choice_of(field, walker).intent.kind == "door"


def test_tactics_climb_to_an_enemy_and_count_it(field, walker):
    field.set(walker, tactic="charge")
    add(field, "Guard", "party", (4, 25))
    across(field, "low_wall", 5, 0.5)
    move = choice_of(field, walker).intent
    assert (move.place, assess(field, move).objections) == (Hex(4, 14), [])
