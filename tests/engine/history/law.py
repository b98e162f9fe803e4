"""The law of corrections: play, correct a roll and replay, and you have the fight that the corrected dice would give.

`Game` plays at random and notes each press. `from_the_start` is a GM who makes those presses again on an ordinary
fight, and who shares no code with the replay. Run more fights than the tests do with

    KNOCKDOWN_FIGHTS=500 python3 manage.py test tests/engine/history/test_replay.py
"""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from itertools import pairwise

from campaign.locations import Location
from campaign.terms import RefusedError
from combat.engine.actions import order
from combat.engine.actions.cost import FREE
from combat.engine.actions.crossing import Crossing
from combat.engine.actions.exploring import AdvancePatrols
from combat.engine.actions.first_aid import FirstAid
from combat.engine.actions.intent import Act, Intent
from combat.engine.actions.morale import Morale
from combat.engine.actions.notice import Notice
from combat.engine.actions.roll import Roll
from combat.engine.actions.wait import StepIn
from combat.engine.edits import figure_edits
from combat.engine.edits.placing import PlaceGroup
from combat.engine.history import corrections, flagged
from combat.engine.history.history import History
from combat.engine.kinds import intent_of, offers
from combat.engine.play import play, steps_of
from combat.engine.tactics import autoplay
from combat.engine.tactics.all_shots import AllShots
from combat.engine.tactics.autoplay import PlayAction
from combat.engine.upkeep.log import close
from combat.rules.dice import Dice
from combat.rules.terms import Kind
from tests.engine.players import random_intent, random_roll, usual

JAM = {"die-attack-0": 1, "die-fumble-0": 10}
FATAL = {"die-attack-0": 10, "die-block-0": 2, "die-location-0": 1, "die-wound-0": 1}


@dataclass(frozen=True)
class Press:
    """An intent, and where in the turn the GM stood when choosing it."""

    first_entry: int
    intent: object
    turn: int
    actor: int | None = None
    was_up: bool = False
    next_action: int | None = None
    action: int | None = None
    # By step, what the GM's correction put in the place of what the intent led to.
    amended: dict = field(default_factory=dict)


class PlainEdit(Intent):
    """Logged with no intent, as the GM's edits are."""

    kind = "plain_edit"

    edit: int
    figure: int

    def carry_out(self, fight, dice):
        EDITS[self.edit](fight, fight.figure(self.figure))


EDITS = [
    partial(figure_edits.add_condition, name="dazed", modifier=-2),
    partial(figure_edits.set_hidden, hidden=True),
    partial(figure_edits.set_hidden, hidden=False),
    partial(figure_edits.take_cover, value=Decimal(1), covers=[Location.LEG, Location.HEAD]),
]


def actor_of(fight, intent):
    if isinstance(intent, PlaceGroup):
        return fight.up.number if fight.up and fight.up.number in intent.places and not intent.reposition else None
    if isinstance(intent, Crossing | Morale | Notice):
        return None
    if isinstance(intent, Act | PlayAction | StepIn | order.InTurn):
        return intent.actor
    return intent.shot.actor if hasattr(intent, "shot") else None


def press_of(fight, intent):
    """Before it is played."""
    press = Press(fight.counters["entry"] + 1, intent, fight.encounter.turn)
    if (actor := actor_of(fight, intent)) is None or fight.encounter.exploring:
        return press
    turn = fight.turn()
    unspent = [action.index for action in turn.of(actor) if action.state in ("pending", "waiting")]
    was_up = fight.up is not None and fight.up.number == actor
    action = turn.up[1] if was_up else None
    with suppress(RefusedError):
        intent.completed(fight).pay(fight, turn)
    if turn.taken:
        action = turn.taken.index
    elif isinstance(intent, order.Pass) and turn.next_of(actor):
        action = turn.next_of(actor).index
    return replace(press, actor=actor, was_up=was_up, next_action=min(unspent, default=None), action=action)


def any_intent(fight, rng):
    chance = rng.random()
    if fight.up and (chance < 0.1 or (fight.up.shots_fired and chance < 0.6)):
        return order.Pass(actor=fight.up.number)
    if fight.up and chance < 0.2:
        return usual(fight)
    if fight.up and chance < 0.3:
        return AllShots(shot=usual(fight, kind=Kind.FIRE), overrule=True)
    if fight.up and chance < 0.45:
        offered = [offer.intent for offer in offers(fight, fight.up)]
        if wanted := [intent for intent in offered if intent.kind in ("first_aid", "wait")]:
            return rng.choice(wanted)
    if chance > 0.95:
        return PlainEdit(edit=rng.randrange(len(EDITS)), figure=rng.choice(fight.present).number)
    return random_intent(fight, rng)


