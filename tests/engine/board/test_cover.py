"""Which parts are behind what, and what that does to a shot, a burst and a blast."""

from decimal import Decimal
from fractions import Fraction

import pytest

from campaign.locations import HUMAN_LOCATIONS, Location
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.blast import Blast
from combat.engine.actions.fire import Fire
from combat.engine.actions.move import ChangePosture, Move
from combat.engine.actions.place import Place
from combat.engine.board import cover, fog
from combat.engine.board.exposure import exposure
from combat.engine.board.ground import Ground
from combat.engine.edits import figure_edits, lifetime, maps
from combat.engine.play import assess, play
from combat.engine.state.encounter import Fog
from combat.engine.upkeep.log import close
from combat.geometry import hexsets
from combat.geometry.hexes import Hex, Terrain
from combat.geometry.plane import centre
from combat.rules.dice import Dice
from combat.rules.terms import Option, Posture
from tests.engine.board.uneven import across, brush, deep, draw, row_of
from tests.engine.field import Always, add, call, choice_of, paint

LEGS = {"lower_torso", "leg", "foot"}
EVERYTHING = set(HUMAN_LOCATIONS)


@pytest.fixture
def duel(field):
    """A soldier, and 20 m down the map a guard."""
    return add(deep(field), "Soldier", "party", (4, 2)), add(field, "Guard", "enemies", (4, 12))


@pytest.fixture
def walled(field, duel):
    """The guard is 1 m behind a low wall."""
    across(field, "low_wall", 11)
    return duel


def behind(fight, firer, target):
    return {piece.name: set(piece.covers) for piece in cover.cover_against(fight, firer, target)}


def shot(fight, firer, target, **choices):
    call(fight, firer)
    return Fire(actor=firer.number, target=target.number, weapon=firer.weapon, **choices)


@pytest.mark.parametrize(
    ("posture", "roof_m", "covered"),
    [("standing", 0, LEGS), ("kneeling", 0, LEGS | {"upper_torso"}), ("lying", 0, EVERYTHING), ("kneeling", 6, LEGS)],
)
def test_the_examples_of_the_rules(field, walled, posture, roof_m, covered):
    firer, target = walled
    field.set(target, posture=Posture(posture))
    brush(field, "height", firer.hex, height_m=roof_m)
    assert behind(field, firer, target) == {"low wall": covered}
    assert Ground(field).sees(firer, target) == Ground(field).sees(target, firer) == (covered != EVERYTHING)


@pytest.mark.parametrize("posture", Posture)
def test_walking_round_it_defeats_it(field, walled, posture):
    firer, target = walled
    field.set(target, posture=posture)
    field.set(firer, hex=Hex(4, 22))
    assert behind(field, firer, target) == {}


def test_a_taller_figure_shows_more(field, walled):
    firer, target = walled
    field.set(target.sheet, height_m=Decimal(4))
    assert behind(field, firer, target) == {"low wall": {"foot"}}


def test_cover_leaves_the_chance_to_hit_and_stops_what_lands_on_it(field, duel):
    fire = shot(field, *duel)
    before = assess(field, fire).odds
    across(field, "low_wall", 11)
    odds = assess(field, fire).odds
    hit = odds.checks[0].chance
    assert hit == before.checks[0].chance
    assert (odds.bars[0].chances["cover"], odds.bars[0].clear) == (hit * Fraction(4, 10), hit * Fraction(6, 10))
    assert sum(odds.bars[0].chances.values()) == 1
    (stopped,) = play(field, fire, Dice(rng=Always(10, 8))).story.result.hits
    assert (stopped.cover, stopped.stopped, duel[1].sheet.wounds) == ("low wall", True, [])


def test_the_gm_sets_it_aside(field, duel):
    _firer, target = duel
    before = assess(field, shot(field, *duel)).odds.bars
    across(field, "window", 11)
    assert assess(field, shot(field, *duel, waived=(f"{target.number}:cover",))).odds.bars == before


