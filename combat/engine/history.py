"""Winds a fight back through its log, and plays the log forward again.

A correction takes the place of the roll that it corrects, so the order of play is not the order of the entries.
"""

from contextlib import suppress
from typing import Any

from campaign.models import Owned, Piece, Wound
from campaign.terms import RefusedError
from combat.engine import fog
from combat.engine.actions.roll import Roll
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.kinds import intent_of
from combat.engine.ledger import hexes_after, is_tracked, read
from combat.models import Effect, Entry
from combat.rules import hexsets
from combat.rules.dice import Dice
from combat.rules.resolution import resolve

TURN_FIELDS = ("turn", "count", "floor", "up", "actions")


def _is_anothers(entry: Entry, effect: Effect, row: Piece, fight: Fight) -> bool:
    """Whether an edit was of equipment that, after a correction, its figure never got."""
    if effect.field == "holder":
        return row.holder != effect.before
    named = (fight.figures[number].sheet.character.number for number in entry.story.names)
    return entry.kind != Entry.Kind.NOTICE and row.holder not in named


def _likeness(wound: Wound) -> tuple[Any, ...]:
    return wound.location, wound.level, wound.shock, wound.stun


class Replay(Fight):
    """A copy of a fight, somewhere in its past. It needs the removed rows too."""

    # The keys of the wounds that the entry in hand gave, and whether it is being rolled again.
    _former_wounds: tuple[str, ...] = ()
    _rolling_again = False
    # The keys of the equipment that changes hands, or is dropped, in the part of the log that is replayed.
    moved: frozenset[str] = frozenset()

    def replays(self, effect: Effect, row: Owned | None) -> bool:
        """Scores and armour stay as they are now, so that a sheet can be mended and its rolls then corrected."""
        if row is None or (effect.key.startswith(("character:", "wornarmour:")) and effect.key not in self.moved):
            return False
        return is_tracked(type(row), effect.field)

    def add_wound(self, figure: Figure, wound: Wound) -> Wound:
        """The same wound keeps its row, so that whatever healed it later still does."""
        for row in figure.sheet.belongings:
            if not (isinstance(row, Wound) and row.removed and row.key in self._former_wounds):
                continue
            if not self._rolling_again or _likeness(row) == _likeness(wound):
                self.set(row, removed=False)
                return row
        return super().add_wound(figure, wound)

    def reach(self, turn: int) -> None:
        """A turn that ended stays ended, even if a correction has given someone an action in it."""
        if self.encounter.turn < turn:
            with self.turning() as current:
                current.number = turn - 1
                current.begin()

    def _take_up(self, entry: Entry, rolling_again: bool) -> None:
        effects = entry.story.consequences if entry.kind == Entry.Kind.ROLL else entry.changes
        self._former_wounds = tuple(effect.key for effect in effects if effect.key.startswith("wound:"))
        self._rolling_again = rolling_again
        # Only the latest entry's effects are ever read.
        self.look()
        self.effects = []

    def follow(self, entry: Entry) -> None:
        """Does what an entry did. A roll keeps its result, which lands on the fight as it now stands."""
        self._take_up(entry, rolling_again=False)
        intent, story = intent_of(entry), entry.story
        with suppress(RefusedError):
            if intent is None:
                self._follow_effects(entry)
            elif isinstance(intent, Roll) and story.situation and story.result:
                roll = intent.completed(self)
                roll.spend_regardless(self)
                roll.conclude(self, story.situation, story.result)
            else:
                intent.completed(self).repeat(self)
        self.settle()
        self.look()

    def _follow_effects(self, entry: Entry) -> None:
        rows = self.rows()
        values: dict[str, dict[str, Any]] = {}
        same_ground = not any(effect.field in ("map_number", "hex_m", "width_m") for effect in entry.changes)
        for effect in entry.changes:
            row = rows.get(effect.key)
            # What the players see is worked out afresh, from where they now stand.
            if same_ground and effect.field.partition(".")[0] in fog.MEMORY:
                self._forget(effect)
                continue
            if row is None or effect.field in (*TURN_FIELDS, "last_seen") or not self.replays(effect, row):
                continue
            if effect.key in self.moved and isinstance(row, Piece) and _is_anothers(entry, effect, row, self):
                continue
            # Version 1 logged getting up with no intent, and he may now never have fallen.
            rises = effect.field == "down" and effect.before and effect.after
            if not (rises and not read(row, "down")):
                values.setdefault(effect.key, {})[effect.field] = effect.after
        for key, fields in values.items():
            self.set(rows[key], **fields)

    def _forget(self, effect: Effect) -> None:
        """Follows the GM's covering of explored ground."""
        if effect.field == "explored":
            kept = hexsets.from_text(str(effect.before)) & hexsets.from_text(str(effect.after))
            self.set(
                self.encounter, explored=hexes_after(self.encounter.explored, effect.before, hexsets.to_text(kept))
            )

    def roll_again(self, entry: Entry, roll: Roll, dice: Dice) -> dict[str, Any]:
        """Makes a roll in an entry's place, and returns the fields of its story."""
        self._take_up(entry, rolling_again=True)
        roll = roll.completed(self)
        roll.require_possible(self)
        situation = roll.situation(self)
        result = resolve(situation, self.book, dice)
        unseen = tuple(profile.key for profile in situation.figures if self.figures[profile.key].unseen)
        roll.spend_regardless(self)
        story = roll.conclude(self, situation, result)
        unseen += tuple(self.missed().intersection(profile.key for profile in situation.figures))
        self.settle()
        self.look()
        return {**story, "intent": roll.stored(), "unseen": unseen, "corrects": entry.first_rolled}


class History:
    def __init__(self, fight: Fight, entries: list[Entry]) -> None:
        """`entries` run from some point to the newest, and none that stands corrects a roll before that point."""
        self.fight, self.entries = fight, entries
        self._turns = {entry.number: entry.turn for entry in entries}
        # An entry that replays flagged rolls corrects without being a roll. Those that it made stand for it.
        played = (entry for entry in entries if entry.stands and (entry.kind == Entry.Kind.ROLL or not entry.corrects))
        self.played = sorted(played, key=lambda entry: entry.first_rolled)

    def turn_of(self, entry: Entry) -> int:
        return self._turns.get(entry.first_rolled, 0)

    def after(self, entry: Entry) -> list[Entry]:
        return [later for later in self.played if later.first_rolled > entry.first_rolled]

    def _wound_back(self) -> Replay:
        replay = Replay.copy_of(self.fight)
        effects = (effect for entry in self.entries for effect in entry.changes)
        replay.moved = frozenset(effect.key for effect in effects if effect.field in Piece.TRACKED)
        rows = replay.rows()
        earliest: dict[str, dict[str, Any]] = {}
        for entry in self.entries:
            for effect in entry.changes:
                if replay.replays(effect, rows.get(effect.key)):
                    earliest.setdefault(effect.key, {}).setdefault(effect.field, effect.before)
        for key, values in earliest.items():
            replay.set(rows[key], **values)
        return replay

    def before(self, entry: Entry) -> Replay:
        """The fight as it would have stood just before an entry, with every earlier correction in place."""
        replay = self._wound_back()
        for earlier in self.played:
            if earlier.first_rolled >= entry.first_rolled:
                break
            replay.reach(self.turn_of(earlier))
            replay.follow(earlier)
        replay.reach(self.turn_of(entry))
        return replay
