"""An encounter's start and end."""

from collections.abc import Collection, Iterable

from campaign.terms import RefusedError, WoundLevel
from combat.engine.actions import consequences
from combat.engine.board import fog, watching
from combat.engine.edits.scoreboard import Scoreboard, fate_of
from combat.engine.state.encounter import Status
from combat.engine.state.entry import EntryKind, LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.upkeep import expiry, labels
from combat.engine.upkeep.turning import turning
from combat.rules.terms import Posture


def start(fight: Fight, toss: int = 0) -> None:
    """The `toss`, 0 or 1, says which side leads at a tie."""
    if fight.encounter.status != Status.PLANNED:
        raise RefusedError("the encounter has already been started")
    if not any(figure.acts for figure in fight.present):
        raise RefusedError("add someone who can act first")
    fog.follow_walls(fight)
    fight.set(fight.encounter, status=Status.RUNNING, exploring=watching.may_explore(fight), toss=toss)
    labels.letter_the_fogged(fight)
    with turning(fight) as turn:
        turn.begin()
    fight.say("The encounter begins.")


def clear_stun(fight: Fight, elsewhere: Collection[int] = ()) -> None:
    """Clears stun, except for the characters in `elsewhere`, who are now in another fight."""
    for figure in fight.figures.values():
        if figure.removed or figure.sheet.number in elsewhere:
            continue
        stuns = [wound for wound in figure.sheet.wounds if wound.stun or wound.level == WoundLevel.GRAZE]
        for wound in stuns:
            fight.set(wound, removed=True)
        if stuns and figure.down and not (figure.sheet.fallen or figure.sheet.floored):
            consequences.set_posture(fight, figure, Posture.STANDING)


def end(fight: Fight, entries: Iterable[LogEntry], elsewhere: Collection[int] = ()) -> None:
    """`entries` are the log's entries that still count, for the summary."""
    fight.require_running()
    scoreboard = Scoreboard()
    for entry in entries:
        scoreboard.count(entry)
    fog.look_last(fight)
    fight.set(fight.encounter, status=Status.ENDED)
    fates = {number: fate_of(figure) for number, figure in fight.figures.items()}
    clear_stun(fight, elsewhere)
    expiry.end_with_the_encounter(fight)

    def took_part(figure: Figure) -> bool:
        came = not figure.reserve and (figure.acts or bool(fates[figure.number]))
        return not figure.removed and (came or figure.number in scoreboard.names)

    summary = tuple(
        scoreboard.score(number, figure.label, figure.sheet.fallen, fates[number])
        for number, figure in fight.figures.items()
        if took_part(figure)
    )
    fight.say("The encounter ends, and stun clears.", kind=EntryKind.END, summary=summary)
