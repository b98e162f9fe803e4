"""Who sees whom after dark and through smoke, and what that does to a shot."""

import random

import pytest

from campaign.terms import RefusedError
from combat.engine.actions import order
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.blast import Blast
from combat.engine.actions.blind_fire import BlindFire
from combat.engine.actions.fire import Fire
from combat.engine.actions.move import Move
from combat.engine.actions.torch import WorkTorch
from combat.engine.board import fog, light, sightings
from combat.engine.edits import duplication, maps
from combat.engine.kinds import offers
from combat.engine.play import assess, close_edit, play
from combat.engine.state.encounter import Fog
from combat.geometry import hexsets
from combat.geometry.hexes import Hex
from combat.geometry.plane import Point, centre
from combat.rules.dice import Dice
from combat.rules.terms import Option
from tests.engine.board.night import FLARE, GOGGLES, SMOKE, TORCH, darken, give, let_it_be, put
from tests.engine.board.uneven import across, deep, roughen
from tests.engine.field import Always, add, call, choice_of, killing


@pytest.fixture
def duel(field):
    """A soldier, and 20 m down the map a guard."""
    field.set(field.encounter, fog_declined=False)
    return add(deep(field), "Soldier", "party", (4, 2)), add(field, "Guard", "enemies", (4, 12))


@pytest.fixture
def night(field, duel):
    let_it_be(field, "night")
    return duel


def sees(fight, viewer, other):
    return sightings.in_sight(fight, viewer, viewer.hex, other, other.hex)


def shot(fight, firer, target, **choices):
    call(fight, firer)
    return Fire(actor=firer.number, target=target.number, weapon=firer.weapon, **choices)


def penalty(fight, intent):
    modifiers = assess(fight, intent).odds.checks[0].modifiers
    return sum(item.value for item in modifiers if item.key == "target_dim" and not item.cancelled)


def throw(fight, thrower, item, place, face=10):
    weapon = give(fight, thrower, item)
    call(fight, thrower)
    play(fight, Blast(actor=thrower.number, weapon=weapon.number, place=Hex(*place)), Dice(rng=Always(face, 1)))
    return weapon


def end_action(fight):
    play(fight, order.Pass(actor=fight.up.number))


@pytest.mark.parametrize(
    ("time_of_day", "lamp_row", "has_goggles", "seen", "modifier"),
    [
        *(("day", None, False, True, 0), ("dusk", None, False, True, -2), ("dusk", None, True, True, 0)),
        *(("dusk", 14, False, True, 0), ("night", 14, False, True, 0), ("night", 15, False, True, -2)),
        *(("night", 16, False, True, -2), ("night", 16, True, True, 0), ("night", 17, False, False, -2)),
        ("night", None, True, True, -2),
    ],
)
def test_a_lamp_is_bright_to_its_radius_and_dim_to_twice_that(
    field, duel, time_of_day, lamp_row, has_goggles, seen, modifier
):
    firer, target = duel
    let_it_be(field, time_of_day)
    if lamp_row:
        put(field, "light", (4, lamp_row), 4)
    if has_goggles:
        give(field, firer, GOGGLES)
    assert sees(field, firer, target) == seen
    assert (target.number not in fog.out_of_sight(field)) == seen
    assert penalty(field, shot(field, firer, target)) == modifier
    objections = [item.why for item in assess(field, shot(field, firer, target)).objections]
    assert objections == ([] if seen else [f"Darkness hides {target.label} from {firer.label}."])


def test_night_sight_is_a_figures_own(field, night):
    firer, target = night
    friend = add(field, "Soldier", "party", (5, 2))
    give(field, friend, GOGGLES)
    assert target.number not in fog.out_of_sight(field)
    assert (sees(field, firer, target), sees(field, friend, target)) == (False, True)
    put(field, "light", (4, 15), 4)
    assert [penalty(field, shot(field, one, target)) for one in (firer, friend)] == [-2, 0]


