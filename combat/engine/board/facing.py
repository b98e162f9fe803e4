"""Which way figures face when movement follows the map."""

from combat.engine.board import fog
from combat.engine.state.answers import per_arrangement, per_cast, per_roster
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sides import ENEMIES_OF, Side
from combat.geometry import hexes
from combat.geometry.hexes import Face, Hex


@per_roster
def _hidden(fight: Fight) -> frozenset[int]:
    return frozenset(figure.number for figure in fight.present if figure.unseen)


@per_arrangement
def concealed(fight: Fight) -> frozenset[int]:
    """Those whom the players do not see. A token that faced one of them would give that figure away."""
    return fog.out_of_sight(fight) | _hidden(fight) if fog.is_on(fight) else _hidden(fight)


@per_cast
def _able_enemies(fight: Fight, side: Side) -> list[Figure]:
    return [other for other in fight.actors.values() if other.side in ENEMIES_OF[side] and other.able]


def _enemies(fight: Fight, side: Side) -> set[tuple[int, Hex]]:
    """The number and hex of each that the players see."""
    unseen = concealed(fight)
    return {
        (enemy.number, enemy.hex) for enemy in _able_enemies(fight, side) if enemy.hex and enemy.number not in unseen
    }


def has_enemy_to_face(fight: Fight, figure: Figure) -> bool:
    return bool(_enemies(fight, figure.effective_side))


def turn_toward(fight: Fight, figure: Figure, other: Figure) -> None:
    if other.hex:
        turn_to_hex(fight, figure, other.hex)


def turn_to_hex(fight: Fight, figure: Figure, end: Hex) -> None:
    start = figure.hex
    if start and start != end:
        fight.set(figure, turned=True)
        # Anything long would have to sweep others aside.
        is_long = figure.inanimate and len(fight.hexes_of(figure)) > 1
        if not is_long and figure.facing not in hexes.directions(start, end):
            fight.set(figure, facing=hexes.direction(start, end))


def square_up(fight: Fight, figure: Figure, most: int = 3) -> None:
    """Turns a figure to its nearest enemy, if that takes no more than `most` hexsides."""
    start, places = figure.hex, [place for _, place in sorted(_enemies(fight, figure.side))]
    if start and places:
        end = min(places, key=lambda place: hexes.distance(start, place))
        turns = [(way - figure.facing) % 6 for way in hexes.directions(start, end)] if end != start else []
        if any(min(turn, 6 - turn) <= most for turn in turns):
            turn_to_hex(fight, figure, end)


class _Bearings:
    """The nearest enemy from each hex. It is kept from step to step, since comparing every pair would slow a crowd."""

    def __init__(self) -> None:
        self.enemies: set[tuple[int, Hex]] = set()
        # The distance, and the enemy's number and hex.
        self._nearest: dict[Hex, tuple[int, int, Hex]] = {}

    def update(self, enemies: set[tuple[int, Hex]]) -> None:
        if enemies != self.enemies:
            newcomers = enemies - self.enemies
            self._nearest = {start: found for start, found in self._nearest.items() if found[1:] in enemies}
            for start, found in self._nearest.items() if newcomers else ():
                self._nearest[start] = min(found, self._among(newcomers, start))
            self.enemies = enemies

    @staticmethod
    def _among(enemies: set[tuple[int, Hex]], start: Hex) -> tuple[int, int, Hex]:
        return min([(hexes.distance(start, place), number, place) for number, place in enemies])

    def nearest(self, start: Hex) -> Hex:
        if start not in self._nearest:
            self._nearest[start] = self._among(self.enemies, start)
        return self._nearest[start][2]


@per_cast
def _on_foot(fight: Fight) -> dict[Side, list[Figure]]:
    sides: dict[Side, list[Figure]] = {}
    for figure in fight.present:
        if not (figure.inanimate or figure.vehicle or figure.unaware) and figure.able:
            sides.setdefault(figure.side, []).append(figure)
    return sides


@per_arrangement
def _toward_enemies(fight: Fight, side: Side, *figures: Figure) -> list[tuple[Figure, int]]:
    bearings, facings = fight.bearings.setdefault(side, _Bearings()), []
    bearings.update(_enemies(fight, side))
    for figure in figures if bearings.enemies else ():
        start = figure.hex
        if start and (end := bearings.nearest(start)) != start:
            facings.append((figure, hexes.direction(start, end)))
    return facings


def face_enemies(fight: Fight) -> None:
    """Those whom nobody has turned face their nearest enemy."""
    if not (fight.encounter.movement_follows_map and fight.encounter.columns):
        return
    for side, on_foot in _on_foot(fight).items():
        figures = [figure for figure in on_foot if not figure.turned]
        for figure, facing in _toward_enemies(fight, side, *figures) if figures else ():
            if facing != figure.facing:
                fight.set(figure, facing=facing)


def shows_its_shell(figure: Figure, start: Hex | None) -> bool:
    """Whether it has armour on its back alone, and an attack from that hex comes at its back."""
    if not (figure.sheet.anatomy.has_a_shell and start and figure.hex) or start == figure.hex:
        return False
    return hexes.face_toward(figure.hex, figure.facing, start) == Face.REAR
