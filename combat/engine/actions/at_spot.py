"""What area fire, blasts and blind shots share: they may be aimed at a hex, with nobody in it."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, Self

from campaign.terms import RefusedError
from combat.engine.actions import controls
from combat.engine.actions.attack import Firing
from combat.engine.actions.controls import Control, Options
from combat.engine.board import cover, facing, pace
from combat.engine.board.ground import Ground
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.geometry.hexes import Hex
from combat.rules.situation import Profile


class AtSpot(Firing):
    """It is aimed at `place`, or with none at the hex of `target`."""

    place: Hex | None = None

    def opponent(self, fight: Fight) -> Figure | None:
        return None if self.place else super().opponent(fight)

    def ends(self, fight: Fight) -> tuple[Hex, Hex] | None:
        """The firer's hex and the hex aimed at, if both are on the map."""
        actor, target = fight.figure(self.actor), self.opponent(fight)
        start, end = actor.hex, self.place or (target.hex if target else None)
        if not (fight.encounter.columns and start and end):
            return None
        return cover.best_line(fight, actor, start, target, end) if fight.shapes else (start, end)

    def is_into_murk(self, fight: Fight) -> bool:
        """Whether only darkness or smoke hides the spot, which makes it a blind shot."""
        ground, ends = Ground(fight), self.ends(fight)
        if ends is None or not ground.murk_over(fight.figure(self.actor), self.opponent(fight), ends[1]):
            return False
        eye = cover.eye_of(fight, fight.figure(self.actor), ends[0])
        return cover.is_clear(fight, eye, cover.standing_at(fight, ends[1]))

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        if self.place is None:
            return
        if self.ends(fight) is None:
            raise RefusedError(f"{fight.figure(self.actor).label} is not on a map, so cannot aim at a hex", "place")
        if not Ground(fight).inside(self.place):
            raise RefusedError("that hex is off the map", "place")

    def objections_to_line(self, fight: Fight) -> list[Objection]:
        ends, ground = self.ends(fight), Ground(fight)
        if self.place is None or ends is None:
            return super().objections_to_line(fight)
        if in_the_way := ground.in_the_way(*ends):
            return [Objection("wall", in_the_way)]
        eye = cover.eye_of(fight, fight.figure(self.actor), ends[0])
        if what := cover.hidden_by(fight, eye, cover.standing_at(fight, self.place)):
            return [Objection("wall", f"The {what} hides that hex.")]
        sight_m = fight.encounter.sight_m
        if sight_m is not None and ground.metres(*ends) > sight_m:
            return [Objection("wall", "That hex is beyond the sight range.")]
        return []

    def despite_obstacles(self, fight: Fight) -> Self:
        """For a player who could not know what is in the way, since a refusal would tell of it."""
        ends = self.ends(fight)
        if ends is None or not (self.objections_to_line(fight) or Ground(fight).blocks(ends[1])):
            return self
        return self.when_obstructed(fight, *ends)

    def when_obstructed(self, fight: Fight, start: Hex, end: Hex) -> Self:
        return self.model_copy(update={"blind": True})

    def declare(self, fight: Fight) -> None:
        super().declare(fight)
        actor = fight.figure(self.actor)
        if self.place and pace.follows_map(fight, actor) and (actor.hidden or not self.secret):
            facing.turn_to_hex(fight, actor, self.place)

    def aimed_profile(self, fight: Fight, figure: Figure, **facts: Any) -> Profile:
        """Of someone who is fired at because of where he is."""
        state = {"movement": self.movement_of(fight, figure), "against": fight.extras(figure, "against")}
        return figure.profile(figure.melee_weapon, **state, **facts, **self.in_line_of_fire(fight, figure))

    def caught_with(self, fight: Fight, target: Figure) -> tuple[int, ...]:
        """With no map to say so: a vehicle and its riders are all in one place."""
        vehicle = target.riding_in or target
        if fight.figure(self.actor).riding_in is vehicle:
            return (target.number,)
        together = (vehicle, *(rider for rider in vehicle.riders if rider.sheet.fallen != "dead"))
        return tuple(dict.fromkeys(figure.number for figure in (target, *together)))

    def swept(self, fight: Fight) -> Iterable[Hex]:
        """The hexes that the map outlines as its area."""
        return ()

    def blast_m(self, fight: Fight) -> Decimal | None:
        """The radius of the rings that the map draws."""
        return None

    @classmethod
    def spot_controls(cls, fight: Fight, actor: Figure, label: str, others: Options) -> Iterator[Control]:
        """A figure, or on a map a hex instead."""
        on_a_map = controls.is_on_a_map(fight, actor)
        options = (*others, ("", "A hex" if on_a_map else "A spot"))
        yield Control("main", "target", label, options=options, required=False)
        if on_a_map:
            yield Control("main", "place", "Or a hex", required=False, placeholder="Click the map")
