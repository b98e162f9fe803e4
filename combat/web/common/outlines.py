"""The outline of each part of a body, as SVG paths. The human's is drawn; any other is laid out from its table."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from campaign.locations import HUMAN_LOCATIONS, Location
from combat.rules.bodies import Body, Part, Use

Point = tuple[float, float]
Paths = Iterator[tuple[Part, str]]

# Seen from the front, in a box of 120 by 220.
_HUMAN = {
    Location.HEAD: "M60 4a14 16 0 1 0 .01 0z",
    Location.UPPER_TORSO: "M44 40h32q6 0 6 6l-3 36H41l-3-36q0-6 6-6z",
    Location.WEAPON_ARM: "M35 43l1 20-12 43-11-3 11-50q3-9 11-10z",
    Location.OFF_ARM: "M85 43l-1 20 12 43 11-3-11-50q-3-9-11-10z",
    Location.HAND: "M16 108a7 9 0 1 0 .01 0zM104 108a7 9 0 1 0 .01 0z",
    Location.LOWER_TORSO: "M41 85h38l2 31H39z",
    Location.LEG: "M39 119h19l-3 79H43zM62 119h19l-4 79H65z",
    Location.FOOT: "M43 201h12v13H33q0-7 10-9zM77 201H65v13h22q0-7-10-9z",
}
# Where a part goes if its name says so. Otherwise that follows from what it is used for.
_BY_NAME = {
    "head": r"head|skull|face",
    "tail": r"tail|sting|stinger",
    "wing": r"wing|fin",
    "leg": r"\w*leg|foot|feet|paw|hoof|hooves",
    "arm": r"arm|hand|claw|pincer|tentacle|jaw|mandible|antenna|antennae|horn|tusk",
}
_BY_USE = {Use.WALKING: "leg", Use.WEAPON: "arm", Use.OFF_HAND: "arm", Use.NOTHING: "trunk"}
_MOST_LEGS = 12
_GAP = 1.2


class Diagram(NamedTuple):
    view_box: str
    outlines: dict[Location, str]
    # The outline of a shell, which goes behind the parts.
    shell: str = ""


def _path(points: Sequence[Point]) -> str:
    return "M" + " ".join(f"{x:.0f} {y:.0f}" for x, y in points) + "z"


def _oval(x: float, y: float, across: float, down: float) -> str:
    arc = f"a{across:.0f} {down:.0f} 0 1 0 0 "
    return f"M{x:.0f} {y - down:.0f}{arc}{2 * round(down)}{arc}{-2 * round(down)}z"


def _limb(start: Point, joint: Point, end: Point, width: float) -> str:
    """Tapers along a curve that bends toward `joint`."""
    left, right = [], []
    for along in (step / 6 for step in range(7)):
        x, y = (
            (1 - along) ** 2 * a + 2 * along * (1 - along) * b + along**2 * c
            for a, b, c in zip(start, joint, end, strict=True)
        )
        dx, dy = ((1 - along) * (b - a) + along * (c - b) for a, b, c in zip(start, joint, end, strict=True))
        half = width * (1 - 0.55 * along) / 2 / math.hypot(dx, dy)
        left.append((x + dy * half, y - dx * half))
        right.append((x - dy * half, y + dx * half))
    return _path([*left, *reversed(right)])


def _slices(parts: Sequence[Part], start: float, end: float, middle: float, girth: float, upright: bool) -> Paths:
    """Cuts a rounded trunk into a slice for each part, as thick as the part is easy to hit."""
    edges = [0, *accumulate(len(part.faces) + 1 for part in parts)]
    half = (end - start) / 2
    for part, ends in zip(parts, pairwise(edges), strict=True):
        first, last = (math.acos(1 - 2 * edge / edges[-1]) for edge in ends)
        angles = [first + (last - first) * step / 14 for step in range(15)]
        low, high = (start + half * (1 - math.cos(angle)) for angle in (first, last))
        side = [
            (
                min(max(start + half * (1 - math.cos(angle)), low + _GAP), high - _GAP),
                girth * abs(math.sin(angle)) ** 0.6,
            )
            for angle in angles
        ]
        points = [*((at, middle - out) for at, out in side), *((at, middle + out) for at, out in reversed(side))]
        yield part, _path([(y, x) for x, y in points] if upright else points)


def _spread(count: int, start: float, end: float) -> list[float]:
    """Evenly from end to end. A single one is in the middle."""
    return [start + (end - start) * (place / (count - 1) if count > 1 else 0.5) for place in range(count)]


def _legs(parts: Sequence[Part], legs: int) -> list[Part]:
    """The part that each leg belongs to, in order."""
    count = max(len(parts), min(legs, _MOST_LEGS)) if parts else 0
    # Every part gets as many legs as the others.
    count += -count % len(parts) if parts else 0
    return [parts[leg * len(parts) // count] for leg in range(count)]


def _from_the_side(groups: dict[str, list[Part]], legs: int) -> Paths:
    """Facing left, in a box of 220 by 150."""
    shown = _legs(groups["leg"], legs)
    # Four legs stand in two pairs, and any other number in a row.
    hips = [74, 92, 144, 162] if len(shown) == 4 else _spread(len(shown), 76, 160)
    for part, x in zip(shown, hips, strict=True):
        splay = (x - 118) / (8 if len(shown) <= 4 else 2.2)
        yield part, _limb((x, 84), (x + splay + 5, 112), (x + splay, 146), min(19, 100 / len(shown)))
    for part, y in zip(groups["tail"], _spread(len(groups["tail"]), 4, 50), strict=True):
        yield part, _limb((174, 62), (206, 64), (214, y), 13)
    for part, x in zip(groups["wing"], _spread(len(groups["wing"]), 84, 130), strict=True):
        yield part, _path([(x - 12, 48), (x + 2, 14), (x + 48, 3), (x + 36, 20), (x + 16, 48)])
    for part, y in zip(groups["arm"], _spread(len(groups["arm"]), 82, 122), strict=True):
        yield part, _limb((66, 76), (36, y + 14), (6, y), 14)
    yield from _slices(groups["trunk"], 54, 182, 68, 29, upright=False)
    if len(groups["head"]) == 1:
        yield groups["head"][0], "M60 36q-6-14-20-13t-20 12L5 42q-3 8 4 12l22 5q16 6 25-3t4-20z"
    else:
        yield from _slices(groups["head"], 6, 60, 44, 19, upright=False)


def _from_the_front(groups: dict[str, list[Part]], legs: int) -> Paths:
    """In a box of 150 by 220."""
    shown = _legs(groups["leg"], legs)
    for part, x in zip(shown, _spread(len(shown), 60, 90), strict=True):
        splay = (x - 75) * 0.7
        yield part, _limb((x, 126), (x + splay * 1.4, 168), (x + splay, 215), min(26, 60 / len(shown)))
    for part, y in zip(groups["tail"], _spread(len(groups["tail"]), 160, 212), strict=True):
        yield part, _limb((92, 124), (118, y + 10), (144, y), 13)
    for part, y in zip(groups["wing"], _spread(len(groups["wing"]), 0, 24), strict=True):
        for side in (-1, 1):
            yield (
                part,
                _path([(75 + side * x, y + down) for x, down in ((18, 52), (40, 6), (72, 2), (60, 36), (26, 66))]),
            )
    # The weapon is on the viewer's left, and any arm that has no use goes on the side with fewer.
    sides = {
        side: [part for part in groups["arm"] if part.use == use] for side, use in ((-1, Use.WEAPON), (1, Use.OFF_HAND))
    }
    for part in (part for part in groups["arm"] if part.use == Use.NOTHING):
        min(sides.values(), key=len).append(part)
    for side, arms in sides.items():
        arms = arms or sides[-side]
        for part, y in zip(arms, _spread(len(arms), 84, 164), strict=True):
            top = 20 + y / 3
            yield (
                part,
                _limb((75 + side * 22, top), (75 + side * 62, top), (75 + side * 66, y), min(19, 44 / len(arms))),
            )
    yield from _slices(groups["trunk"], 40, 142 if shown else 214, 75, 31, upright=True)
    yield from _slices(groups["head"], 6, 42, 75, 16, upright=True)


def _place_of(part: Part) -> str:
    named = (place for place, words in _BY_NAME.items() if re.search(rf"\b({words})s?\b", part.location.label))
    return "leg" if part.use == Use.WALKING else next(named, _BY_USE[part.use])


@lru_cache(64)
def diagram(body: Body) -> Diagram:
    """Its outlines are in the order in which to draw them."""
    if set(map(body.current, HUMAN_LOCATIONS)) == set(body.locations) and body.legs == 2:
        shell = _oval(60, 72, 36, 54) if body.has_a_shell else ""
        return Diagram("0 0 120 220", {body.current(location): path for location, path in _HUMAN.items()}, shell)
    groups: dict[str, list[Part]] = defaultdict(list)
    for part in body.parts.values():
        groups[_place_of(part)].append(part)
    if not groups["trunk"] or len(groups["trunk"]) == len(body.parts):
        view_box, shell = "0 0 150 150", _oval(75, 75, 73, 73)
        paths = _slices(list(body.parts.values()), 8, 142, 75, 58, upright=True)
    elif body.legs > 2:
        view_box, shell, paths = "0 0 220 150", _oval(120, 58, 70, 36), _from_the_side(groups, body.legs)
    else:
        view_box, shell, paths = "0 0 150 220", _oval(75, 80, 48, 68), _from_the_front(groups, body.legs)
    outlines: dict[Location, str] = defaultdict(str)
    for part, path in paths:
        outlines[part.location] += path
    return Diagram(view_box, dict(outlines), shell if body.has_a_shell else "")
