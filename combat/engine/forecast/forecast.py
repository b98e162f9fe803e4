"""Plays a fight to its end many times, with everyone on tactics and nothing saved."""

from campaign.terms import RefusedError, Tactic
from combat.engine.actions.attack import Attack
from combat.engine.actions.collision import Collision
from combat.engine.actions.intent import Intent
from combat.engine.actions.morale import Morale
from combat.engine.board.sightings import can_fight
from combat.engine.edits import lifetime
from combat.engine.forecast import draws, raids
from combat.engine.forecast.endings import DRAW, Ending, Tally
from combat.engine.forecast.runs import runs_from
from combat.engine.play import play
from combat.engine.state.answers import per_roster
from combat.engine.state.encounter import Fog
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sides import FRIENDLY_SIDES, Side
from combat.engine.tactics import interrupting, tactics
from combat.engine.upkeep import expiry, groups, reserves
from combat.engine.upkeep.log import close, mark
from combat.rules.dice import Dice, Seeded

# Falls are noted in the first runs, for at most this many figures in all, so that a page can carry them.
_MOST_FALLS = 1500


def camp_of(fight: Fight, figure: Figure) -> str:
    """The side that the figure's win counts for. Allies win and lose with the party."""
    if figure.side == Side.ALLIES and any(other.side == Side.PARTY for other in fight.present):
        return Side.PARTY
    return str(figure.side)


def left_out(fight: Fight) -> tuple[Figure, ...]:
    """Those who could fight, but are not placed on the map."""
    return tuple(
        figure for figure in fight.present if tactics.is_unplaced(fight, figure) and tactics.keeps_side_fighting(figure)
    )


def left_out_note(fight: Fight) -> str:
    names = ", ".join(figure.label for figure in left_out(fight))
    return names and f"Left out until placed on the map: {names}."


def is_over(fight: Fight) -> bool:
    return tactics.is_decided(fight, left_out(fight))


def contenders(fight: Fight) -> list[Figure]:
    """Those who take a side, have not fallen, and are not left out."""
    fighters = (figure for figure in fight.present if figure.acts and figure.side != Side.NEUTRAL)
    unplaced = left_out(fight)
    return [figure for figure in fighters if not (figure.sheet.fallen or figure in unplaced)]


def camps(fight: Fight) -> list[str]:
    """The sides that have not lost."""
    standing = {camp_of(fight, figure) for figure in contenders(fight) if tactics.keeps_side_fighting(figure)}
    return [side.value for side in Side if side in standing]


def verdict(fight: Fight) -> str:
    """Who has won. Empty while the fight is open."""
    if not is_over(fight):
        return ""
    left = camps(fight)
    if not left:
        return "nobody has won"
    return "the party has won" if left[0] == Side.PARTY else f"the {left[0]} have won"


def played_by_hand(fight: Fight) -> list[Figure]:
    """Those of the party and its allies whom the GM has given no tactic."""
    friends = (figure for figure in fight.present if figure.acts and figure.side in FRIENDLY_SIDES)
    return [figure for figure in friends if tactics.tactic_of(figure) == Tactic.BY_HAND]


def give_party_tactic(fight: Fight, tactic: Tactic) -> None:
    """For a private copy of the fight."""
    for figure in played_by_hand(fight):
        fight.set(figure, tactic=tactic)


def require_contest(fight: Fight) -> None:
    if fight.encounter.ended:
        raise RefusedError("the encounter has ended, so there is nothing to forecast")
    if len(camps(fight)) < 2:
        needs = "a forecast needs two opposed sides, each with someone who can fight"
        raise RefusedError(f"{needs}. {left_out_note(fight)}".removesuffix(". ").removesuffix("."))


def detached(fight: Fight) -> Fight:
    """A copy that reads nothing from the database, so that it can be sent to another process."""
    copy = fight.copy()
    encounter, figures = copy.encounter, copy.figures.values()
    # Fog is only what the players are shown. Figures know what they see in any case.
    encounter.fog, encounter.fog_declined = Fog.NONE, True
    maps = {fight.map.number: fight.map} if fight.map else {}
    copy = Fight(copy.campaign, copy.counters, encounter, copy.book, copy.book_digest, figures, maps)
    mark(copy)
    return copy


def opening(fight: Fight) -> Fight:
    """Where every run begins."""
    start = detached(fight)
    if not start.encounter.running:
        lifetime.start(start)
        close(start)
        start.toss_is_open = True
    return start


