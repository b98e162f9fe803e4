"""Corrects an earlier roll without losing what came after it.

The log from that roll on is replayed twice, side by side: as it was, and with the correction. Only the difference
between the two is applied to the present, so nothing else that has changed since, such as the rulebook, gets into it.
"""

from dataclasses import dataclass
from typing import Any

from campaign.models import Owned, Wound
from campaign.terms import RefusedError
from combat.engine import consequences, equipment, pace, zones
from combat.engine.actions import drive
from combat.engine.actions.collision import Collision
from combat.engine.actions.drive import Drive
from combat.engine.actions.move import Move
from combat.engine.actions.roll import Roll
from combat.engine.fight import Fight, Part, words
from combat.engine.ground import Ground
from combat.engine.history import TURN_FIELDS, History, Replay
from combat.engine.intent import Intent
from combat.engine.kinds import intent_of
from combat.engine.ledger import kept_note, read
from combat.models import Effect, Entry, Story, Words
from combat.rules.dice import BadFaceError, Dice, DieNeededError
from combat.rules.resolution import resolve
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.terms import Kind, counted

# Flagged entries that a correction lists by number.
LISTED = 10


def _situation(fight: Fight, roll: Roll) -> Situation | None:
    """None when the roll could not be made."""
    try:
        roll = roll.completed(fight)
        roll.require_possible(fight)
        return roll.situation(fight)
    except RefusedError:
        return None


def _fire_met(fight: Fight, intent: Intent | None) -> set[tuple[int, int]]:
    """The areas that a move, a drive or a charge crosses and that have not fired at it, by firer and number."""
    if not isinstance(intent, Move | Drive | Collision) or not (
        zones.all_covered(fight) and fight.among([intent.actor])
    ):
        return set()
    mover = fight.figure(intent.actor)
    route = intent.route(fight) if pace.may_move(fight, mover) or drive.follows_map(fight, mover) else None
    if route is None:
        return set()
    first_steps = None if isinstance(intent, Collision) else intent.first_steps
    path = route.path[: first_steps + 1] if first_steps else route.path
    return {(crossed.covered.firer.number, crossed.covered.area) for crossed in drive.fire_met(fight, mover, path)}


def _turn_state(fight: Fight) -> list[Any]:
    turn = fight.turn()
    return [turn.number, turn.count, turn.floor, turn.up, turn.actions]


class _Revision:
    """The two replays."""

    def __init__(self, history: History, first: Entry) -> None:
        self.fight, self.history = history.fight, history
        self.was = history.before(first)
        self.now = Replay.copy_of(self.was, self.fight.campaign)
        self.now.moved = self.was.moved
        # Those whom a new result threw into a hex that has been taken since.
        self.displaced: set[int] = set()

    def reach(self, entry: Entry) -> None:
        for replay in (self.was, self.now):
            replay.reach(self.history.turn_of(entry))

    def differs_for(self, entry: Entry) -> bool:
        """Whether a roll would now be made on other facts."""
        roll = intent_of(entry)
        return isinstance(roll, Roll) and _situation(self.was, roll) != _situation(self.now, roll)

    def now_under_fire(self, entry: Entry) -> bool:
        """Whether a move would now draw fire that it did not. Nobody has rolled for that, so the GM must."""
        intent = intent_of(entry)
        met = _fire_met(self.now, intent)
        return bool(met and met - _fire_met(self.was, intent))

    def follow(self, entry: Entry) -> None:
        self.was.follow(entry)
        self.now.follow(entry)
        self._make_room()

    def _make_room(self) -> None:
        for figure in self.now.present:
            former = self.was.figures[figure.number].hex
            if figure.hex is None or former is None or figure.hex == former or figure.row.vehicle:
                continue
            ground = Ground(self.now)
            others = (other for other in self.now.present if other is not figure and not other.row.vehicle)
            shares = any(other.hex == figure.hex for other in others)
            if shares or ground.blocks(figure.hex) or not ground.inside(figure.hex):
                consequences.step_aside(self.now, figure, former)
                self.displaced.add(figure.number)

    def _differences(self) -> list[Effect]:
        # Entries of version 1 do not say how they moved the turn. Where that cannot be replayed, it stays as it is.
        ignored = () if _turn_state(self.was) == _turn_state(self.fight) else TURN_FIELDS
        former: dict[str, Owned] = self.was.rows()
        effects = []
        for key, row in self.now.rows().items():
            for field in ("removed", *row.TRACKED) if key in former else ():
                if field not in ignored and read(former[key], field) != read(row, field):
                    effects.append(Effect(key, field, read(former[key], field), read(row, field)))
        return effects

    def adopt(self) -> tuple[list[Part], list[Words]]:
        """Brings the difference into the present. Returns remarks for the GM, and who has fallen or risen."""
        fight = self.fight
        self.reach_present()
        fallen = {figure: figure.sheet.fallen for figure in fight.present}
        differences = self._differences()
        remarks: list[Part] = [kept_note(fight.apply(differences, fight.rows()))]
        remarks += equipment.whereabouts(fight, differences)
        sheets = {figure.sheet.character.number: figure.sheet for figure in fight.figures.values()}
        for wound in self.now.created:
            assert isinstance(wound, Wound)
            sheets[wound.character.number].belongings.append(fight.enrol(wound))
        for number in sorted(self.displaced):
            remarks += [" ", number, " is not moved: that hex has been taken since."]
        aftermath = []
        for figure, before in fallen.items():
            if figure.sheet.fallen and figure.sheet.fallen != before:
                aftermath.append(words(figure, f" is {figure.sheet.fallen}."))
            elif before and not figure.sheet.fallen:
                aftermath.append(words(figure, f" is no longer {before}."))
        return remarks, aftermath

    def reach_present(self) -> None:
        for replay in (self.was, self.now):
            replay.reach(self.fight.encounter.turn)


