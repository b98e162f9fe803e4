"""What can happen to a figure, whether by a roll or by the GM's hand."""

from collections.abc import Iterable, Sequence

from campaign.terms import WoundLevel
from combat.engine.board import pace, room
from combat.engine.state.belongings import Wound
from combat.engine.state.conditions import OVER_THE_EDGE, Condition
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.wording import Words, words
from combat.engine.upkeep import afflictions
from combat.engine.upkeep.turning import spoil_aim, turning
from combat.geometry.hexes import Hex
from combat.rules.result import Hit
from combat.rules.situation import Situation, Weapon
from combat.rules.terms import Kind, Movement, Posture
from combat.rules.wounds import gives_condition

_STORED_PLACES = 3


def set_posture(fight: Fight, figure: Figure, posture: Posture) -> None:
    if figure.down and posture != Posture.LYING:
        fight.set(figure, down=0)
        # The fall made the figure stationary. Left so, it would be an easy target for the rest of the fight.
        if figure.movement == Movement.STATIONARY:
            fight.set(figure, movement=Movement.WALKING)
    fight.set(figure, posture=posture)


def disturb(fight: Fight, figure: Figure) -> list[Words]:
    """Spoils the figure's aim. The log is public, so it says so only if the aim was public too."""
    if spoil_aim(fight, figure) and not figure.habit.secret:
        return [words(figure, "'s aim is spoiled.")]
    return []


def set_movement(fight: Fight, figure: Figure, movement: Movement) -> list[Words]:
    pace.declare(fight, figure, movement)
    return [] if movement == Movement.STATIONARY else disturb(fight, figure)


def start_moving(fight: Fight, figure: Figure) -> None:
    """For the figure who is up. The first step begins its action, so nobody can be hasty ahead of it."""
    pace.begin(fight, figure)
    if fight.encounter.floor != fight.encounter.count:
        with turning(fight) as turn:
            turn.note_acting()


def lose_hold(fight: Fight, holder: Figure) -> None:
    if held := holder.holding:
        fight.set(held, held_by=0)


def _give_fixed(fight: Fight, figure: Figure, key: str) -> None:
    row = fight.book.condition(key)
    assert row is not None, "the table cannot lose the rows that the rules use"
    afflictions.give(fight, figure, Condition.of(row))


def give_up(fight: Fight, figure: Figure, how: str) -> list[Words]:
    """`how` is "fled" or "surrendered"."""
    _give_fixed(fight, figure, how)
    return [words(figure, " flees." if how == "fled" else " surrenders.")]


def knock_down(fight: Fight, figure: Figure, actions: int) -> None:
    if not figure.inanimate:
        lose_hold(fight, figure)
        fight.set(figure, posture=Posture.LYING, down=max(actions, figure.down), zones=())
        if not figure.riding:
            fight.set(figure, movement=Movement.STATIONARY)
            pace.record(fight, figure, movement=Movement.STATIONARY, by_hand=False)


def inflict(fight: Fight, figure: Figure, wound: Wound, knocks_down: bool) -> list[Words]:
    sheet, was = figure.sheet, figure.sheet.fallen
    fight.add_wound(figure, wound)
    spoiled = disturb(fight, figure)
    if knocks_down or sheet.fallen:
        knock_down(fight, figure, fight.book.whole("wound_recovery"))
    if sheet.fallen:
        return [words(figure, f" is {sheet.fallen}.")] if sheet.fallen != was else []
    return [words(figure, " is knocked down."), *spoiled] if knocks_down else spoiled


def take_hits(fight: Fight, hits: Iterable[Hit]) -> list[Words]:
    aftermath = []
    for hit in hits:
        figure = fight.figures[hit.figure]
        if hit.location and hit.wound != WoundLevel.NONE:
            wound = Wound(location=hit.location, level=hit.wound, shock=hit.shock, stun=hit.stun)
            aftermath += inflict(fight, figure, wound, hit.knocks_down)
        elif hit.structure and figure.structure:
            lost = min(round(hit.structure, _STORED_PLACES), figure.structure)
            fight.set(figure, damage=figure.damage + lost)
            if figure.wrecked:
                aftermath.append(words(figure, " is wrecked."))
    return aftermath


def _afflict(fight: Fight, weapon: Weapon, hits: Iterable[Hit]) -> list[Words]:
    row, aftermath = fight.book.condition_called(weapon.condition), []
    for hit in hits:
        figure = fight.figures[hit.figure]
        if row is None or figure.inanimate or figure.sheet.fallen == "dead" or not gives_condition(weapon, hit):
            continue
        condition = afflictions.give(fight, figure, Condition.of(row, weapon.turns))
        said = afflictions.beginning(figure, condition, fight.encounter.now)
        if condition.secret:
            # Whoever reads a roll reads all of its aftermath.
            fight.note_lapse(*said, secret=True)
        else:
            aftermath.append(said)
        if condition.skips:
            aftermath += disturb(fight, figure)
    return aftermath


def take_attack(fight: Fight, situation: Situation, hits: Sequence[Hit]) -> list[Words]:
    """The wounds, and the condition that the weapon gives. A grapple is bare-handed."""
    aftermath, weapon = take_hits(fight, hits), situation.attacker.weapon
    return (
        aftermath + _afflict(fight, weapon, hits) if weapon.condition and situation.kind != Kind.GRAPPLE else aftermath
    )


def step_aside(fight: Fight, figure: Figure, near: Hex) -> Words:
    """For a figure whose hex has been taken. With no free hex at all, it leaves the map."""
    place = room.nearest_free(fight, figure, near)
    fight.set(figure, hex=place)
    return words(figure, " is moved aside." if place else " is now off the map.")


def relocate(fight: Fight, figure: Figure, place: Hex | None) -> None:
    """Cover that was set by hand stays behind."""
    if figure.cover and figure.hex and figure.hex != place:
        fight.set(figure, cover=None)
    fight.set(figure, hex=place)


def go_over_the_edge(fight: Fight, figure: Figure) -> list[Words]:
    relocate(fight, figure, None)
    _give_fixed(fight, figure, OVER_THE_EDGE)
    fight.set(figure, turned=False, last_seen={})
    return [words(figure, " goes over the edge, and is out of the fight.")]


def push_into(fight: Fight, figure: Figure, place: Hex) -> list[Words]:
    """A hidden figure in the hex gives way, since stopping short would show the players where it is."""
    lurkers = room.met_at(fight, figure, place)
    relocate(fight, figure, place)
    return [step_aside(fight, lurker, lurker.hex or place) for lurker in lurkers]
