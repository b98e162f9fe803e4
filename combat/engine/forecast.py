"""Plays a fight to its end many times, with everyone on tactics and nothing saved."""

from random import Random

from campaign.terms import RefusedError
from combat.engine import lifetime, tactics
from combat.engine.actions.attack import Attack
from combat.engine.actions.roll import Roll
from combat.engine.endings import DRAW, Ending, Tally
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.knowledge import can_fight
from combat.engine.play import play
from combat.engine.simulation import Simulation
from combat.models import Encounter, Side
from combat.rules.dice import Dice


def camp_of(fight: Fight, figure: Figure) -> str:
    """The side that his win counts for. Allies win and lose with the party."""
    if figure.row.side == Side.ALLIES and any(other.row.side == Side.PARTY for other in fight.present):
        return Side.PARTY.value
    return str(figure.row.side)


def contenders(fight: Fight) -> list[Figure]:
    """Those who take a side and have not fallen."""
    fighters = (figure for figure in fight.present if figure.acts and figure.row.side != Side.NEUTRAL)
    return [figure for figure in fighters if not figure.sheet.fallen]


def camps(fight: Fight) -> list[str]:
    """The sides that have not lost."""
    standing = {camp_of(fight, figure) for figure in fight.present if can_fight(figure)}
    return [side for side in Side.values if side in standing and side != Side.NEUTRAL]


def require_contest(fight: Fight) -> None:
    if fight.encounter.ended:
        raise RefusedError("the encounter has ended, so there is nothing to forecast")
    if len(camps(fight)) < 2:
        raise RefusedError("a forecast needs two opposed sides, each with someone who can fight")


def detached(fight: Fight) -> Fight:
    """A copy that reads nothing from the database, so that it can be sent to another process."""
    copy = Fight.copy_of(fight)
    # Fog is only what the players are shown. Figures know what they see in any case.
    copy.encounter.fog = Encounter.Fog.NONE
    maps = {fight.map.number: fight.map} if fight.map else {}
    return Fight(copy.campaign, copy.encounter, copy.book, copy.book_digest, copy.figures, maps)


def opening(fight: Fight) -> Fight:
    """Where every run begins."""
    start = detached(fight)
    if not start.encounter.running:
        lifetime.start(start)
        start.close()
    return start


def dice_for(seed: int, run: int, roll: int) -> Dice:
    """Each roll has a seed of its own, so that a run can be taken up anywhere: in any process, or after an Undo."""
    return Dice(rng=Random(f"{seed} {run} {roll}"))


def give_away(fight: Fight) -> bool:
    """Reveals someone hidden who has finished an attack, as a GM would. Otherwise an ambush could never be beaten."""
    for figure in fight.present:
        if figure.row.hidden and figure.habit.attacked and not figure.in_mid_action:
            fight.set(figure.row, hidden=False)
            fight.say(figure, " is given away by attacking.")
            fight.close()
            return True
    return False


def play_out(fight: Fight, seed: int, run: int) -> Tally:
    """Plays one run on `fight` itself."""
    tally, figures = Tally(), contenders(fight)
    wounds_before = {figure: len(figure.sheet.wounds) for figure in figures}
    first_turn = last_turn = fight.encounter.turn
    while fight.up and fight.encounter.turn < first_turn + tactics.MOST_TURNS and not tactics.is_decided(fight):
        if give_away(fight):
            continue
        intent, last_turn = tactics.choose(fight, fight.up).intent, fight.encounter.turn
        dice = None
        if isinstance(intent, Roll):
            dice = dice_for(seed, run, tally.rolls)
            tally.rolls += 1
        if isinstance(intent, Attack):
            tally.rounds[intent.actor] += intent.rounds_used(fight)
        play(fight, intent, dice, weighed=True)

    left = camps(fight)
    ending = Ending(left[0] if len(left) == 1 else DRAW, last_turn - first_turn + 1)
    tally.endings[ending], tally.examples[ending] = 1, run
    for figure in figures:
        sheet = figure.sheet
        if len(sheet.wounds) > wounds_before[figure]:
            tally.wounded[figure.number] = 1
        if sheet.fallen:
            tally.out[figure.number] = 1
        if sheet.fallen == "dead":
            tally.killed[figure.number] = 1
            if figure.row.side == Side.PARTY:
                tally.mourned = 1
    return tally


def play_runs(start: Fight, seed: int, runs: range) -> Tally:
    tally = Tally()
    for run in runs:
        tally.add(play_out(Simulation.copy_of(start), seed, run))
    return tally