def test_a_remote_sight_helps_only_in_the_hand(field, night, arm):
    firer, target = night
    cannon = arm(firer, "Remote autocannon")
    assert target.number in fog.out_of_sight(field)
    field.set(firer, weapon=cannon.number)
    assert target.number not in fog.out_of_sight(field)


def test_the_next_hex_is_seen_in_the_dark(field, night):
    firer, _ = night
    assert sees(field, firer, add(field, "Guard", "enemies", (4, 3)))
    assert not sees(field, firer, add(field, "Guard", "enemies", (4, 0)))


def test_a_wall_stops_light_and_a_lamp_on_it_shines_on_its_own_side(field, night):
    firer, target = night
    across(field, "wall", 12, metres_below=0.4)
    put(field, "light", (4, 13), 10)
    assert not sees(field, firer, target)
    x, y = centre(target.hex, 2)
    assert not field.site.layout.parts(light.hex_of(field.site.layout, Point(x, y + 0.5)), Point(x, y + 0.5))
    assert light.hex_of(field.site.layout, Point(x, y + 0.3)) == target.hex


def test_a_torch_goes_with_its_bearer_and_shows_him(field, night):
    bearer, guard = night
    give(field, bearer, TORCH)
    call(field, bearer)
    (lighting,) = [offer for offer in offers(field, bearer) if isinstance(offer.intent, WorkTorch)]
    assert not sees(field, guard, bearer)
    play(field, lighting.intent)
    assert (sees(field, guard, bearer), sees(field, bearer, guard)) == (True, False)
    play(field, Move(actor=bearer.number, place=Hex(4, 8)))
    assert guard.number not in fog.out_of_sight(field)


def test_the_torch_of_a_hidden_figure_does_not_give_it_away(field, night):
    _, guard = night
    give(field, guard, TORCH)
    field.set(guard, lit=True, hidden=True)
    assert light.lighting(field).dim == 0


def test_a_shot_shows_its_firer_until_his_next_action_begins(field, night):
    soldier, guard = night
    give(field, guard, GOGGLES)
    play(field, shot(field, guard, soldier), Dice(rng=Always(2)))
    assert guard.number not in fog.out_of_sight(field)
    end_action(field)
    while field.up is not guard:
        assert penalty(field, Fire(actor=soldier.number, target=guard.number, weapon=soldier.weapon)) == -2
        assert sees(field, soldier, guard)
        end_action(field)
    assert guard.number in fog.out_of_sight(field)


def test_a_quiet_weapon_has_no_flash(field, night, arm):
    soldier, guard = night
    field.set(guard, weapon=arm(guard, "Service pistol", quiet=True).number)
    play(field, shot(field, guard, soldier, blind=True), Dice(rng=Always(2)))
    assert guard.number in fog.out_of_sight(field)


@pytest.mark.parametrize(("row", "seen"), [(7, False), (12, False), (2, False), (15, True)])
def test_nobody_sees_into_through_or_out_of_smoke_even_with_goggles(field, duel, row, seen):
    firer, target = duel
    give(field, firer, GOGGLES)
    put(field, "smoke", (4, row), 2)
    assert sees(field, firer, target) == sees(field, target, firer) == seen
    assert (target.number not in fog.out_of_sight(field)) == seen
    assert sees(field, target, add(field, "Soldier", "party", (4, 11)))


def test_smoke_brings_the_fog_but_the_players_still_know_the_ground(field, duel):
    field.set(field.encounter, fog=Fog.NONE, explored=0)
    put(field, "smoke", (4, 7), 2)
    assert field.encounter.fog == Fog.SIGHT
    assert fog.view(field).known == hexsets.whole(60, 30)
    maps.set_fog(field, Fog.NONE)
    put(field, "smoke", (9, 7), 2)
    assert field.encounter.fog == Fog.NONE


def test_a_smoke_grenade_hurts_nobody_and_clears_three_turns_later(field, duel):
    firer, target = duel
    call(field, firer)
    began = field.encounter.now
    throw(field, firer, SMOKE, (4, 12))
    assert not target.sheet.wounds
    while not field.encounter.now.has_reached(began.after(3)):
        assert not sees(field, firer, target)
        end_action(field)
    assert (field.encounter.now, field.encounter.sources) == (began.after(3), {})
    assert sees(field, firer, target)
    assert field.entries[-1].story.words == ("The smoke clears.",)