def owner(roll):
    return (roll.kind, roll.actor, roll.target) if isinstance(roll, Crossing | Notice) else (roll.kind, roll.actor)


class Game:
    def __init__(self, start, seed):
        self.start, self.rng = start, random.Random(seed)
        self.fight, self.presses = start.copy(), []
        for _ in range(self.rng.randint(12, 36)):
            with suppress(RefusedError):
                self._play_one()
        # Which roll gave each wound, since a wound's number depends on the rolls before it.
        self.wounds = {number: cause for cause, number in wounds_by_cause(self.rolls()).items()}
        self.harms = harms_in(self.fight)

    def _play_one(self):
        fight, rng = self.fight, self.rng
        if autoplay.is_due(fight) and rng.random() < 0.3:
            self._play_npcs()
            return
        press = press_of(fight, any_intent(fight, rng))
        if play(fight, press.intent, Dice(rng=rng, named=JAM if rng.random() < 0.15 else {})):
            self.presses.append(press)

    def _play_npcs(self):
        """One press for each action that it plays."""
        logged = len(self.fight.entries)
        original = autoplay.play_steps

        def noting(fight, intent, dice=None, ask=None):
            self.presses.append(press_of(fight, intent))
            return original(fight, intent, dice, ask)

        autoplay.play_steps = noting
        try:
            autoplay.play_npcs(self.fight, self.rng)
        finally:
            autoplay.play_steps = original
        assert len(self.fight.entries) > logged

    @property
    def history(self):
        return History(self.fight, self.fight.entries)

    @property
    def flagged(self):
        return [entry for entry in self.history.played if entry.flagged]

    def rolls(self):
        """The standing entries, by their press, whose they are, and which of that figure's in it."""
        found, seen = {}, Counter()
        for entry in self.history.played:
            if intent := intent_of(entry):
                key = (entry.position[0], owner(intent) if isinstance(intent, Roll) else intent.kind)
                found[*key, seen[key]] = entry
                seen[key] += 1
        return found

    def dice(self):
        return {key: entry.story.result.faces for key, entry in self.rolls().items() if entry.story.result}

    def correct(self, entry, roll, dice):
        corrections.correct(self.history, entry, roll, dice)
        correction = close(self.fight)
        step = correction.story.step
        for place, press in enumerate(self.presses):
            if press.first_entry == entry.position[0]:
                change = {"amended": press.amended | {step.index: (step.replaces, roll)}} if step else {"intent": roll}
                self.presses[place] = replace(press, **change)
        return correction

    def _telling_corrections(self):
        """Those that later entries are known to depend on, which chance alone would seldom pick."""
        played = self.history.played
        treated = {f"wound:{entry.story.intent.get('wound')}" for entry in played}
        for entry, after in pairwise(played):
            if result := entry.story.result:
                if result.fumble:
                    yield entry, {"die-attack-0": 2}
                elif after.story.words[1:] == (" stops firing.",):
                    yield entry, JAM
                if any(effect.key in treated for effect in entry.story.consequences) and result.hits:
                    yield entry, result.faces | {"die-location-0": self.rng.randint(4, 10)}

    def correct_any(self):
        """New dice, and now and then another target or weapon too."""
        history, rng = self.history, self.rng
        if (telling := list(self._telling_corrections())) and rng.random() < 0.5:
            entry, faces = rng.choice(telling)
            return self.correct(entry, intent_of(entry), Dice(rng=rng, named=faces))
        entry = rng.choice([entry for entry in history.played if entry.story.situation])
        roll, situation = intent_of(entry), entry.story.situation
        if rng.random() < 0.25 and not entry.story.step and situation.kind in (Kind.FIRE, Kind.AREA_FIRE, Kind.MELEE):
            past = history.before(entry)
            roll = random_roll(past, rng, past.figure(situation.attacker.key), situation.kind)
        return self.correct(entry, roll, Dice(rng=rng, named=rng.choice([{}, {}, FATAL])))

    def replay(self):
        """As a GM would, who throws any die that is asked for. Returns the rolls that were never struck out."""
        lasting = set(self.rolls())
        while self.flagged:
            flagged.replay_flagged(self.history)
            close(self.fight)
            lasting &= set(self.rolls())
            lacking = [entry for entry in self.flagged if "needs another die" in entry.remark]
            if not lacking:
                break
            entry = lacking[0]
            faces = {die.field: die.face for die in entry.story.result.dice if die.purpose != "victim"}
            self.correct(entry, intent_of(entry), Dice(rng=self.rng, named=faces))
        return lasting

    def forget_what_never_happened(self):
        standing = {entry.position[0] for entry in self.history.played}
        self.presses = [press for press in self.presses if press.first_entry in standing]


