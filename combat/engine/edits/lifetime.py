"""An encounter's start and end."""

from collections.abc import Collection, Iterable

from campaign.terms import RefusedError, WoundLevel
from combat.engine.actions import consequences
from combat.engine.board import fog
from combat.engine.edits.tally import Tally, fate_of
from combat.engine.state import labels
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.models import Encounter, Entry
from combat.rules.terms import Posture


def start(fight: Fight) -> None:
    if fight.encounter.status != Encounter.Status.PLANNED:
        raise RefusedError("the encounter has already been started")
    if not any(figure.acts for figure in fight.present):
        raise RefusedError("add someone who can act first")
    fog.follow_walls(fight)
    fight.set(fight.encounter, status=Encounter.Status.RUNNING)
    labels.letter_the_fogged(fight)
    with fight.turning() as turn:
        turn.begin()
    fight.say("The encounter begins.")


def clear_stun(fight: Fight, elsewhere: Collection[int] = ()) -> None:
    """`elsewhere` numbers the characters who have taken theirs into another fight, which will clear it in its turn."""
    for figure in fight.figures.values():
        if figure.row.removed or figure.sheet.character.number in elsewhere:
            continue
        stuns = [wound for wound in figure.sheet.wounds if wound.stun or wound.level == WoundLevel.GRAZE]
        for wound in stuns:
            fight.set(wound, removed=True)
        if stuns and figure.row.down and not (figure.sheet.fallen or figure.sheet.floored):
            consequences.set_posture(fight, figure, Posture.STANDING)


def end(fight: Fight, entries: Iterable[Entry], elsewhere: Collection[int] = ()) -> None:
    """`entries` are those that stand, for the summary."""
    fight.require_running()
    tally = Tally()
    for entry in entries:
        tally.count(entry)
    fog.look_last(fight)
    fight.set(fight.encounter, status=Encounter.Status.ENDED)
    fates = {number: fate_of(figure) for number, figure in fight.figures.items()}
    clear_stun(fight, elsewhere)

    def took_part(figure: Figure) -> bool:
        came = not figure.row.reserve and (figure.acts or bool(fates[figure.number]))
        return not figure.row.removed and (came or figure.number in tally.names)

    summary = tuple(
        tally.score(number, figure.label, figure.sheet.fallen, fates[number])
        for number, figure in fight.figures.items()
        if took_part(figure)
    )
    fight.say("The encounter ends, and stun clears.", kind=Entry.Kind.END, summary=summary)
