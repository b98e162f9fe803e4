"""The forecast's fight, and the processor time of one of its rolls."""

from time import process_time

from campaign.models import Character
from campaign.terms import Tactic
from combat.engine.edits import roster
from combat.engine.forecast import forecast
from combat.engine.state.sides import Side
from combat.geometry.hexes import Hex
from combat.services import encounters

WARM_UP_RUNS = 30
RUNS = 60


def six_a_side(fight):
    """The sample's party and three soldiers, against six guards in and around its warehouse."""
    for figure in fight.present:
        if figure.hidden or not figure.acts:
            roster.withdraw(fight, figure)
    for name, side, column in (("Soldier", Side.PARTY, 1), ("Guard", Side.ENEMIES, 12)):
        template = Character.living(fight.campaign.id).get(name=name)
        for index, figure in enumerate(encounters.add_copies(fight, template, 3, side)):
            fight.set(figure, hex=Hex(column, 3 + 2 * index))
    assert len(fight.present) == 12
    for figure in fight.present:
        fight.set(figure, tactic=Tactic.ADVANCE)


def roll_ms(fight):
    """Whole runs divided by their rolls, so copying the fight, choosing, moving and passing are all counted."""
    start = forecast.opening(fight)
    forecast.play_runs(start, 1, range(WARM_UP_RUNS))
    began = process_time()
    tally = forecast.play_runs(start, 2, range(RUNS))
    return (process_time() - began) * 1000 / tally.rolls