def harms_in(fight):
    """By number, whose each wound from a condition is, and from which."""
    wounds = (wound for sheet in fight.sheets.values() for wound in sheet.wounds)
    return {wound.number: (wound.holder, wound.cause) for wound in wounds if wound.cause}


def wounds_by_cause(rolls):
    found = {}
    for key, entry in rolls.items():
        given = [effect for effect in entry.story.consequences or entry.effects if effect.key.startswith("wound:")]
        numbers = [int(effect.key.partition(":")[2]) for effect in given if effect.field == "removed"]
        hits = entry.story.result.hits if entry.story.result else ()
        hurt = [hit.figure for hit in hits if hit.location and hit.wound != "none"] or [0]
        found |= {(*key, figure): number for figure, number in zip(hurt, numbers, strict=False)}
    return found


def is_over(fight, press):
    actions = fight.figures[press.actor].actions
    spent = any(action.index == press.action and action.state in ("done", "skipped") for action in actions)
    return spent or fight.encounter.turn > press.turn


def hurry(fight, intent):
    """No sentry rolls or walks for a press that the log does not have."""
    intent.carry_out(fight, Dice())
    close(fight)


def get_to(fight, press):
    """Presses Next for whoever is left in an earlier turn or action, and Act now for whoever was up."""
    while fight.encounter.turn < press.turn and (fight.up or fight.encounter.exploring):
        hurry(fight, order.Pass(actor=fight.up.number) if fight.up else AdvancePatrols())
    actor = fight.figures[press.actor]
    if is_over(fight, press) or press.action is None or press.next_action is None or not actor.able:
        return
    while actor.next_action and actor.next_action.index < press.next_action:
        hurry(fight, order.Pass(actor=press.actor))
    if press.was_up and fight.up is not actor and actor.next_action:
        hurry(fight, order.Call(actor=press.actor))


def require_its_action(fight, press, step):
    if press.actor is None or not is_over(fight, press):
        return
    if isinstance(step, order.InTurn | StepIn) and not isinstance(step, order.Pass):
        if fight.encounter.turn > press.turn:
            raise RefusedError("that turn is over")
    elif press.next_action is not None and (isinstance(step, order.Pass) or step.pay(fight, fight.turn()) != FREE):
        raise RefusedError("that action is over")


class Rerun:
    def __init__(self, game, dice):
        self.game, self.dice = game, dice
        self.fight, self.entries = game.start.copy(), {}
        # The first entries of the presses that could not be made, or not to their end.
        self.refused = set()

    def press(self, press):
        fight, seen = self.fight.copy(), Counter()
        try:
            if press.actor is not None:
                get_to(fight, press)
            if isinstance(press.intent, PlayAction) and is_over(fight, press):
                return
            for index, step in enumerate(steps_of(fight, press.intent.completed(fight))):
                led_to, amendment = press.amended.get(index, (None, None))
                self._step(fight, press, amendment if led_to == step.stored() else step, seen)
                self.fight = fight.copy()
        except RefusedError:
            self.refused.add(press.first_entry)

    def _step(self, fight, press, step, seen):
        if isinstance(step, FirstAid) and (harm := self.game.harms.get(step.wound)):
            numbers = {other: number for number, other in harms_in(fight).items()}
            step = step.model_copy(update={"wound": numbers.get(harm, 0)})
        elif isinstance(step, FirstAid) and (cause := self.game.wounds.get(step.wound)):
            step = step.model_copy(update={"wound": wounds_by_cause(self.entries).get(cause, 0)})
        step = step.completed(fight)
        step.require_possible(fight)
        require_its_action(fight, press, step)
        key = (press.first_entry, owner(step) if isinstance(step, Roll) else step.kind)
        fight.actions_are_free = press.actor is not None and press.next_action is None
        step.carry_out(fight, Dice(rng=random.Random(0), named=self.dice.get((*key, seen[key]), {})))
        fight.actions_are_free = False
        if entry := close(fight):
            self.entries[*key, seen[key]] = entry
            seen[key] += 1


def from_the_start(game, dice):
    rerun = Rerun(game, dice)
    for press in game.presses:
        rerun.press(press)
    return rerun