def test_a_flare_is_no_blind_throw_into_the_dark_and_burns_for_its_turns(field, night):
    firer, _ = night
    throw(field, firer, FLARE, (4, 7))
    assert Option.BLIND not in next(entry for entry in field.entries if entry.story.situation).story.situation.options
    (flare,) = field.encounter.sources.values()
    assert field.encounter.now.turns_until(flare.until) == 2
    assert hexsets.has(light.lighting(field).bright, light.hex_of(field.site.layout, flare.at))
    assert duplication.planned_like(field.encounter, rehearse=False).sources == {}


def test_bursts_into_the_dark_are_blind_and_at_a_lit_hex_are_not(field, night):
    firer, target = night
    call(field, firer)
    volley = AreaFire(actor=firer.number, weapon=firer.weapon, place=target.hex)
    assert Option.BLIND in assess(field, volley).situation.options
    put(field, "light", target.hex, 2)
    assert Option.BLIND not in assess(field, volley).situation.options


def test_a_blind_shot_at_a_hex_has_the_odds_of_one_at_whoever_is_there(field, night):
    firer, target = night
    aimed = assess(field, shot(field, firer, target, blind=True)).odds
    at_the_hex = BlindFire(actor=firer.number, weapon=firer.weapon, place=target.hex)
    assert assess(field, at_the_hex).odds == aimed
    play(field, at_the_hex.model_copy(update={"own_attacker_value": 9}), Dice(rng=killing()))
    assert target.sheet.fallen


def test_a_blind_shot_at_nobody_spends_its_round(field, night):
    firer, target = night
    call(field, firer)
    play(field, BlindFire(actor=firer.number, weapon=firer.weapon, place=Hex(9, 9)), Dice(rng=Always(10)))
    assert (firer.in_hand.rounds, target.sheet.wounds) == (59, [])
    with pytest.raises(RefusedError, match="choose a hex"):
        assess(field, BlindFire(actor=firer.number, weapon=firer.weapon))


def test_with_no_map_night_is_dim_and_hides_nobody(field, night):
    firer, target = night
    maps.set_fog(field, Fog.NONE)
    maps.put_away(field)
    close_edit(field)
    assert penalty(field, shot(field, firer, target)) == -2
    give(field, firer, GOGGLES)
    assert penalty(field, shot(field, firer, target)) == 0


def test_a_tactic_fires_only_at_whom_it_sees(field, night):
    soldier, guard = night
    assert not isinstance(choice_of(field, guard).intent, Fire)
    put(field, "light", soldier.hex, 2)
    assert choice_of(field, guard).intent.target == soldier.number


def test_a_lamp_is_given_another_radius_and_erased(field, night):
    put(field, "light", (4, 12), 4)
    put(field, "light", (4, 12), 6)
    assert [source.radius_m for source in light.sources(field)] == [6]
    put(field, "light", (4, 12), 0)
    assert field.encounter.sources == {}


@pytest.mark.parametrize("seed", range(4))
def test_a_whole_view_agrees_with_asking_about_each_hex(fight, seed):
    if seed % 2:
        roughen(fight, seed)
    darken(fight, seed)
    rng = random.Random(seed)
    for figure in fight.present:
        fight.set(figure, lit=rng.random() < 0.5)
    lookouts = [figure for figure in fight.present if figure.side == "party"]
    everywhere = hexsets.members(hexsets.whole(fight.encounter.columns, fight.encounter.rows))
    on_the_map = list(filter(fight.site.layout.on_picture, everywhere))
    seen = [at for at in on_the_map if any(sightings.in_sight(fight, one, one.hex, None, at) for one in lookouts)]
    assert [at for at in on_the_map if hexsets.has(fog.view(fight).clear, at)] == seen
