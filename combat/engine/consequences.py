"""What can happen to a figure, whether by a roll or by the GM's hand."""

from campaign.models import Wound
from combat.engine import pace
from combat.engine.fight import Fight, words
from combat.engine.figure import Figure
from combat.engine.ground import Ground
from combat.models import Words
from combat.rules.hexes import Hex
from combat.rules.terms import Movement, Posture


def set_posture(fight: Fight, figure: Figure, posture: Posture) -> None:
    if figure.row.down and posture != Posture.LYING:
        fight.set(figure.row, down=0)
        # The fall made him stationary. Left so, he would be an easy target for the rest of the fight.
        if figure.row.movement == Movement.STATIONARY:
            fight.set(figure.row, movement=Movement.WALKING)
    fight.set(figure.row, posture=posture)


def disturb(fight: Fight, figure: Figure) -> list[Words]:
    """Spoils his aim. The log is public, so it says so only if the aim was."""
    if fight.spoil_aim(figure) and not figure.habit.secret:
        return [words(figure, "'s aim is spoiled.")]
    return []


def set_movement(fight: Fight, figure: Figure, movement: Movement) -> list[Words]:
    pace.declare(fight, figure, movement)
    return [] if movement == Movement.STATIONARY else disturb(fight, figure)


def start_moving(fight: Fight, figure: Figure) -> None:
    """For the figure who is up. His first step begins his action, so nobody can be hasty ahead of it."""
    pace.begin(fight, figure)
    with fight.turning() as turn:
        turn.note_acting()


def knock_down(fight: Fight, figure: Figure, actions: int) -> None:
    if not figure.inanimate:
        fight.set(figure.row, posture=Posture.LYING, down=max(actions, figure.row.down))
        if not figure.riding:
            fight.set(figure.row, movement=Movement.STATIONARY)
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


def step_aside(fight: Fight, figure: Figure, near: Hex) -> Words:
    """For a figure whose hex has been taken. With no free hex at all, he leaves the map."""
    place = Ground(fight).nearest_free(near)
    fight.set(figure.row, hex=list(place) if place else None)
    return words(figure, " is moved aside." if place else " is now off the map.")


def push_into(fight: Fight, figure: Figure, place: Hex) -> list[Words]:
    """Whoever is hidden there gives way, since stopping short would show the players where he is."""
    lurker = Ground(fight).figures.get(place)
    fight.set(figure.row, hex=list(place))
    return [step_aside(fight, lurker, place)] if lurker else []
