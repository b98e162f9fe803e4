"""Darkness, lamps and smoke on a test's map."""

import random
from decimal import Decimal

from campaign.terms import Residue, WeaponType
from combat.engine.edits import drawing, lighting
from combat.engine.play import close_edit
from combat.engine.state.belongings import ArmourItem, WeaponItem, issued
from combat.engine.state.encounter import TimeOfDay
from combat.engine.state.sources import Source
from combat.engine.state.strokes import Stroke
from combat.geometry.hexes import Hex
from combat.geometry.plane import centre
from combat.rules.values import changed

TORCH = WeaponItem("Torch", WeaponType.MELEE, Decimal("0.1"), light_m=Decimal(4))
GOGGLES = ArmourItem("Night goggles", Decimal(0), night_sight=True)
SMOKE = WeaponItem(
    "Smoke grenade", WeaponType.HEAVY, Decimal(0), thrown=True, magazine=3, blast_m=Decimal(3), leaves=Residue.SMOKE
)
FLARE = changed(SMOKE, name="Flare", leaves=Residue.LIGHT, turns=2)


def let_it_be(fight, time_of_day):
    lighting.set_time_of_day(fight, TimeOfDay(time_of_day))
    close_edit(fight)


def put(fight, kind, place, radius_m):
    x, y = centre(Hex(*place), fight.encounter.hex_m)
    drawing.draw(fight, Stroke(sources=[Source(Residue(kind), x, y, float(radius_m))]))
    close_edit(fight)


def give(fight, figure, item):
    piece = fight.give(figure.sheet, issued(item))
    fight.say("Equipment is issued.")
    close_edit(fight)
    return piece


def darken(fight, seed):
    """Night over the raid's yard, with a little of everything."""
    rng = random.Random(seed)
    fight.set(fight.encounter, fog_declined=False)
    let_it_be(fight, "night")
    for kind in ("light", "light", "smoke"):
        put(fight, kind, (rng.randint(0, 10), rng.randint(0, 9)), rng.choice([2, 4]))
    for figure in fight.present:
        if figure.acts:
            give(fight, figure, rng.choice([TORCH, GOGGLES, SMOKE, FLARE]))