@pytest.mark.parametrize(("armour", "left"), [(0, "1.6"), (0.5, "1.1")])
def test_what_gets_through_goes_on_to_the_body(field, duel, arm, armour, left):
    firer, _target = duel
    across(field, "low_wall", 11, armour=armour)
    field.set(firer, weapon=arm(firer, "Assault rifle", dpv=Decimal("0.8")).number)
    (hit,) = play(field, shot(field, *duel), Dice(rng=Always(10, 8))).story.result.hits
    assert (hit.wound, hit.cover, hit.stopped) == ("light", "low wall", False)
    assert f"force {left}," in hit.steps[1]


def test_cover_set_by_hand_passes_no_blow_on_and_stays_where_he_was(field, duel):
    firer, target = duel
    figure_edits.take_cover(field, target, Decimal(2), [Location.LEG])
    (hit,) = play(field, shot(field, *duel), Dice(rng=Always(10, 8, 1))).story.result.hits
    assert (hit.stopped, target.sheet.stun) == (True, 0)
    call(field, target)
    play(field, Move(actor=target.number, place=Hex(4, 13)))
    assert target.cover is None
    figure_edits.take_cover(field, firer, Decimal(2), [Location.LEG])
    play(field, Place(actor=firer.number, place=Hex(4, 0)))
    assert firer.cover is None


@pytest.mark.parametrize(
    ("ends", "covers"),
    [
        ((0.5, -1, 9, -1), True),
        # The end is too far from the line, too far from him, or behind him.
        ((1.2, -1, 9, -1), False),
        ((0.5, -2.5, 9, -2.5), False),
        ((0.5, 1, 9, 1), False),
    ],
)
def test_a_corner_covers_half_of_him(field, duel, ends, covers):
    x, y = centre(duel[1].hex, 2)
    draw(field, "wall", x + ends[0], y + ends[1], x + ends[2], y + ends[3])
    assert behind(field, *duel) == ({"corner": LEGS | {"off_arm"}} if covers else {})


def test_a_joint_in_a_straight_wall_is_no_corner_but_a_doorpost_is(field, duel):
    x, y = centre(duel[1].hex, 2)
    draw(field, "wall", x + 0.7, 0, x + 0.7, y - 1)
    draw(field, "wall", x + 0.7, y - 1, x + 0.7, 50)
    assert behind(field, *duel) == {}
    draw(field, "door", x - 0.7, y - 0.5, x + 0.7, y - 0.5, open=True)
    assert set(behind(field, *duel)) == {"corner"}


def test_solid_ground_has_corners_but_not_along_its_face(field, duel):
    paint(field, [Hex(5, row) for row in range(12)], Terrain.WALL)
    assert set(behind(field, *duel)) == {"corner"}
    paint(field, [Hex(5, 12)], Terrain.WALL)
    assert behind(field, *duel) == {}


@pytest.mark.parametrize(
    ("kind", "place", "height_m", "covered"),
    [
        ("crate", (4, 11), 1, {"crate": LEGS}),
        ("height", (4, 12), -1, {"side of the trench": LEGS}),
        ("height", (4, 12), 6, {"roof's edge": {"foot"}}),
        ("height", (4, 7), 3, {"raised ground": EVERYTHING}),
    ],
)
def test_the_ground_itself_covers(field, duel, kind, place, height_m, covered):
    brush(field, kind, place, height_m=height_m)
    assert behind(field, *duel) == covered


def test_bars_hide_nothing_and_a_wall_hides_all_but_from_above_its_height(field, duel):
    firer, target = duel
    across(field, "bars", 6)
    assert behind(field, *duel) == {}
    across(field, "wall", 6, height_m=2)
    assert [item.why for item in assess(field, shot(field, *duel)).objections] == [
        f"The wall hides {target.label} from {firer.label}."
    ]
    brush(field, "height", firer.hex, height_m=6)
    assert behind(field, *duel) == {}
    assert assess(field, shot(field, *duel)).situation.range_m == Decimal("20.9")
    across(field, "wall", 6, armour=1)
    assert [(piece.name, piece.value) for piece in cover.cover_against(field, *duel)] == [("wall", 1)]