def _involved(situation: Situation | None, result: Result | None) -> set[int]:
    assert situation is not None
    assert result is not None
    return {profile.key for profile in (situation.attacker, *situation.aimed_at)} | {hit.figure for hit in result.hits}


def _flag_note(flagged: list[Entry]) -> str:
    if not flagged:
        return ""
    numbers = ", ".join(str(entry.number) for entry in flagged[:LISTED])
    return f" Flagged for you to check: {numbers}{' …' if len(flagged) > LISTED else '.'}"


def correct(history: History, entry: Entry, roll: Roll, dice: Dice) -> None:
    """Later rolls keep their results. Those that the correction may have touched are flagged."""
    fight = history.fight
    fight.require_running()
    revision = _Revision(history, entry)
    secret = roll.completed(revision.now).secret
    story = revision.now.roll_again(entry, roll, dice)
    revision.was.follow(entry)

    involved = _involved(entry.story.situation, entry.story.result) | _involved(story["situation"], story["result"])
    flagged, under_fire = [], []
    for later in history.after(entry):
        revision.reach(later)
        if not later.flagged and later.kind in (Entry.Kind.ROLL, Entry.Kind.CHANGE):
            names_one = not involved.isdisjoint(later.story.names)
            if revision.now_under_fire(later):
                under_fire.append(later)
            if names_one or later in under_fire or revision.differs_for(later):
                flagged.append(later)
        revision.follow(later)

    remarks, changed_now = revision.adopt()
    story["aftermath"] += [line for line in changed_now if line not in story["aftermath"]]
    fight.set(entry, struck=True)
    for later in flagged:
        fight.set(later, flagged=True)
    remarks += [f" The move in entry {later.number} now crosses an area under fire." for later in under_fire]
    said = [f"Corrects entry {entry.number}.", *remarks, _flag_note(flagged)]
    fight.say(*said, kind=Entry.Kind.ROLL, secret=secret, **story)


@dataclass(frozen=True)
class Replayed:
    """What became of one roll when it was made again with its own dice."""

    entry: Entry
    # The roll that takes its place, if the result is another.
    correction: Entry | None = None
    # Why it would not have been made, so that it is struck out.
    impossible: str = ""
    # Why it stays as it is, and flagged.
    undecided: str = ""


def _is_prevented(fight: Fight, roll: Roll, refusal: RefusedError) -> bool:
    """Whether the state of the figure or his weapon forbids it. Anything else may be a later change of the rules."""
    if refusal.field in ("actor", "wound"):
        return True
    weapon = roll.carried(fight) if fight.among([roll.actor]) else None
    if weapon is None or refusal.field not in ("weapon", "bursts"):
        return False
    return bool(weapon.trouble) or refusal.field == "bursts" or roll.kind == Kind.UNJAM


def _never_got_weapon(replay: Replay, roll: Roll) -> bool:
    """Such as one that he took from a man who, it turns out, had not fallen."""
    changed_hands = f"carriedweapon:{roll.weapon}" in replay.moved
    return changed_hands and any(actor.find_weapon(roll.weapon) is None for actor in replay.among([roll.actor]))


def _own_dice(result: Result) -> Dice:
    return Dice(named={die.field: die.face for die in result.dice if die.face is not None})


def _upshot(result: Result) -> list[object]:
    """What a roll did, without its arithmetic."""
    landing = result.landing.place if result.landing else None
    hits = [hit.model_dump(exclude={"name", "steps", "damage"} if hit.location else {"name"}) for hit in result.hits]
    knocks = [(impact.figure, impact.knock, impact.phases) for impact in result.impacts]
    fumble = (result.fumble.effect, result.fumble.dam) if result.fumble else None
    return [result.outcome, hits, knocks, fumble, landing]


