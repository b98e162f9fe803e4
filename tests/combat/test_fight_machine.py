"""Random fights: the turn's rules hold after every step, and undoing everything restores the first state."""

import random
from contextlib import suppress

from django.db import transaction
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from campaign.models import Character
from campaign.terms import Location, RefusedError, WoundLevel
from combat.forms.roll import Data, as_data
from combat.forms.scene_roll import SceneRollForm
from combat.models import Entry, Side
from combat.models.encounter import Condition
from combat.rules.dice import Dice
from combat.rules.hexes import Hex, Terrain
from combat.rules.terms import Kind, Movement
from combat.scene.scene import load_scene
from combat.services import by_hand, corrections, encounters, maps, rolls, roster, turns, undo
from combat.services.fight import Order, perform
from combat.services.ledger import read

anyone = st.integers(0, 20)
hexes = st.builds(Hex, st.integers(0, 8), st.integers(0, 8))


def pick(fight, index):
    if not (present := fight.scene.present):
        raise RefusedError("nobody is left")
    return present[index % len(present)]


def deed(scene, values, choices=None, entry=None):
    fresh = SceneRollForm(scene, Data(as_data(values)), fresh=True).data
    form = SceneRollForm(scene, Data(dict(fresh.lists()) | as_data({**(choices or {}), "auto": ""})), entry)
    if not form.assess():
        raise RefusedError("not possible")
    return form.deed


class Fight(RuleBasedStateMachine):
    campaign = None

    @initialize()
    def begin(self):
        self.savepoint = transaction.savepoint()
        self.scene = self.change(lambda fight: None)
        # The state before each standing entry, oldest first.
        self.states = []
        self.now = self.state()

    def state(self, scene=None):
        scene = scene or load_scene(self.campaign, type(self.scene.encounter).objects.get(number=1))
        rows = [row for row in scene.rows().values() if not row.removed]
        gone = {f.sheet.character.pk for f in scene.fighters.values() if f.row.removed}
        return {
            row.key: [read(row, field) for field in row.TRACKED]
            for row in rows
            if getattr(row, "character_id", row.pk if isinstance(row, Character) else None) not in gone
        }

    def change(self, change, rewinding=True):
        return perform(Order(self.campaign, 1, "gm"), change, removed_too=rewinding)

    def act(self, change, moves_marker=False, rewinding=False):
        turn, revision = self.scene.turn(), self.scene.encounter.revision
        with suppress(RefusedError):
            self.scene = self.change(change, rewinding)
        if self.scene.encounter.revision != revision:
            self.states.append(self.now)
            self.now = self.state()
            assert self.state(self.scene) == self.now, "the cached scene differs from the database"
            self.check_turn(turn, self.scene.turn(), moves_marker)

    def check_turn(self, before, after, moves_marker):
        still_able = [
            a for a in before.actions if a.pending and after.actors[a.figure].able and after.actors[a.figure].present
        ]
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

    @rule(
        actor=st.none() | anyone,
        victim=anyone,
        kind=st.none() | st.sampled_from(Kind),
        option=st.sampled_from(["", "", "hasty", "careful_aim", "crowd", "attacker_tackling"]),
        seed=st.integers(0, 999),
    )
    def roll(self, actor, victim, kind, option, seed):
        def change(fight):
            who = {"actor": actor and pick(fight, actor).number, "target": pick(fight, victim).number, "kind": kind}
            rolls.roll(fight, deed(fight.scene, who, {option: True}), Dice(rng=random.Random(seed)))

        self.act(change, moves_marker=True)

    @rule(back=st.integers(0, 3), victim=anyone, seed=st.integers(0, 999))
    def correct(self, back, victim, seed):
        def change(fight):
            standing = list(fight.encounter.entries.filter(kind=Entry.Kind.ROLL, struck=False).order_by("-number"))
            if standing:
                entry = standing[back % len(standing)]
                past, situation = corrections.rewound(fight.campaign, entry), entry.story.situation
                who = {"actor": situation.attacker.key, "kind": situation.kind, "target": pick(fight, victim).number}
                corrections.correct(fight, entry, past, deed(past, who, entry=entry), Dice(rng=random.Random(seed)))

        self.act(change, rewinding=True)

    @rule(times=st.integers(1, 6))
    def press_next(self, times):
        for _ in range(times):
            self.act(turns.next_action, moves_marker=True)

    @rule(who=anyone, how=st.sampled_from([turns.call, turns.take_aim, turns.win_tie, turns.get_up]))
    def manage_turn(self, who, how):
        self.act(lambda fight: how(fight, pick(fight, who)), moves_marker=True)

    @rule(who=anyone, index=st.integers(0, 1))
    def hasten(self, who, index):
        self.act(lambda fight: turns.hasten(fight, pick(fight, who), index), moves_marker=True)

    @rule(who=anyone, level=st.sampled_from(list(WoundLevel)[1:]), stunning=st.booleans())
    def wound(self, who, level, stunning):
        self.act(lambda fight: by_hand.wound(fight, pick(fight, who), Location.LEG, level, stunning))

    @rule(who=anyone)
    def heal(self, who):
        def change(fight):
            for wound in pick(fight, who).sheet.wounds[:1]:
                by_hand.heal(fight, pick(fight, who), wound.number)

        self.act(change)

    @rule(who=anyone, on=st.booleans(), movement=st.sampled_from(Movement))
    def hold_and_move(self, who, on, movement):
        held = Condition(name="held", skips=on, modifier=-1)
        self.act(lambda fight: by_hand.add_condition(fight, pick(fight, who), held))
        self.act(lambda fight: by_hand.set_movement(fight, pick(fight, who), movement))

    @rule(name=st.sampled_from(["Thug", "Commando", "Okafor"]))
    def join(self, name):
        character = Character.objects.get(name=name)
        if character.kind == Character.Kind.PLAYER:
            self.act(lambda fight: roster.add_characters(fight, [character]))
        else:
            self.act(lambda fight: roster.add_copies(fight, character, 1, Side.ENEMIES))

    @rule(who=anyone)
    def leave(self, who):
        self.act(lambda fight: roster.withdraw(fight, pick(fight, who)))

    @rule(who=anyone, place=hexes, wall=hexes)
    def use_map(self, who, place, wall):
        self.act(lambda fight: maps.paint(fight, [wall], Terrain.WALL))
        self.act(lambda fight: maps.place_figure(fight, pick(fight, who), place))

    @rule(redo=st.booleans())
    def take_back(self, redo):
        if self.states:
            self.scene = self.change(undo.undo)
            assert self.state() == self.states[-1]
            if redo:
                self.scene = self.change(undo.redo)
                assert self.state() == self.now
            else:
                self.now = self.states.pop()

    @invariant()
    def someone_able_is_up_and_labels_are_unique(self):
        turn, labels = self.scene.turn(), [fighter.label for fighter in self.scene.present]
        assert len(set(labels)) == len(labels)
        if any(actor.able and actor.present for actor in turn.actors.values()):
            assert turn.ready(turn.current)
        for figure in turn.actors:
            assert [action.point for action in turn.of(figure)] == sorted(
                (a.point for a in turn.of(figure)), reverse=True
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
    monkeypatch.setattr(Fight, "campaign", cast.campaign)
    # Shrinking a failure takes minutes against a database, and the steps are readable as they are.
    quick = settings(max_examples=8, stateful_step_count=25, phases=[Phase.generate])
    run_state_machine_as_test(Fight, settings=quick)
