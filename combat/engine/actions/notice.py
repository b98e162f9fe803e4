"""A sentry's secret roll to notice an enemy. It is a step of whatever brought the two into sight."""

from collections.abc import Generator, Iterator, Sequence
from fractions import Fraction
from math import prod
from typing import Any

from pydantic import Field

from campaign.terms import RefusedError
from combat.engine.actions import controls
from combat.engine.actions.controls import Control
from combat.engine.actions.cost import FREE, Cost
from combat.engine.actions.intent import Intent, Offer
from combat.engine.actions.report import Report
from combat.engine.actions.roll import LoneRoll
from combat.engine.board import room, sightings, watching
from combat.engine.board.ground import Ground
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.turn import Turn
from combat.engine.state.wording import Words
from combat.engine.upkeep import alarms
from combat.geometry.hexes import Hex
from combat.rules import task
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Hindrance, Kind, Outcome, Posture
from combat.rules.values import changed

STEALTH = "Stealth"


class Notice(LoneRoll):
    """The actor is the sentry, and the target is the one whom he may notice."""

    kind = Kind.NOTICE
    ready_made = True
    is_aftermath = True
    while_held = True
    while_unaware = True
    aim = "to notice"
    threat = "may notice"
    verdicts = {Outcome.SUCCESS: "notices", Outcome.FAILURE: "notices nothing"}

    # In a move, where the target is seen best. On patrol, where the sentry sees him from.
    place: Hex | None = None
    stood: Hex | None = None
    # The target's turn and action, in which this sentry rolls no more.
    action: tuple[int, int] | None = None
    # As in `alarms.wake`.
    point: int | None = None
    dim: bool = Field(default=False, title="Dim light")
    low: bool = Field(default=False, title="Lying or covered")
    far: bool = Field(default=False, title="Far off")

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        """Off the map, the GM says when an enemy is in sight."""
        if not figure.unaware:
            return []
        others = (other for other in fight.present if watching.is_prowler(figure, other))
        return [
            Offer(other.label, cls(actor=figure.number, target=other.number), "Notice", for_players=False)
            for other in others
            if not Ground(fight).ends(figure, other)
        ]

    def from_map(self, fight: Fight) -> dict[str, Any]:
        sentry, other = fight.figure(self.actor), self.opponent(fight)
        stood, place = self.stood or sentry.hex, self.place or (other.hex if other else None)
        if not (fight.encounter.columns and other and stood and place):
            return {}
        hindering = watching.hindrances(fight, sentry, stood, other, place)
        return {hindrance.value: hindrance in hindering for hindrance in Hindrance}

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        other = self.opponent(fight)
        by_hand = {"dim": False, "low": other is not None and other.effective_posture == Posture.LYING, "far": False}
        own = {"secret": True, "point": fight.encounter.count}
        return super().suggestions(fight) | own | (self.from_map(fight) or by_hand)

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        self.require_opponent(fight)
        sentry = fight.figure(self.actor)
        if not sentry.unaware:
            raise RefusedError(f"{sentry.label} is already alert", "actor")

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        return FREE

    def situation(self, fight: Fight) -> Situation:
        other = self.require_opponent(fight)
        return Situation(
            kind=self.kind,
            attacker=self.attacker_profile(fight),
            target=other.profile(None, skill=other.sheet.skill(STEALTH)),
            hindrances=tuple(hindrance for hindrance in Hindrance if getattr(self, hindrance)),
        )

    def declare(self, fight: Fight) -> None:
        sentry = fight.figure(self.actor)
        if self.action and self.target and not fight.encounter.exploring:
            others = (roll for roll in sentry.watch.rolled if roll[0] != self.target)
            fight.set(sentry, watch=changed(sentry.watch, rolled=(*others, (self.target, *self.action))))

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        sentry, other = fight.figure(self.actor), fight.figures[situation.opponent.key]
        if result.outcome == Outcome.SUCCESS and watching.can_be_surprised(sentry):
            alarms.wake(fight, sentry, self.point)
            sightings.tell(fight, sentry.side, other, self.place or other.hex)
            fight.set(sentry, turned=False)
        return []

    @classmethod
    def rule_controls(cls, book: Rulebook) -> Iterator[Control]:
        for hindrance in Hindrance:
            title = cls.model_fields[hindrance].title or ""
            yield Control("chips", hindrance.value, title, controls.harder(book, f"notice_{hindrance}"))

    @classmethod
    def headline(cls, report: Report) -> str:
        if report.result.outcome == Outcome.SUCCESS:
            return f"notices {report.target}, and is alert"
        return f"does not notice {report.target}"


def due_along(fight: Fight, mover: Figure, path: Sequence[Hex]) -> list[tuple[int, Notice]]:
    """The rolls that a move would bring, in order, each with the steps taken by then. The mover's own hex counts."""
    action, due = watching.action_of(fight, mover), []
    for sentry in watching.sentries(fight):
        post = watching.post_of(fight, sentry)
        if post is None or not watching.is_prowler(sentry, mover) or watching.has_rolled(sentry, mover, action):
            continue
        steps = watching.best_look(fight, sentry, mover, [(post, place) for place in path])
        if steps is not None:
            due.append((steps, Notice(actor=sentry.number, target=mover.number, place=path[steps], action=action)))
    return sorted(due, key=lambda roll: roll[0])


def chances_along(fight: Fight, mover: Figure, path: Sequence[Hex]) -> dict[Figure, Fraction]:
    """Of being noticed, by each sentry who would roll."""
    rolls = (roll.completed(fight) for _, roll in due_along(fight, mover, path)) if len(path) > 1 else ()
    return {fight.figure(roll.actor): task.plan(roll.situation(fight), fight.book).chance for roll in rolls}


def chance_of_any(chances: Sequence[Fraction]) -> Fraction:
    return 1 - prod((1 - chance for chance in chances), start=Fraction(1))


def past_sentries(fight: Fight, mover: Figure, path: Sequence[Hex], halts: bool) -> Generator[Intent, None, int]:
    """Rolls for a move that has yet to be made, and returns how many of its steps are to be taken.

    With `halts`, those are the steps up to where the mover is noticed. The move itself stays one entry, which reads the
    same whether or not anyone rolled.
    """
    rolled: set[int] = set()
    while len(path) > 1 and (due := [one for one in due_along(fight, mover, path) if one[1].actor not in rolled]):
        steps, roll = due[0]
        rolled.add(roll.actor)
        yield roll
        if halts and not (fight.figure(roll.actor).unaware or watching.may_explore(fight)):
            free = (
                step for step in range(max(steps, 1), len(path)) if room.can_stop(fight, mover, list(path[: step + 1]))
            )
            path = path[: next(free, len(path)) + 1]
    return len(path) - 1