def dice_for(seed: int, run: int, roll: int) -> Dice:
    """Each roll has a seed of its own, so that a run can be taken up anywhere: in any process, or after an Undo."""
    return Dice(rng=Seeded(f"{seed} {run} {roll}"))


@per_roster
def _hidden(fight: Fight) -> list[Figure]:
    return [figure for figure in fight.present if figure.hidden]


def give_away(fight: Fight) -> bool:
    """Reveals a hidden figure who has finished an attack, as a GM would. Otherwise an ambush could never be beaten."""
    for figure in _hidden(fight):
        if figure.habit.attacked and not figure.in_mid_action:
            fight.set(figure, hidden=False)
            fight.say(figure, " is given away by attacking.")
            close(fight)
            return True
    return False


def call_reserves(fight: Fight) -> bool:
    """Those with no turn of arrival come in, as a GM would bring them, when nobody else on their side can fight."""
    waiting = [figure for figure in _hidden(fight) if figure.is_to_come and not figure.arrives]
    if not waiting:
        return False
    fighting = {figure.side for figure in contenders(fight) if can_fight(figure)}
    needed = [figure for figure in waiting if figure.side not in fighting]
    if needed:
        reserves.bring_in(fight, needed)
        close(fight)
    return bool(needed)


def morale_due(fight: Fight) -> Morale | None:
    """A forecast takes every check that a GM would be offered."""
    for due in groups.shaken(fight).values():
        return Morale(actor=due[0].number)
    return None


def play_out(fight: Fight, seed: int, run: int) -> Tally:
    """Plays one run on `fight` itself."""
    tally, figures = Tally(), contenders(fight)
    wounds_before = {figure: len(figure.sheet.wounds) for figure in figures}
    first_turn = last_turn = fight.encounter.turn
    # Only a roll or a condition's damage can shake a group, or leave a side with nobody but its reserves.
    rolled = True
    last, unplaced = first_turn + tactics.MOST_TURNS, left_out(fight)
    is_raid = raids.is_raid(fight)
    attacked_in: int | None = None
    encounter = fight.encounter
    while (encounter.up or encounter.exploring) and encounter.turn < last and not tactics.is_decided(fight, unplaced):
        if (is_raid and raids.keep_moving(fight)) or give_away(fight) or (rolled and call_reserves(fight)):
            continue
        intent: Intent | None = morale_due(fight) if rolled else None
        if intent is None:
            intent, last_turn = interrupting.next_decision(fight).intent, fight.encounter.turn
        if isinstance(intent, Attack):
            tally.rounds[intent.actor] += intent.rounds_used(fight)
            attacked_in = last_turn
        elif isinstance(intent, Collision):
            attacked_in = last_turn
        before = fight.rolls_made
        play(fight, intent, dice_for(seed, run, tally.rolls), weighed=True)
        tally.rolls += fight.rolls_made - before
        rolled = fight.rolls_made > before or (fight.encounter.turn != last_turn and expiry.is_needed(fight))

    left = camps(fight)
    ending = Ending(left[0] if len(left) == 1 else DRAW, last_turn - first_turn + 1)
    tally.endings[ending], tally.examples[ending] = 1, run
    notes_falls = fight.encounter.columns and run * len(figures) < _MOST_FALLS
    for figure in figures:
        sheet = figure.sheet
        if len(sheet.wounds) > wounds_before[figure]:
            tally.wounded[figure.number] = 1
        if sheet.fallen:
            tally.out[figure.number] = 1
            if notes_falls and figure.hex:
                tally.falls[str(figure.side), figure.hex.column, figure.hex.row] += 1
        if sheet.fallen == "dead":
            tally.killed[figure.number] = 1
            if figure.side == Side.PARTY:
                tally.mourned = 1
    if ending.winner == DRAW:
        quiet_turns = None if attacked_in is None else last_turn - attacked_in
        tally.causes[draws.cause_of(fight, figures, quiet_turns, bool(tally.wounded)).value] = 1
    return tally


def play_runs(start: Fight, seed: int, runs: range) -> Tally:
    """`start` is an `opening`, and must not change once it has been played from."""
    tally = Tally()
    for run in runs:
        tally.add(play_out(runs_from(start).begin(run), seed, run))
    return tally