def test_fog_hides_a_man_who_lies_behind_it_and_shows_the_ground(field, walled):
    _, target = walled
    maps.set_fog(field, Fog.SIGHT)
    close(field)
    assert target.number not in fog.out_of_sight(field)
    call(field, target)
    play(field, ChangePosture(actor=target.number, posture="lying"))
    assert target.number in fog.out_of_sight(field)
    assert hexsets.has(fog.view(field).lit, target.hex)
    lifetime.end(field, field.entries)
    assert target.hidden


def test_fog_shows_a_giant_behind_a_wall_that_hides_a_man(field, duel):
    _, target = duel
    across(field, "wall", 11, height_m=2.5)
    maps.set_fog(field, Fog.SIGHT)
    assert target.number in fog.out_of_sight(field)
    field.set(target.sheet, height_m=Decimal(4))
    assert target.number not in fog.out_of_sight(field)


def test_covering_fire_pins_a_man_behind_a_wall(field, walled):
    firer, target = walled
    field.set(target, posture=Posture.LYING)
    call(field, firer)
    opening = play(field, AreaFire(actor=firer.number, weapon=firer.weapon, place=target.hex), Dice(rng=Always(2)))
    assert opening.story.situation.targets == ()
    call(field, target)
    play(field, ChangePosture(actor=target.number, posture="standing"), Dice(rng=Always(2)))
    (crossing,) = (entry for entry in field.entries if entry.story.is_reaction)
    (fired_at,) = crossing.story.situation.targets
    assert [set(piece.covers) for piece in fired_at.cover] == [LEGS]


def test_a_blast_looks_from_the_ground_where_it_lands(field, arm):
    thrower, target = add(deep(field), "Soldier", "party", (4, 7)), add(field, "Guard", "enemies", (4, 12))
    across(field, "low_wall", 11)
    call(field, thrower)
    grenade = arm(thrower, "Grenade").number

    def covered(place):
        situation = assess(field, Blast(actor=thrower.number, weapon=grenade, place=Hex(*place))).situation
        caught = situation.caught_by(situation.landings[0], 0)
        assert caught.key == target.number
        return {part for piece in caught.cover for part in piece.covers}

    assert (covered((4, 11)), covered((4, 13))) == (EVERYTHING, set())


@pytest.mark.parametrize(("height_m", "blind", "objects"), [(1, False, False), (2.9, True, False), (3, False, True)])
def test_a_grenade_is_lobbed_blind_over_anything_under_three_metres(field, arm, height_m, blind, objects):
    thrower = add(deep(field), "Soldier", "party", (4, 7))
    brush(field, "height", *row_of(10), height_m=height_m)
    call(field, thrower)
    weighed = assess(field, Blast(actor=thrower.number, weapon=arm(thrower, "Grenade").number, place=Hex(4, 12)))
    assert (Option.BLIND in weighed.situation.options, bool(weighed.objections)) == (blind, objects)


def test_a_move_is_weighed_against_each_enemy_in_sight(field, walled):
    firer, target = walled
    assert [item.covered for item in exposure(field, target, Hex(4, 12))] == [Fraction(4, 10)]
    assert [item.covered for item in exposure(field, target, Hex(4, 10))] == [0]
    field.set(target, hex=Hex(4, 10), posture=Posture.LYING)
    assert [item.covered for item in exposure(field, target, Hex(4, 12))] == [None]
    field.set(firer, hidden=True)
    assert exposure(field, target, Hex(4, 10)) == []


def test_tactics_prefer_the_man_in_the_open(field, walled):
    firer, _ = walled
    in_the_open = add(field, "Guard", "enemies", (15, 2))
    field.set(walled[1], posture=Posture.KNEELING)
    assert choice_of(field, firer).intent.target == in_the_open.number
