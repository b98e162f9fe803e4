"""Figures and dice for tests on the bare map that the `field` fixture gives."""

import random

from campaign.terms import Tactic
from combat.engine.actions import order
from combat.engine.board import pace
from combat.engine.edits import drawing, roster
from combat.engine.play import play
from combat.engine.state.drawing import LEVEL
from combat.engine.state.figure import FigureRole
from combat.engine.state.sides import Side
from combat.engine.tactics import tactics
from combat.engine.upkeep.log import close
from combat.engine.upkeep.turning import turning
from combat.geometry.hexes import Hex
from combat.rules.terms import Movement
from tests.engine.raid import TEMPLATES


class Always(random.Random):
    """Every die shows this face, or the next of these."""

    def __init__(self, *faces):
        super().__init__()
        self.faces, self.rolled = faces, 0

    def choice(self, faces):
        self.rolled += 1
        return self.faces[(self.rolled - 1) % len(self.faces)]


def killing():
    """A hit, in the head, that stands. A weapon whose force is 1 or more rolls only the first two."""
    return Always(10, 1)


def add(fight, template, side, place, tactic=""):
    (figure,) = roster.add_copies(fight, TEMPLATES[template], 1, Side(side))
    fight.set(figure, hex=place and Hex(*place), tactic=tactic and Tactic(tactic), usual_tactic=Tactic.ADVANCE)
    # Someone who stands still is hit even by a 2.
    pace.record(fight, figure, movement=Movement.WALKING)
    close(fight)
    return figure


def call(fight, figure):
    """Gives him the marker, in a new turn if he has no action left in this one."""
    if figure.next_action is None:
        with turning(fight) as turn:
            turn.begin()
    play(fight, order.Call(actor=figure.number))


def choice_of(fight, figure):
    call(fight, figure)
    return tactics.choose(fight, figure)


def bystander(fight, place):
    figure = roster.add_extra(fight, FigureRole.BYSTANDER, "")
    fight.set(figure, hex=Hex(*place))
    close(fight)
    return figure


def paint(fight, places, terrain):
    drawing.paint(fight, {place.name: terrain or LEVEL for place in places})
