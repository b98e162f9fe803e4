"""A state machine that plays a fight by intents, saves it, and checks it after every step."""

import random
from contextlib import suppress

from django.db import transaction
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
)

from campaign.locations import Location
from campaign.models import CarriedWeapon, Character, WornArmour
from campaign.terms import CharacterKind, RefusedError, WoundLevel
from combat.engine import kinds
from combat.engine.actions import loot, order
from combat.engine.actions.grapple import LetGo
from combat.engine.actions.morale import CheckMorale, DeclineMorale
from combat.engine.actions.place import Place
from combat.engine.actions.wait import StepIn, Wait
from combat.engine.board import room
from combat.engine.edits import by_hand, figure_edits, roster
from combat.engine.history.corrections import correct
from combat.engine.play import play
from combat.engine.state.entry import EntryKind
from combat.engine.state.ledger import read
from combat.engine.state.sides import Side
from combat.engine.tactics import all_shots, autoplay
from combat.engine.upkeep import groups
from combat.geometry.hexes import Hex, Terrain
from combat.models import Encounter
from combat.rules.dice import Dice
from combat.rules.terms import Kind
from combat.services import corrections, encounters, undo
from combat.services.fights import Submission, perform, perform_long
from combat.store.loading import load_fight
from combat.store.log import entries_of
from tests.engine.field import paint
from tests.engine.players import random_intent, random_roll, usual
from tests.services.scene_steps import group_steps, vehicle_steps

anyone = st.integers(0, 20)
seeds = st.integers(0, 9999)
hexes = st.builds(Hex, st.integers(0, 8), st.integers(0, 8))


def pick(fight, index):
    if not (present := fight.present):
        raise RefusedError("nobody is left")
    return present[index % len(present)]


