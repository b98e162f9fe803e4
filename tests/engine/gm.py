"""Plays a fight in memory as its GM would: figures go by their labels, and no objection stands in the way."""

import random

from combat.engine.actions import order
from combat.engine.edits import by_hand, placing, roster
from combat.engine.history import corrections, flagged
from combat.engine.history.history import History
from combat.engine.kinds import intent_of
from combat.engine.play import assess, close_edit, play
from combat.engine.state.sides import Side
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from tests.engine.players import usual
from tests.engine.raid import TEMPLATES

# Dice for a shot at close range by anyone in the raid.
MISS = {"attack": [2]}
JAM = {"attack": [1], "fumble": [10]}
LEG = {"attack": [9], "location": [8]}
KILL = {"attack": [9], "location": [1]}


def told(entry):
    """An entry's words and aftermath. A roll's own sentence is made by the page."""
    story = entry.story
    lines = ("".join(story.names.get(part, part) for part in line) for line in (story.words, *story.aftermath))
    return " ".join(filter(None, lines))


class GM:
    def __init__(self, fight):
        self.fight, self.rng = fight, random.Random(1)

    def __getitem__(self, label):
        return next(figure for figure in self.fight.figures.values() if figure.label == label and not figure.removed)

    @property
    def labels(self):
        return [figure.label for figure in self.fight.present]

    @property
    def up(self):
        return self.fight.up and (self.fight.up.label, self.fight.turn().current.point)

    @property
    def last(self):
        return self.fight.entries[-1]

    @property
    def history(self):
        return History(self.fight, self.fight.entries)

    @property
    def flagged(self):
        return [entry for entry in self.fight.entries if entry.flagged and entry.stands]

    def wounds(self, label):
        return [str(wound) for wound in self[label].sheet.wounds]

    def _numbered(self, values):
        single = {name: self[values[name]].number for name in ("actor", "target", "taker", "vehicle") if name in values}
        lists = (name for name in ("targets", "bystanders") if name in values)
        return values | single | {name: [self[label].number for label in values[name]] for name in lists}

    def _faces(self, dice):
        """`dice` has each purpose's faces: in order, or by the label of the figure whom they concern."""
        named = {}
        for purpose, faces in (dice or {}).items():
            if isinstance(faces, dict):
                named |= {f"die-{purpose}-for{self[label].number}": face for label, face in faces.items()}
            else:
                named |= {f"die-{purpose}-{index}": face for index, face in enumerate(faces)}
        return named

    def _with(self, roll, choices):
        return roll.model_validate(roll.model_dump(exclude_unset=True) | {"overrule": True} | self._numbered(choices))

    def do(self, kind, actor, **values):
        intent = kind(overrule=True, **self._numbered({"actor": actor, **values}))
        return play(self.fight, intent, Dice(rng=self.rng))

    def edit(self, change, *arguments, **values):
        """`change` is a plain edit, which takes the fight first."""
        change(self.fight, *arguments, **values)
        close_edit(self.fight, self.rng)

    def next(self):
        play(self.fight, order.pass_whoever_is_up(self.fight))

    def place(self, label, column, row):
        play(self.fight, placing.dragged(self.fight, self[label], Hex(column, row)), Dice(rng=self.rng))

    def wound(self, label, level, location, **values):
        self.do(by_hand.Injure, label, level=level, location=location, **values)

    def add(self, template, count=1, hidden=False):
        self.edit(roster.add_copies, TEMPLATES[template], count, Side.ENEMIES, hidden)

    def intent(self, actor=None, kind=None, target=None, **choices):
        """The usual roll of whoever is up, but for what is chosen."""
        roll = usual(self.fight, actor and self[actor], kind, target and self[target])
        return self._with(roll, choices)

    def check(self, **choices):
        """The odds of a roll's first die."""
        return assess(self.fight, self.intent(**choices)).odds.checks[0]

    def modifiers(self, **choices):
        return {modifier.label: modifier.value for modifier in self.check(**choices).modifiers}

    def roll(self, dice=None, **choices):
        return play(self.fight, self.intent(**choices), Dice(rng=self.rng, named=self._faces(dice)))

    def correct(self, entry, dice=None, **choices):
        """The roll keeps the dice and the choices that are not given."""
        thrown = Dice(named=entry.story.result.faces | self._faces(dice))
        corrections.correct(self.history, entry, self._with(intent_of(entry), choices), thrown)
        close_edit(self.fight, self.rng)
        return self.last

    def replay(self):
        outcomes = flagged.replay_flagged(self.history)
        close_edit(self.fight, self.rng)
        return outcomes
