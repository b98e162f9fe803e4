"""The dialog that asks for real dice when a move or a charge draws fire, or a sentry may notice someone."""

from typing import NamedTuple

from django.utils.safestring import SafeString

from combat.engine.actions.cost import FREE
from combat.engine.kinds import roll_of
from combat.engine.play import Assessment
from combat.rules.odds import odds
from combat.rules.tables import Rulebook
from combat.services.drawn_dice import DiceWantedError, Thrown
from combat.services.typed_dice import Slot
from combat.web.common.fragments import drawn
from combat.web.log.differences import outcome_of
from combat.web.player import deeds
from combat.web.rolls.form import Data

# Each request has its own.
_NOT_CARRIED = ("token", "csrfmiddlewaretoken", "throw", "in_dialog")


class _Roll(NamedTuple):
    words: str
    # Until its dice are all typed.
    chance: deeds.Chance | None
    prefix: str
    slots: list[Slot]


class _Dialog(NamedTuple):
    path: str
    carried: list[tuple[str, str]]
    rolls: list[_Roll]


def _roll(thrown: Thrown, book: Rulebook) -> _Roll:
    situation = thrown.situation
    if thrown.result:
        return _Roll(outcome_of(situation, thrown.result), None, thrown.prefix, thrown.slots)
    words = f"{situation.attacker.name} {roll_of(situation.kind).threat} {situation.aimed_at[0].name}."
    chance = deeds.chance_of(Assessment(FREE, [], situation, odds(situation, book)), book)
    return _Roll(words, chance, thrown.prefix, thrown.slots)


def dialog(path: str, data: Data, wanted: DiceWantedError) -> SafeString:
    """Its form sends `data` to `path` again, with one more die."""
    boxes = {roll.prefix + slot.die.field for roll in wanted.rolls for slot in roll.slots}
    left_out = {*_NOT_CARRIED, *boxes}
    carried = [(name, value) for name, values in data.lists() if name not in left_out for value in values]
    return drawn("roll/drawn_dice.html", _Dialog(path, carried, [_roll(roll, wanted.book) for roll in wanted.rolls]))
