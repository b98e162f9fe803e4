"""Restores a deleted character to the roster, and to the encounters that the deletion removed them from."""

from campaign.models import Campaign, Character
from campaign.terms import RefusedError
from combat.engine.edits import roster
from combat.engine.history.replay import TURN_FIELDS
from combat.engine.state.entity import Effect
from combat.engine.state.entry import ASIDES, EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.ledger import inverse
from combat.models import Combatant
from combat.services import dependents
from combat.services.dependents import Taken
from combat.services.fights import commit
from combat.store import rows
from combat.store.loading import load_fight
from combat.store.log import entries_of


def _withdrawals(locked: Campaign, character: Character) -> list[tuple[Fight, Taken]]:
    """The encounters that the deletion affected. The one that was running comes first, since only one can be."""
    found = []
    for place in Combatant.living(locked).filter(character=character, left=True):
        fight = load_fight(locked, place.encounter)
        if taken := dependents.taken_from(fight, fight.figures[place.number], "left"):
            found.append((fight, taken))
    return sorted(found, key=lambda pair: pair[1].entry.kind != EntryKind.SHEET)


def _bring_back(fight: Fight, taken: Taken) -> str:
    """Returns words for the log if the figure could not return to its old hex."""
    moved = roster.bring_back(fight, taken.figure, taken.figure.hex or taken.value("hex"))
    played_on = entries_of(fight).filter(number__gt=taken.entry.number, struck=False)
    was_deletion = any(effect.field == "left" and effect.after for effect in taken.entry.changes)
    if was_deletion and not played_on.exclude(kind__in=ASIDES).exists():
        # Nothing has been played since, so the turn is restored too.
        fight.apply(effect for effect in inverse(rows.effects_of(taken.entry)) if effect.field in TURN_FIELDS)
    dependents.fit_hands(fight, taken.figure)
    return moved


def restore(locked: Campaign, number: int, author: str) -> list[str]:
    """Returns a sentence for each encounter. Undo in the running one takes all of it back."""
    character = Character.objects.get(campaign=locked, number=number)
    if not character.removed:
        return []
    sentences = []
    running: tuple[Fight, Taken, str] | None = None
    elsewhere: list[Effect] = []
    for fight, taken in _withdrawals(locked, character):
        name = f"“{fight.encounter}”"
        try:
            if fight.encounter.ended:
                raise RefusedError("it has ended")
            if running and dependents.under_way(fight):
                raise RefusedError(f"nobody can be in two running fights, and “{running[0].encounter}” is one")
            moved = _bring_back(fight, taken)
        except RefusedError as refusal:
            sentence = f"Not back in {name}: {refusal}."
        else:
            sentence = f"Back in {name}{moved}."
            said = f" is restored to the campaign, and is back{moved}."
            if dependents.under_way(fight):
                running = (fight, taken, said)
            else:
                elsewhere += dependents.log_aside(fight, author, taken.figure, said)
        if not fight.encounter.removed:
            sentences.append(sentence)
    if running is None:
        character.removed = False
        character.save(update_fields=["deleted_at"])
        return sentences
    fight, taken, said = running
    fight.set(taken.figure.sheet, removed=False)
    fight.effects += elsewhere
    fight.say(taken.figure, said, kind=EntryKind.SHEET, secret=True)
    commit(fight, author)
    return sentences
