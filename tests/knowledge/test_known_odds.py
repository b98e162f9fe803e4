"""A player's odds are the real ones, but for what his character could not see."""

import random
from contextlib import suppress
from decimal import Decimal

import pytest

from campaign.locations import HUMAN_LOCATIONS, Location
from campaign.terms import RefusedError, WoundLevel
from combat.engine.actions.take_aim import taking_aim
from combat.engine.board import pace
from combat.engine.choice import Choice
from combat.engine.edits import figure_edits, maps, roster
from combat.engine.play import assess, play
from combat.engine.state.belongings import ArmourItem, Wound, issued
from combat.engine.upkeep.turning import turning
from combat.geometry.hexes import Hex
from combat.knowledge.known import known_to
from combat.knowledge.visibility import Audience
from combat.knowledge.waiting import Plan
from combat.rules.terms import Kind, Movement, Posture
from tests.engine.players import named, usual

DEEDS = {Kind.FIRE: "Assault rifle", Kind.AREA_FIRE: "Assault rifle", Kind.BLAST: "Grenade", Kind.MELEE: "Knife"}
DEEDS |= {Kind.GRAPPLE: "", Kind.COLLISION: ""}


def choice(fight, deed, target="Guard 1"):
    names = ["", *(weapon.name for weapon in named(fight, "Vasquez").weapons)]
    return Choice(deed=deed, actor="Vasquez", target=target, weapon=names.index(DEEDS[deed]))


def both_odds(fight, chosen):
    """What each roll needs, and why: as the player sees it, and as the GM does."""
    known = known_to(Audience(False, frozenset([named(fight, "Vasquez").number])), fight)
    seen, real = known.allowed(chosen)[1].odds, assess(fight, Plan.of_choice(fight, known, chosen).intent).odds
    if chosen.deed == Kind.COLLISION:
        return seen.bars, real.bars
    return [[(check.chance, [(m.label, m.value) for m in check.modifiers]) for check in o.checks] for o in (seen, real)]


@pytest.fixture
def plain(armed, arm):
    """Nobody is hidden, and the others' scores, which no eye can see, are ordinary."""
    roster.withdraw(armed, named(armed, "Rooftop sniper"))
    for figure in armed.present:
        if figure.label != "Vasquez":
            armed.set(figure.sheet, strength=10, dexterity=10, skills={})
    guard = named(armed, "Guard 1")
    armed.set(guard, hex=Hex(3, 5))
    arm(guard, "Baton", long=True)
    return armed


def dress(fight, rng, suit):
    """Gives the figures anything that shows."""
    for holder in (None, *fight.present):
        applies = rng.choice(["rolls", "fire", "melee", "collision", "against"])
        figure_edits.add_condition(
            fight, holder, name="Smoke", modifier=rng.randint(-2, 2), applies=applies, secret=False
        )
    for figure in fight.present:
        fight.set(figure.sheet, height_m=Decimal(rng.choice(["0.3", "0.9", "1.8", "5"])))
        fight.set(figure, speed_m=Decimal(rng.choice([0, 0, 60, 300])))
        if figure.inanimate:
            fight.set(figure, movement=rng.choice([Movement.STATIONARY, Movement.VEHICLE]))
        elif figure.label != "Vasquez":
            grips = {grip: rng.random() < 0.3 for grip in ("shield", "wrong_hand", "one_handed")}
            held = rng.choice(figure.weapons).number if figure.weapons else 0
            fight.set(figure, posture=rng.choice(list(Posture)), weapon=held, **grips)
            pace.declare(fight, figure, rng.choice([Movement.STATIONARY, Movement.WALKING, Movement.RUNNING]))
            if rng.random() < 0.4:
                place = rng.choice([Location.LEG, Location.WEAPON_ARM])
                fight.add_wound(figure, Wound(location=place, level=WoundLevel.SERIOUS, shock=1))
            if rng.random() < 0.3:
                fight.give(figure.sheet, issued(suit))


@pytest.mark.parametrize("mapped", [True, False])
def test_with_nothing_secret_the_odds_are_the_gms(plain, mapped):
    if not mapped:
        maps.put_away(plain)
    suit, compared = ArmourItem("Plate", Decimal(1), HUMAN_LOCATIONS, rigid=True, full_suit=True), set()
    for seed in range(12):
        fight = plain.copy()
        dress(fight, random.Random(seed), suit)
        for deed in DEEDS:
            for target in ("Guard 1", "Truck"):
                with suppress(RefusedError):
                    seen, real = both_odds(fight, choice(fight, deed, target))
                    assert seen == real, (seed, deed, target)
                    compared.add(deed)
    assert compared == set(DEEDS)


def test_a_shot_into_a_crowd_that_the_gm_declared_with_the_aim_counts(plain):
    vasquez = named(plain, "Vasquez")
    play(plain, taking_aim(usual(plain, vasquez, Kind.FIRE, named(plain, "Guard 1"), careful_aim=True, crowd=True)))
    with turning(plain) as turn:
        turn.call(vasquez.number)
    seen, real = both_odds(plain, choice(plain, Kind.FIRE))
    assert seen == real
    assert any("rowd" in label for label, _ in seen[0][1])
