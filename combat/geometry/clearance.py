"""Where a large shape has room among the walls, and which steps it can take. It may overhang the map's edge."""

from collections.abc import Iterable
from copy import copy

from campaign.cache import Cache
from combat.geometry import hexes, hexsets, shapes
from combat.geometry.barriers import AXES, Axis, Barriers
from combat.geometry.going import Steps
from combat.geometry.hexes import DIRECTIONS, STEPS, Hex
from combat.geometry.hexsets import HexSet
from combat.geometry.joints import Joints, rounded
from combat.geometry.shapes import Shape
from combat.geometry.walls import Layout

# A gap that is narrower than the shape by no more than this still lets it through.
_SQUEEZE_M = 0.01

_SETS: Cache[HexSet] = Cache(lambda places: places.bit_length() // 7 + 400)
_STEPS: Cache[Steps] = Cache(lambda steps: sum(places.bit_length() // 7 + 200 for places in steps.values()))
_COVERED: Cache[tuple[Hex, ...]] = Cache(lambda places: 400 + 80 * len(places))


def _back(places: HexSet, q: int, r: int) -> HexSet:
    """The hexes from which this offset leads to one of these."""
    bits = q * hexsets.STRIDES[2] + r * hexsets.STRIDES[3]
    return places >> bits if bits > 0 else places << -bits


def _leading_to(places: HexSet, direction: int) -> HexSet:
    return hexsets.stepped(places, hexes.opposite(direction))


def _on_picture(layout: Layout) -> HexSet:
    def found() -> HexSet:
        whole = layout.survey.whole
        rim = whole & ~hexsets.whole(max(0, layout.columns - 2), max(0, layout.rows - 2))
        return whole & ~hexsets.of(place for place in hexsets.members(rim) if not layout.on_picture(place))

    return _SETS.get(layout.survey.token, found)


def touching(places: HexSet, shape: Shape, facing: int) -> HexSet:
    """The middles at which the shape would fill any of these hexes."""
    middles = 0
    for offset in shapes.offsets(shape, facing):
        middles |= _back(places, *offset)
    return middles


def no_floor(layout: Layout) -> HexSet:
    return layout.relief.no_floor if layout.relief else 0


def _mostly_over(places: HexSet, shape: Shape, facing: int) -> HexSet:
    """The middles at which at least half of the shape would be over these hexes."""
    offsets = shapes.offsets(shape, facing)
    # A binary counter for every hex at once, which starts so far below its limit that it overflows at half.
    half, digits = (len(offsets) + 1) // 2, len(offsets).bit_length()
    counter, middles = [-((2**digits - half) >> digit & 1) for digit in range(digits)], 0
    for offset in offsets if places else ():
        carry = _back(places, *offset)
        for digit in range(digits):
            counter[digit], carry = counter[digit] ^ carry, counter[digit] & carry
        middles |= carry
    return middles


def _parted(layout: Layout, axis: Axis, steps: Steps) -> HexSet:
    """The hexes with no step along the axis. Where it overhangs an edge, only a line counts."""
    survey, way, void = layout.survey, axis.along, no_floor(layout)
    lined = ~survey.joined[way]
    for group in survey.heights.groups if survey.heights else ():
        lined |= group.barriers.cut[axis]
    overhanging = void | _leading_to(void, way)
    return ~steps[way] & ~overhanging | lined & overhanging


def _cramped(layout: Layout, shape: Shape, facing: int, steps: Steps, counted: HexSet) -> HexSet:
    """The middles at which, of the `counted` hexes, it would fill a solid one, or two that are parted."""
    middles = touching(layout.survey.solid & counted, shape, facing)
    middles |= no_floor(layout) | _mostly_over(no_floor(layout) & counted, shape, facing)
    offsets = set(shapes.offsets(shape, facing))
    for axis in AXES:
        q, r, _ = STEPS[axis.along]
        parted = counted & _leading_to(counted, axis.along) & _parted(layout, axis, steps)
        for offset in offsets if parted else ():
            if (offset[0] + q, offset[1] + r) in offsets:
                middles |= _back(parted, *offset)
    return middles


def cramped(layout: Layout, shape: Shape, facing: int) -> HexSet:
    """The middles at which it cannot stand: most of it must have a floor, on one level, with no line through it."""
    survey = layout.survey
    key = (survey.token, shape, facing if shape.length else 0)
    return _SETS.get(key, lambda: _cramped(layout, shape, facing, survey.going.level, _on_picture(layout)))


def covered(layout: Layout, shape: Shape, place: Hex, facing: int) -> tuple[Hex, ...]:
    """The hexes that it fills, of those with a floor. Where it is cramped, only those on its middle's side."""

    def found() -> tuple[Hex, ...]:
        floored = _on_picture(layout) & ~no_floor(layout)
        places = tuple(at for at in shapes.filled(shape, place, facing) if at == place or hexsets.has(floored, at))
        if not hexsets.has(cramped(layout, shape, facing), place):
            return places
        inside = hexsets.of(at for at in places if not layout.blocked(place, at)) & ~layout.survey.solid
        reached = fresh = hexsets.of([place])
        while fresh:
            onward = (more for _, more in layout.survey.going.onward(fresh, climbing=False))
            fresh = sum(onward) & inside & ~reached
            reached |= fresh
        return tuple(at for at in places if at == place or hexsets.has(reached, at))

    return _COVERED.get((layout.survey.token, shape, place, facing), found)


def _between_lines(layout: Layout, width_m: float, climbing: bool) -> Steps:
    low = layout.relief.lines if layout.relief else ()
    lines = (*layout.walls, *(line.segment for line in low if not (climbing and line.can_be_climbed)))

    def found() -> Steps:
        hex_m, steps = float(layout.hex_m), {}
        joints = Joints(rounded(lines, hex_m), hex_m, width_m - _SQUEEZE_M)
        for axis, cut in Barriers(set(joints.bridges(joints.walls))).cut.items():
            steps[axis.along], steps[hexes.opposite(axis.along)] = cut, hexsets.stepped(cut, axis.along)
        return steps

    return _STEPS.get((lines, layout.hex_m, width_m), found)


def _between_solids(solid: HexSet) -> HexSet:
    """The gaps of one hex."""
    beside = [_leading_to(solid, way % 6) for way in range(9)]
    gaps = 0
    for way in DIRECTIONS:
        gaps |= beside[way] & ~beside[way + 1] & (beside[way + 2] | beside[way + 3] & ~beside[(way + 4) % 6])
    return gaps


def too_narrow(layout: Layout, shape: Shape, climbing: bool) -> Steps:
    """The steps through a gap that is narrower than the shape, which a coarse grid would not show."""

    def found() -> Steps:
        steps = _between_lines(layout, shape.width * float(layout.hex_m), climbing)
        gaps = _between_solids(layout.survey.solid) if shape.width > 1 else 0
        return {way: steps[way] | _leading_to(gaps, way) for way in DIRECTIONS}

    return _STEPS.get((layout.survey.token, shape.width, climbing), found)


def _open_to(layout: Layout, shape: Shape, climbing: bool, forgiven: HexSet) -> Steps:
    going, counted = layout.survey.going, _on_picture(layout) & ~forgiven
    own, narrow = going.walkable if climbing else going.level, too_narrow(layout, shape, climbing)
    stops = [_cramped(layout, shape, way, own, counted) for way in range(3 if shape.length else 1)]
    return {way: own[way] & ~narrow[way] & ~_leading_to(stops[way % len(stops)], way) for way in DIRECTIONS}


def for_mover(layout: Layout, shape: Shape, start: Hex, facing: int, barred: Iterable[Hex], climbing: bool) -> Layout:
    """The layout with only the steps that leave the shape clear of walls and `barred` hexes, for `paths`.

    A long shape faces the way that it steps. One that starts cramped may cross what cramps it, and so get free.
    """
    survey, own = layout.survey, hexsets.of(shapes.filled(shape, start, facing))
    forgiven = own if hexsets.has(cramped(layout, shape, facing), start) else 0
    key, others = (survey.token, shape, climbing, forgiven), hexsets.of(barred) & ~own
    steps = _STEPS.get(key, lambda: _open_to(layout, shape, climbing, forgiven))
    met = [touching(others, shape, way) for way in range(3 if shape.length else 1)]
    narrowed = copy(survey)
    narrowed.token = (*key, others)
    narrowed.going = survey.going.only({way: steps[way] & ~_leading_to(met[way % len(met)], way) for way in DIRECTIONS})
    return layout.with_survey(narrowed)
