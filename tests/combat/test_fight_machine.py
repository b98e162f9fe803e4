"""Random fights, played by intents and saved: the turn's rules hold, and undoing everything restores the start."""

import random
from contextlib import suppress

from django.db import transaction
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from campaign.models import CarriedWeapon, Character, WornArmour
from campaign.terms import RefusedError
from combat.engine import all_shots, autoplay, by_hand, edits, loot, maps, order, roster
from combat.engine.corrections import correct
from combat.engine.ledger import read
from combat.engine.play import play
from combat.models import Encounter, Entry, Side
from combat.rules.dice import Dice
from combat.rules.hexes import Hex, Terrain
from combat.rules.terms import Kind
from combat.services import corrections, encounters, undo
from combat.services.fights import Submission, perform
from combat.store.loading import load_fight
from tests.engine.players import random_intent, random_roll, usual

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
        self.now = self.state()

    def state(self, fight=None):
        fight = fight or load_fight(self.campaign, Encounter.objects.get(number=1))
        rows = [fight.encounter]
        for figure in fight.figures.values():
            if not figure.row.removed:
                rows += [figure.row, figure.sheet.character, *figure.sheet.belongings]
        return {row.key: [read(row, field) for field in row.TRACKED] for row in rows if not row.removed}

    def change(self, change, rewinding=True):
        return perform(Submission(self.campaign, 1, "gm"), change, removed_too=rewinding, after_the_end=True)

    def act(self, change, moves_marker=False, rewinding=False, many_actions=False):
        turn, revision = self.fight.turn(), self.fight.encounter.revision
        with suppress(RefusedError):
            self.fight = self.change(change, rewinding)
        if self.fight.encounter.revision != revision:
            self.states.append(self.now)
            self.now = self.state()
            assert self.state(self.fight) == self.now, "the cached fight differs from the database"
            if rewinding or many_actions:
                assert self.fight.encounter.turn >= turn.number, "a correction reopened a turn"
            else:
                self.check_turn(turn, self.fight.turn(), moves_marker)

    def check_turn(self, before, after, moves_marker):
        still_able = [action for action in before.actions if action.pending and after.figures[action.figure].able]
        assert after.number - before.number in (0, 1)
        if after.number > before.number:
            assert len({action.figure for action in still_able}) <= moves_marker, "a turn ended with actions pending"
            return
        now = {action.id: action for action in after.actions}
        for action in before.actions:
            assert action.pending or not now[action.id].pending, "an action was given back"
        assert not [action for action in still_able if now[action.id].state == "skipped"], "someone was skipped"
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
            rolls = list(fight.encounter.entries.filter(kind=Entry.Kind.ROLL, struck=False).order_by("-number"))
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

    @rule(times=st.integers(1, 6))
    def press_next(self, times):
        for _ in range(times):
            self.act(lambda fight: play(fight, order.pass_whoever_is_up(fight)), moves_marker=True)

    @rule(who=anyone)
    def heal(self, who):
        def change(fight):
            for wound in pick(fight, who).sheet.wounds[:1]:
                edits.heal(fight, pick(fight, who), wound.number)

        self.act(change)

    @rule(who=anyone, on=st.booleans())
    def hold_and_hide(self, who, on):
        self.act(lambda fight: edits.add_condition(fight, pick(fight, who), name="held", skips=on, modifier=-1))
        self.act(lambda fight: edits.set_hidden(fight, pick(fight, who + 1), on))

    @rule(name=st.sampled_from(["Thug", "Commando", "Okafor"]), hidden=st.booleans())
    def join(self, name, hidden):
        character = Character.objects.get(name=name)
        if character.kind == Character.Kind.PLAYER:
            self.act(lambda fight: encounters.add_characters(fight, [character]))
        else:
            self.act(lambda fight: encounters.add_copies(fight, character, 1, Side.ENEMIES, hidden))

    @rule(who=anyone)
    def leave(self, who):
        self.act(lambda fight: roster.withdraw(fight, pick(fight, who)))

    @rule(wall=hexes)
    def paint(self, wall):
        self.act(lambda fight: maps.paint(fight, [wall], Terrain.WALL))

    @rule(redo=st.booleans())
    def take_back(self, redo):
        if self.states:
            self.fight = self.change(undo.undo)
            assert self.state() == self.states[-1]
            if redo:
                self.fight = self.change(undo.redo)
                assert self.state() == self.now
            else:
                self.now = self.states.pop()

    @invariant()
    def someone_able_is_up_and_labels_and_hexes_are_unique(self):
        turn, labels = self.fight.turn(), [figure.label for figure in self.fight.present]
        assert len(set(labels)) == len(labels)
        places = [figure.hex.name for figure in self.fight.present if figure.hex]
        assert len(set(places)) == len(places)
        assert not [place for place in places if self.fight.encounter.terrain.get(place) == Terrain.WALL]
        if any(figure.able for figure in turn.figures.values()):
            assert turn.ready(turn.current)
        for figure in turn.figures:
            points = [action.point for action in turn.of(figure)]
            assert points == sorted(points, reverse=True)

    @invariant()
    def every_piece_of_equipment_is_in_one_place(self):
        figures = [figure for figure in self.fight.figures.values() if not figure.row.removed]
        places = [piece.key for figure in figures for piece in figure.sheet.equipment]
        places += [found.piece.key for found in loot.dropped(self.fight)]
        issued = {"character__in": [figure.sheet.character for figure in figures]}
        assert sorted(places) == sorted(
            row.key for model in (CarriedWeapon, WornArmour) for row in model.objects.filter(**issued)
        )

    def teardown(self):
        if not hasattr(self, "savepoint"):
            return
        try:
            self.states.append(self.now)
            self.change(encounters.end)
            for expected in reversed(self.states):
                self.change(undo.undo)
                assert self.state() == expected
        finally:
            transaction.savepoint_rollback(self.savepoint)


def test_random_fights_keep_the_turn_and_undo_exactly(cast, monkeypatch):
    monkeypatch.setattr(RandomFight, "campaign", cast.campaign)
    # Shrinking a failure takes minutes against a database, and the steps are readable as they are.
    quick = settings(max_examples=8, stateful_step_count=25, phases=[Phase.generate])
    run_state_machine_as_test(RandomFight, settings=quick)
