"""The dialog that asks for real dice roll by roll: for Play NPCs, All shots, or the fire that a move draws."""

from typing import NamedTuple

from django.utils.safestring import SafeString

from combat.engine.actions.cost import FREE
from combat.engine.kinds import roll_of
from combat.engine.play import Assessment
from combat.rules.odds import odds
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.services.drawn_dice import DiceWantedError, Thrown
from combat.services.typed_dice import HANDFUL, Reading
from combat.web.common.fragments import drawn
from combat.web.log.differences import outcome_of
from combat.web.player import deeds
from combat.web.rolls.form import Data
from combat.web.rolls.handful import Legend, legend

# Each request has its own.
_NOT_CARRIED = ("token", "csrfmiddlewaretoken", "throw", "in_dialog")


class _Roll(NamedTuple):
    words: str
    # Until its dice are all typed.
    chance: deeds.Chance | None
    prefix: str
    line: str
    reading: Reading


class _Dialog(NamedTuple):
    path: str
    carried: list[tuple[str, str]]
    rolls: list[_Roll]
    # Of the last roll.
    legend: Legend


def _about_to(situation: Situation) -> str:
    action, targets = roll_of(situation.kind), ", ".join(target.name for target in situation.aimed_at)
    if targets:
        return f"{situation.attacker.name} {action.threat} {targets}."
    return f"{situation.attacker.name} rolls: {situation.kind.label}."


def _roll(thrown: Thrown, book: Rulebook) -> _Roll:
    situation, prefix, line, reading = thrown
    if reading.result and not reading.error:
        return _Roll(outcome_of(situation, reading.result), None, prefix, line, reading.boxed())
    chance = deeds.chance_of(Assessment(FREE, [], situation, odds(situation, book)), book)
    return _Roll(_about_to(situation), chance, prefix, line, reading.boxed())


def dialog(path: str, data: Data, wanted: DiceWantedError) -> SafeString:
    """Its form sends `data` to `path` again, with one more handful."""
    rolls = [_roll(roll, wanted.book) for roll in wanted.rolls]
    boxes = {roll.prefix + slot.die.field for roll in rolls for slot in roll.reading.slots}
    # The dice are taken from the action, which has read any handful of the roll form's into boxes.
    sent = {**dict(data.lists()), **{name: [face] for name, face in wanted.typed.items()}}
    kept = (name for name in sent if name not in (*_NOT_CARRIED, *boxes) and not name.endswith(HANDFUL))
    carried = [(name, value) for name in kept for value in sent[name]]
    asked = legend(rolls[-1].reading, wanted.rolls[-1].situation, wanted.book)
    return drawn("roll/drawn_dice.html", _Dialog(path, carried, rolls, asked))
