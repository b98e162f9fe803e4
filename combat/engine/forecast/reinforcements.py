"""Fewer or more of one kind of enemy."""

from collections import defaultdict
from itertools import cycle, islice

from campaign.terms import CharacterKind, RefusedError
from combat.engine.board import room
from combat.engine.board.ground import Ground
from combat.engine.board.sightings import can_fight
from combat.engine.edits import roster
from combat.engine.state.activity import Habit, Stride
from combat.engine.state.fight import Fight
from combat.engine.state.figure import MAX_COMBATANTS, Figure
from combat.engine.state.sides import Side
from combat.engine.state.wording import joining, listed
from combat.engine.upkeep import labels
from combat.geometry import hexes
from combat.geometry.hexes import Hex
from combat.rules.terms import Movement, Posture
from combat.rules.values import changed

_HOSTILE = (Side.ENEMIES, Side.RIVALS)
_STEPS_EACH_WAY = 2
# In hexes.
_CLOSE_BY = 3


def kinds(fight: Fight) -> dict[str, list[Figure]]:
    """The copies who can still fight the party, by the name that they share. The most numerous come first."""
    found = defaultdict(list)
    for figure in fight.present:
        is_copy = figure.sheet.kind == CharacterKind.COPY
        if is_copy and can_fight(figure) and figure.side in _HOSTILE:
            found[labels.stem(figure)].append(figure)
    return dict(sorted(found.items(), key=lambda kind: -len(kind[1])))


def possible_counts(fight: Fight, kind: str) -> range:
    """Those that leave the party an enemy, and fit in an encounter."""
    own = kinds(fight)[kind]
    others = [figure for figure in fight.present if figure.side in _HOSTILE and can_fight(figure)]
    fewest = 0 if len(others) > len(own) else 1
    return range(fewest, len(own) + MAX_COMBATANTS - len(fight.present) + 1)


def counts_to_try(fight: Fight, kind: str) -> list[int]:
    """In rising order, with the present count among them."""
    present, possible = len(kinds(fight)[kind]), possible_counts(fight, kind)
    step = max(1, round(present / 4))
    counts = (present + step * steps for steps in range(-_STEPS_EACH_WAY, _STEPS_EACH_WAY + 1))
    return [count for count in counts if count in possible]


def _place_beside(fight: Fight, figure: Figure, beside: Hex) -> Hex | None:
    """In the same room and on the same level, and no nearer to an enemy, while there is such a hex close by."""
    ground = Ground(fight)
    foes = [other.hex for other in fight.present if other.hex and figure.opposes(other) and can_fight(other)]

    def gap(place: Hex) -> int:
        return min((hexes.distance(place, foe) for foe in foes), default=0)

    def suits(place: Hex) -> bool:
        return gap(place) >= gap(beside) and not (ground.rise(beside, place) or ground.in_the_way(beside, place))

    near = ground.within(beside, _CLOSE_BY)
    unsuited = {place for place in near if place != beside and not suits(place)}
    found = room.nearest_free(fight, figure, beside, avoiding=unsuited)
    return found if found in near else room.nearest_free(fight, figure, beside)


def _add_like(fight: Fight, model: Figure, kind: str) -> Figure:
    """Unhurt, with working weapons, and beside the model on the map."""
    label = labels.for_copy(fight, kind, model.hidden)
    sheet = roster.copy_sheet(fight, model.sheet, label, model.sheet.equipment)
    figure = changed(model, sheet=sheet, label=label, weapon=0, second_weapon=0, hex=None, down=0, tie=None, held_by=0)
    figure = changed(figure, zones=(), morale_checked=False, actions=(), habit=Habit(), stride=Stride(), last_seen={})
    figure.searched = ""
    if model.down:
        figure.posture, figure.movement = Posture.STANDING, Movement.WALKING
    for old, new in zip(model.sheet.weapons, sheet.weapons, strict=True):
        fight.set(new, rounds=new.item.magazine or 0, jammed=False, dam=0)
        if old.number == model.weapon:
            figure.weapon = new.number
        if old.number == model.second_weapon:
            figure.second_weapon = new.number
    roster.enlist(fight, figure)
    if model.hex and fight.encounter.columns:
        fight.set(figure, hex=_place_beside(fight, figure, model.hex))
    return figure


def set_count(fight: Fight, kind: str, count: int) -> None:
    """The newest leave first. Newcomers are shared out among those who are there."""
    own = kinds(fight).get(kind)
    if own is None:
        raise RefusedError("no enemy of that kind is left in the encounter")
    if count > len(own):
        joined = [_add_like(fight, model, kind) for model in islice(cycle(own), count - len(own))]
        fight.say(*joining([figure.number for figure in joined]))
    elif leaving := own[count:]:
        for figure in leaving:
            fight.set(figure, left=True, hex=None)
        fight.say(*listed(leaving), " leave." if len(leaving) > 1 else " leaves.")