def _uncorrected(revision: _Revision, roll: Roll, old: Result) -> Result | None:
    """What its dice would give with no correction, on the sheets as they are now."""
    situation = _situation(revision.was, roll)
    try:
        return resolve(situation, revision.was.book, _own_dice(old)) if situation else None
    except (DieNeededError, RefusedError):
        return None


def _roll_with_own_dice(revision: _Revision, entry: Entry, roll: Roll) -> Replayed:
    old = entry.story.result
    assert old is not None
    try:
        story = revision.now.roll_again(entry, roll, _own_dice(old))
    except (DieNeededError, BadFaceError) as lacking:
        revision.follow(entry)
        return Replayed(entry, undecided=f"it needs another die: {lacking.die.label}")
    except RefusedError as refusal:
        if _is_prevented(revision.now, roll, refusal) or _never_got_weapon(revision.now, roll):
            revision.was.follow(entry)
            return Replayed(entry, impossible=str(refusal))
        revision.follow(entry)
        return Replayed(entry, undecided=str(refusal))
    new = story["result"]
    # A roll reissued only for an edited sheet's arithmetic would look the same to players, and so tell of the edit.
    unchanged = new == old or (_upshot(new) == _upshot(old) and new == _uncorrected(revision, roll, old))
    revision.was.follow(entry)
    if unchanged and story["aftermath"] == list(entry.story.aftermath):
        return Replayed(entry)
    told = Story(words=(f"Replays entry {entry.number}.",), **story)
    return Replayed(entry, revision.fight.draft(told, Entry.Kind.ROLL, entry.secret))


def _struck_out(fight: Fight, entry: Entry) -> Entry:
    """Says why a roll has gone to those who could read it, naming nobody who was hidden from them then."""
    story = entry.story
    assert story.situation is not None
    attacker = story.situation.attacker.key
    seen = [figure for figure in entry.subjects.figures if figure not in story.unseen]
    if seen and attacker not in seen:
        what = words("An earlier roll against ", seen[0])
    else:
        what = words(attacker, f"'s earlier {story.situation.kind.label} roll")
    why = " is struck out: after a correction, it could not have been made."
    unseen = () if seen else (attacker,)
    told = Story(words=(*what, why), unseen=unseen, corrects=entry.first_rolled)
    return fight.draft(told, Entry.Kind.CHANGE, entry.secret)


def _log_with_replay(fight: Fight, entry: Entry) -> None:
    """One Undo takes it back with the rest."""
    fight.gather(fight.log(entry))


def replay_flagged(history: History) -> list[Replayed]:
    """Makes every flagged roll again with its own dice, and any later one that this in turn touches."""
    fight = history.fight
    fight.require_running()
    first = next((entry for entry in history.played if entry.flagged), None)
    if first is None:
        raise RefusedError("no entry is flagged")
    revision = _Revision(history, first)
    outcomes, under_fire = [], []
    for entry in (first, *history.after(first)):
        revision.reach(entry)
        roll = intent_of(entry)
        if isinstance(roll, Roll) and (entry.flagged or revision.differs_for(entry)):
            outcomes.append(_roll_with_own_dice(revision, entry, roll))
        else:
            goes_all_the_way = isinstance(roll, Move | Drive) and not roll.first_steps
            if entry.flagged and goes_all_the_way and _fire_met(revision.now, roll):
                # There are no dice to replay for fire that was never rolled.
                under_fire.append(entry)
            else:
                fight.set(entry, flagged=False)
            revision.follow(entry)

    remarks, aftermath = revision.adopt()
    for outcome in outcomes:
        fight.set(outcome.entry, flagged=bool(outcome.undecided), struck=bool(outcome.correction or outcome.impossible))
        if outcome.correction:
            _log_with_replay(fight, outcome.correction)
        elif outcome.impossible:
            _log_with_replay(fight, _struck_out(fight, outcome.entry))
    for line in aftermath:
        # The entry below is the GM's. Each of these reaches the players who can see its figure.
        if not any(outcome.correction and line in outcome.correction.story.aftermath for outcome in outcomes):
            story = Story(words=("After the correction, ", *line), corrects=first.first_rolled)
            _log_with_replay(fight, fight.draft(story, Entry.Kind.CHANGE, secret=False))
    changed = sum(outcome.entry.struck for outcome in outcomes)
    said = f"The flagged entries are replayed: {counted(changed, 'roll')} changed."
    still_flagged = _flag_note([outcome.entry for outcome in outcomes if outcome.undecided] + under_fire)
    fight.say(said, *remarks, still_flagged, secret=True, corrects=first.first_rolled)
    return outcomes


def accept(fight: Fight, entry: Entry) -> None:
    """Takes the flag off an entry that the GM has checked."""
    fight.set(entry, flagged=False)
    fight.say(f"Entry {entry.number} is checked and stands.", secret=True)
