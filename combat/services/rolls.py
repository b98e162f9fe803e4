"""The GM's rolls: a new one, an edited request, a correction, and Play NPCs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from combat.engine.actions.roll import Roll
from combat.engine.actions.take_aim import taking_aim
from combat.engine.history.corrections import correct as correct_entry
from combat.engine.play import play
from combat.engine.state.fight import Fight
from combat.engine.tactics import all_shots, autoplay, suggestions
from combat.knowledge import waiting
from combat.rules.dice import RNG, Dice
from combat.services import corrections, players
from combat.services.drawn_dice import DrawnDice
from combat.services.fights import Submission, perform_long, service
from combat.services.typed_dice import TypedDice


@dataclass(frozen=True)
class RollCommand:
    # Holds only what the GM chose. The engine fills in the rest from the fight as it is under the lock.
    intent: Roll
    # "roll"; "all" for all shots; "dice" to use only typed dice; "aim" to take careful aim;
    # or "offer" to let a player roll the block.
    mode: str
    # The real dice, as typed, by field name.
    typed: Mapping[str, str]
    # Real dice are thrown for every roll of the action. "typed" asks for missing dice, and "rest" rolls them.
    throw: str = ""

    def dice(self) -> Dice:
        return TypedDice(self.typed).dice(None if self.mode == "dice" else RNG)

    def ask(self, for_the_form: bool = True) -> DrawnDice:
        return DrawnDice(self.typed, self.throw == "rest", for_the_form)


def _carry_out(fight: Fight, intent: Roll, command: RollCommand) -> None:
    mode = command.mode
    # Only "Roll now" fires ahead of the figures that careful aim lets go first.
    aim_is_due = mode == "dice" and intent.completed(fight).waits_until(fight) is not None
    if mode == "all" and "all_shots" in intent.choosable:
        all_shots.fire_all(fight, intent, RNG, first=command.dice(), ask=command.ask() if command.throw else None)
    elif mode == "offer" and waiting.has_own_blocker(fight, intent):
        players.offer_block(fight, intent, TypedDice(command.typed).faces, RNG)
    elif mode == "dice" and intent.completed(fight).fire_drawn(fight):
        play(fight, intent, ask=command.ask())
    elif mode != "aim" and not aim_is_due:
        # Real dice for the roll mean real dice for the rolls that it leads to, such as a sentry's.
        play(fight, intent, command.dice(), ask=command.ask(for_the_form=False) if mode == "dice" else None)
    else:
        play(fight, taking_aim(intent, overrule=True))


@service
def roll(fight: Fight, command: RollCommand) -> None:
    fight.require_running()
    _carry_out(fight, command.intent, command)


@service
def approve_edited(fight: Fight, request_key: str, command: RollCommand) -> None:
    """Plays a player's request as the GM has edited it."""
    fight.require_running()
    request = waiting.find(fight, request_key)
    plan = waiting.Plan.of_request(fight, request)
    intent = plan.edited(command.intent)
    players.take_up(fight, request.actor, plan)
    if command.mode == "all" and plan.all_shots:
        players.fire_all_at_one(fight, intent, command.dice(), command.ask() if command.throw else None)
    else:
        _carry_out(fight, intent, command)
    if not request.blocker:
        players.credit_request(fight, request)


def correct(submission: Submission, opened: corrections.OpenRoll, command: RollCommand) -> Fight:
    """The log that was read to check the form is read again only if the campaign has changed since."""
    loaded = opened.history.fight

    def change(fight: Fight) -> None:
        history, entry = opened if fight is loaded else corrections.open_roll(fight, opened.entry.number)
        correct_entry(history, entry, command.intent, command.dice())

    return perform_long(submission, change, removed_too=True, loaded=loaded)


def _unused(ask: DrawnDice | None) -> DrawnDice | None:
    """A long change may be worked out more than once, and each try counts its rolls from the first."""
    return replace(ask) if ask else None


def take_suggestion(submission: Submission, figure: int, ask: DrawnDice | None = None) -> Fight:
    return perform_long(submission, lambda fight: suggestions.take(fight, figure, RNG, _unused(ask)))


def play_npcs(submission: Submission, one_action: bool, ask: DrawnDice | None = None) -> Fight:
    return perform_long(submission, lambda fight: autoplay.play_npcs(fight, RNG, one_action, _unused(ask)))
