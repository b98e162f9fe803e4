"""Vehicles and other objects as things to hide behind. Only `cover` asks here."""

import re
from decimal import Decimal

from combat.engine.state import sizes
from combat.engine.state.answers import per_arrangement
from combat.engine.state.fight import Fight
from combat.geometry.heights import Obstacle
from combat.geometry.hexes import Hex
from combat.geometry.screens import Screen, crossed

# A copy has a letter until the players have seen it, which would tell them how many there are.
_LETTER = re.compile(r" [A-Z]{1,2}$")


@per_arrangement
def screens(fight: Fight) -> dict[int, Screen]:
    """By figure. One that the GM hides is left out, since what it hid would show where it is."""
    found = {}
    for figure, shape in fight.shapes.items():
        if figure.inanimate and figure.hex and not figure.unseen and (high_m := sizes.object_height_m(figure.sheet)):
            top = fight.site.layout.floor(figure.hex) + float(high_m)
            found[figure.number] = Screen.of(shape, figure.hex, figure.facing, top)
    return found


@per_arrangement
def key(fight: Fight) -> str:
    """Stands for all of them in the keys of caches that outlast an arrangement."""
    return repr([(screen.box, screen.top, described(fight, number)) for number, screen in screens(fight).items()])


def between(fight: Fight, start: Hex, end: Hex) -> list[Obstacle]:
    found = []
    for number, screen in screens(fight).items():
        if shares := crossed(screen.box, start, end):
            found.append(Obstacle(*shares, screen.top, number))
    return found


def described(fight: Fight, number: int) -> tuple[Decimal, str]:
    """Its armour as cover, and its name."""
    figure = fight.figures[number]
    return max(figure.sheet.hull, fight.book.number("low_wall_armour")), _LETTER.sub("", figure.label)