class RandomFight(RuleBasedStateMachine):
    campaign = None

    @initialize()
    def begin(self):
        self.savepoint = transaction.savepoint()
        self.fight = self.change(lambda fight: None)
        # The state before each write that stands, oldest first.
        self.states = []
        # The edits, and the kinds of intent, that have gone through.
        self.reached = set()
        self.now = self.state()

    def state(self, fight=None):
        fight = fight or load_fight(self.campaign, Encounter.objects.get(number=1))
        rows = [fight.encounter]
        for figure in fight.figures.values():
            if not figure.removed:
                rows += [figure, figure.sheet, *figure.sheet.belongings]
        return {row.key: [read(row, field) for field in row.TRACKED] for row in rows if not row.removed}

    def change(self, change, rewinding=False):
        return perform(Submission(self.campaign, 1, "gm"), change, removed_too=rewinding, after_the_end=True)

    def step_back(self, undo_or_redo):
        return perform_long(Submission(self.campaign, 1, "gm"), undo_or_redo, after_the_end=True)

    def act(self, change, moves_marker=False, rewinding=False, many_actions=False):
        turn, revision = self.fight.turn(), self.fight.encounter.revision
        with suppress(RefusedError):
            self.fight = self.change(change, rewinding)
        changed = self.fight.encounter.revision != revision
        if changed:
            self.states.append(self.now)
            self.now = self.state()
            assert self.state(self.fight) == self.now, "the cached fight differs from the database"
            if rewinding or many_actions:
                assert self.fight.encounter.turn >= turn.number, "a correction reopened a turn"
            else:
                self.check_turn(turn, self.fight.turn(), moves_marker)
        return changed

    def step(self, name, change):
        if self.act(change):
            self.reached.add(name)

    def decree(self, intent, moves_marker=False):
        """The GM's word, which overrules any objection."""
        self.act(lambda fight: play(fight, intent.model_copy(update={"overrule": True})), moves_marker)

    def attempt(self, choose, rng):
        """`choose` gives an intent for the fight."""

        def change(fight):
            play(fight, choose(fight).model_copy(update={"overrule": True}), Dice(rng=rng))

        self.act(change, moves_marker=True)

    def take_offer(self, rng, kind):
        offered = (offer.intent for figure in self.fight.present for offer in kinds.offers(self.fight, figure))
        if intent := next((intent for intent in offered if intent.kind == kind), None):
            self.attempt(lambda fight: intent, rng)

    def check_turn(self, before, after, moves_marker):
        still_able = [action for action in before.actions if action.pending and after.figures[action.figure].able]
        assert after.number - before.number in (0, 1)
        if after.number > before.number:
            assert len({action.figure for action in still_able}) <= moves_marker, "a turn ended with actions pending"
            return
        now = {action.id: action for action in after.actions}
        for action in before.actions:
            is_his = action.state in ("pending", "waiting")
            assert is_his or now[action.id].state not in ("pending", "waiting"), "an action was given back"
        skipped = {action.figure for action in still_able if now[action.id].state == "skipped"}
        # One who waits when his own next action is the next of all loses it at once.
        assert not skipped or (moves_marker and skipped == {after.up[0]}), "someone was skipped"
        hastened = any(now[action.id].point > action.point for action in before.actions)
        assert hastened or before.count is None or after.count <= before.count, "the count went back"
        if not moves_marker and before.current in still_able:
            assert after.up == before.up, "the marker moved by itself"

    @rule(seed=seeds, times=st.integers(1, 4))
    def play_intents(self, seed, times):
        rng = random.Random(seed)
        for _ in range(times if self.fight.present else 0):
            intent = random_intent(self.fight, rng)
            by_the_gm = type(intent).__module__ == by_hand.__name__
            self.act(lambda fight, intent=intent: play(fight, intent, Dice(rng=rng)), moves_marker=not by_the_gm)

    @rule(back=st.integers(0, 3), seed=seeds, replay=st.booleans())
    def correct_a_roll(self, back, seed, replay):
        def change(fight):
            rolls = list(entries_of(fight).filter(kind=EntryKind.ROLL, struck=False).order_by("-number"))
            if rolls:
                history, entry = corrections.open_roll(fight, rolls[back % len(rolls)].number)
                past, situation, rng = history.before(entry), entry.story.situation, random.Random(seed)
                roll = random_roll(past, rng, past.figure(situation.attacker.key), situation.kind)
                correct(history, entry, roll, Dice(rng=rng))

        self.act(change, rewinding=True)
        if replay:
            self.act(corrections.replay_flagged, rewinding=True)

    @rule(seed=seeds)
    def fire_all_shots_and_play_npcs(self, seed):
        rng = random.Random(seed)
        for _ in range(3):
            if autoplay.is_due(self.fight):
                self.act(lambda fight: autoplay.play_npcs(fight, rng), many_actions=True)
            elif self.fight.up:
                self.act(lambda fight: all_shots.fire_all(fight, usual(fight, kind=Kind.FIRE), rng), moves_marker=True)

    @precondition(lambda self: self.fight.present)
    @rule(seed=seeds, steps=st.sampled_from([group_steps, vehicle_steps]))
    def set_the_scene(self, seed, steps):
        for name, change in steps(self.fight, random.Random(seed)):
            self.step(name, change)

    @precondition(lambda self: self.fight.up)
    @rule(seed=seeds, place=hexes, kind=st.sampled_from([Kind.AREA_FIRE, Kind.BLAST]))
    def attack_a_hex(self, seed, place, kind):
        rng = random.Random(seed)
        self.attempt(lambda fight: usual(fight, kind=kind, place=place, target=None, blind=True), rng)
        self.take_offer(rng, Kind.CROSSING)

    @precondition(lambda self: self.fight.up)
    @rule(seed=seeds, let_go=st.booleans())
    def wrestle(self, seed, let_go):
        rng, holder = random.Random(seed), self.fight.up.number
        grapple = usual(self.fight, kind=Kind.GRAPPLE, own_attacker_value=9, own_target_value=-9)
        if (target := self.fight.figures.get(grapple.target)) and target.hex:
            beside = room.nearest_free(self.fight, self.fight.up, target.hex)
            self.attempt(lambda fight: Place(actor=holder, place=beside), rng)
        self.attempt(lambda fight: grapple, rng)
        if let_go:
            self.decree(LetGo(actor=holder))
        self.take_offer(rng, Kind.BREAK_FREE)

    @precondition(lambda self: self.fight.up)
    @rule(seed=seeds, step_in=st.booleans())
    def wait_with_two_weapons(self, seed, step_in):
        rng, actor = random.Random(seed), self.fight.up.number
        others = [weapon.number for weapon in self.fight.up.weapons if weapon != self.fight.up.in_hand]
        second = rng.choice(others or [0])
        self.act(lambda fight: figure_edits.set_grip(fight, fight.figure(actor), "two_weapons", on=True))
        self.step("second_weapon", lambda fight: figure_edits.set_second_weapon(fight, fight.figure(actor), second))
        self.attempt(lambda fight: Wait(actor=actor), rng)
        if step_in:
            self.decree(StepIn(actor=actor), moves_marker=True)

    @precondition(lambda self: self.fight.present)
    @rule(seed=seeds, answer=st.sampled_from([CheckMorale, DeclineMorale]))
    def shake_a_group(self, seed, answer):
        members = groups.groups(self.fight).get(2, [])
        for figure in members[: (len(members) + 1) // 2]:
            self.decree(by_hand.Injure(actor=figure.number, level=WoundLevel.KILL, location=Location.HEAD))
        self.attempt(lambda fight: answer(group=2), random.Random(seed))

    @rule(times=st.integers(1, 6))
    def press_next(self, times):
        for _ in range(times):
            self.act(lambda fight: play(fight, order.pass_whoever_is_up(fight)), moves_marker=True)

    @rule(who=anyone)
    def heal(self, who):
        def change(fight):
            for wound in pick(fight, who).sheet.wounds[:1]:
                figure_edits.heal(fight, pick(fight, who), wound.number)

        self.act(change)

    @rule(who=anyone, on=st.booleans())
    def hold_and_hide(self, who, on):
        self.act(lambda fight: figure_edits.add_condition(fight, pick(fight, who), name="held", skips=on, modifier=-1))
        self.act(lambda fight: figure_edits.set_hidden(fight, pick(fight, who + 1), on))

    @rule(name=st.sampled_from(["Thug", "Commando", "Okafor"]), hidden=st.booleans())
    def join(self, name, hidden):
        character = Character.objects.get(name=name)
        if character.kind == CharacterKind.PLAYER:
            self.act(lambda fight: encounters.add_characters(fight, [character]))
        else:
            self.act(lambda fight: encounters.add_copies(fight, character, 1, Side.ENEMIES, hidden))

    @rule(who=anyone)
    def leave(self, who):
        self.act(lambda fight: roster.withdraw(fight, pick(fight, who)))

    @rule(wall=hexes)
    def paint(self, wall):
        self.act(lambda fight: paint(fight, [wall], Terrain.WALL))

    @rule(redo=st.booleans())
    def take_back(self, redo):
        if self.states:
            self.fight = self.step_back(undo.undo)
            assert self.state() == self.states[-1]
            if redo:
                self.fight = self.step_back(undo.redo)
                assert self.state() == self.now
            else:
                self.now = self.states.pop()

    @invariant()
    def someone_able_is_up_and_labels_and_hexes_are_unique(self):
        turn, labels = self.fight.turn(), [figure.label for figure in self.fight.present]
        assert len(set(labels)) == len(labels)
        places = [figure.hex.name for figure in self.fight.present if figure.hex and not figure.riding_in]
        assert len(set(places)) == len(places)
        assert not [place for place in places if self.fight.encounter.terrain.get(place) == Terrain.WALL]
        if any(figure.able for figure in turn.figures.values()):
            assert turn.ready(turn.current)
        for figure in turn.figures:
            points = [action.point for action in turn.of(figure) if action.index >= 0 and action.shift != "waited"]
            assert points == sorted(points, reverse=True)

    @invariant()
    def every_piece_of_equipment_is_in_one_place(self):
        figures = [figure for figure in self.fight.figures.values() if not figure.removed]
        places = [piece.key for figure in figures for piece in figure.sheet.equipment]
        places += [found.piece.key for found in loot.dropped(self.fight)]
        issued = {"character__in": [figure.sheet.id for figure in figures]}
        rows = [row for model in (CarriedWeapon, WornArmour) for row in model.objects.filter(**issued)]
        objects = {figure.sheet.number for figure in figures if figure.inanimate}
        unmounted = [row for row in rows if row.removed and not row.dropped_in and row.character.number in objects]
        assert sorted(places) == sorted(row.key for row in rows if row not in unmounted)

    @invariant()
    def riders_holds_reserves_and_wrecks_are_consistent(self):
        for figure in self.fight.present:
            row, vehicle = figure, figure.riding_in
            assert bool(row.vehicle) == bool(vehicle)
            assert not vehicle or (row.hex, row.speed_m) == (vehicle.hex, vehicle.speed_m)
            assert not row.held_by or figure.holder.able
            assert not row.reserve or (row.hidden and self.fight.up is not figure)
            assert not (figure.wrecked and row.speed_m)
            assert not row.zones or figure.able

    def teardown(self):
        if not hasattr(self, "savepoint"):
            return
        try:
            self.reached |= {entry.story.intent.get("kind") for entry in entries_of(self.fight)}
            self.states.append(self.now)
            self.change(encounters.end)
            for expected in reversed(self.states):
                self.step_back(undo.undo)
                assert self.state() == expected
        finally:
            transaction.savepoint_rollback(self.savepoint)
