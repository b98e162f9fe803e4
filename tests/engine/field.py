"""Figures and dice for tests on the bare map that the `field` fixture gives."""

import random

from campaign.models import Character
from combat.engine.actions import order
from combat.engine.board import pace
from combat.engine.play import play
from combat.engine.tactics import tactics
from combat.models import Side
from combat.services import encounters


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
    (figure,) = encounters.add_copies(fight, Character.objects.get(name=template), 1, Side(side))
    fight.set(figure.row, hex=list(place) if place else None, tactic=tactic)
    # Someone who stands still is hit even by a 2.
    pace.record(fight, figure, movement="walking")
    fight.close()
    return figure


def call(fight, figure):
    """Gives him the marker, in a new turn if he has no action left in this one."""
    if figure.next_action is None:
        with fight.turning() as turn:
            turn.begin()
    play(fight, order.Call(actor=figure.number))


def choice_of(fight, figure):
    call(fight, figure)
    return tactics.choose(fight, figure)
