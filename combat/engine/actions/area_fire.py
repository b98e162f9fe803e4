"""Area fire: bursts at everyone in an area, which stays under fire until the firer's next action."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Self

from pydantic import Field

from campaign.terms import NAME_LENGTH, RefusedError
from combat.engine.actions import controls
from combat.engine.actions.at_spot import AtSpot
from combat.engine.actions.controls import Control, Options, Tab
from combat.engine.actions.cost import WHOLE_ACTION, Shots
from combat.engine.actions.report import Report
from combat.engine.board import zones
from combat.engine.board.ground import Ground
from combat.engine.state.activity import Zone
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.wording import Words
from combat.geometry.hexes import Hex
from combat.rules.result import Result
from combat.rules.situation import Positive, Profile, Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, counted


class AreaFire(AtSpot):
    kind = Kind.AREA_FIRE
    tab = Tab("Area", "2")
    choosable = (*AtSpot.choosable, "place", "area", "bursts", "keep_firing")
    verdicts = {"": "covered"}

    targets: tuple[int, ...] = ()
    # Those who enter or leave the area.
    crossing: tuple[int, ...] = ()
    bursts: Positive = 1
    # What the area is called, such as "the doorway". With no map, only a named area may be empty.
    area: Annotated[str, Field(max_length=NAME_LENGTH)] = ""
    # The action goes on, so that the bursts left can go at another area.
    keep_firing: bool = False

    @classmethod
    def suits(cls, weapon: Carried) -> bool:
        return weapon.item.fires and bool(weapon.item.afv)

    @classmethod
    def usual(cls, fight: Fight, actor: Figure, target: Figure | None = None) -> Self:
        """Once the firer has kept firing, with the bursts that are left."""
        volley = super().usual(fight, actor, target)
        if volley.bursts_fired(fight) and (left := volley.bursts_left(fight)):
            return volley.model_copy(update={"bursts": left})
        return volley

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        values = super().suggestions(fight)
        if centre := self.opponent(fight):
            values.setdefault("targets", self.caught_with(fight, centre))
        return values

    def from_map(self, fight: Fight) -> dict[str, Any]:
        ground, actor = Ground(fight), fight.figure(self.actor)
        ends = self.ends(fight)
        if ends is None:
            return {}
        start, end = ends
        # A rider fires out of the vehicle, not into it.
        spared = [actor.riding_in, *actor.riding_in.riders] if actor.riding_in else [actor]
        inside = [figure for figure in ground.around(end, ground.radius(self.zone_m)) if figure not in spared]
        exposed = [figure for figure in inside if self.blind or ground.has_line(actor, figure)]
        return {
            "blind": self.is_into_murk(fight),
            "range_m": ground.range_m(start, end),
            "targets": tuple(figure.number for figure in exposed),
            "bystanders": self.numbers([figure for figure in ground.in_line(start, end) if figure not in exposed]),
        }

    def _in_area(self, fight: Fight) -> list[Figure]:
        """The one at the centre first and the hidden last, since the first roll is the one that can fumble."""
        figures = [figure for figure in fight.among(self.targets) if figure.number != self.actor]
        return sorted(figures, key=lambda figure: (figure.number != self.target, figure.unseen, figure.number))

    def pair(self, fight: Fight) -> tuple[Carried, ...]:
        return ()

    def bursts_fired(self, fight: Fight) -> int:
        """With this weapon, in the action that the firer has kept going."""
        actor = fight.figure(self.actor)
        return actor.shots_fired if actor.habit.kind == self.kind and actor.weapon == self.weapon else 0

    def bursts_left(self, fight: Fight) -> int:
        weapon = self.carried(fight)
        return min(weapon.item.rate_of_fire - self.bursts_fired(fight), weapon.most_bursts) if weapon else 0

    def shots_with_one(self, fight: Fight) -> Shots:
        weapon, fired = self.carried(fight), self.bursts_fired(fight)
        if weapon is None or not (self.keep_firing or fired):
            return WHOLE_ACTION
        rate = weapon.item.rate_of_fire
        return Shots(rate if self.keep_firing else fired + self.bursts, self.bursts, follows_on=bool(fired))

    def can_go_on(self, fight: Fight, weapon: Carried) -> bool:
        return not weapon.trouble and weapon.most_bursts > 0

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        self.require_rounds(fight, "weapon that can use area fire")
        weapon = self.carried(fight)
        assert weapon is not None
        fired = self.bursts_fired(fight)
        if self.bursts > (left := weapon.item.rate_of_fire - fired):
            raise RefusedError(f"the rate of fire allows at most {left}{' more' if fired else ''}", "bursts")
        if self.bursts > weapon.most_bursts:
            burst = weapon.item.rounds_per_burst
            raise RefusedError(f"a burst takes {burst} rounds, and {weapon.loaded} are left", "bursts")

    def _profile(self, fight: Fight, figure: Figure) -> Profile:
        return self.aimed_profile(fight, figure, crossing=figure.number in self.crossing)

    def _seems_empty(self, fight: Fight) -> bool:
        return bool(self.place or self.area) and all(figure.unseen for figure in self._in_area(fight))

    def situation(self, fight: Fight) -> Situation:
        targets = [self._profile(fight, figure) for figure in self._in_area(fight)]
        if not (targets or self.area or self.place):
            raise RefusedError("choose at least one figure, or name an area to keep under fire", "targets")
        return Situation(
            kind=self.kind,
            attacker=self.attacker_profile(fight, **self.grips()),
            targets=tuple(targets),
            bystanders=self.bystander_profiles(fight, targets),
            range_m=self.range_m,
            bursts=self.bursts,
            options=self.options(),
            seems_empty=self._seems_empty(fight),
            label=self.area or ("" if targets else "an area"),
        )

    def habit(self, fight: Fight) -> dict[str, Any]:
        first = next((figure.number for figure in self._in_area(fight)), None)
        return {**super().habit(fight), "target": self.target or first}

    def rounds_used(self, fight: Fight) -> int:
        weapon = self.carried(fight)
        return self.bursts * weapon.item.rounds_per_burst if weapon else 0

    def _keep_under_fire(self, fight: Fight) -> None:
        actor, ends, weapon = fight.figure(self.actor), self.ends(fight), self.carried(fight)
        if weapon is None:
            return
        taken = (action.index for action in actor.actions if action.state == "done" or action.shots)
        zone = Zone(
            turn=fight.encounter.turn,
            index=max(taken, default=-1),
            stood=actor.hex,
            weapon=self.weapon,
            bursts=self.bursts,
            range_m=self.range_m,
            hasty=self.hasty,
            blind=self.blind,
            secret=self.secret,
            name=self.area,
            centre=ends[1] if ends else None,
            radius_m=self.zone_m,
        )
        same = [own for own in actor.zones if (own.turn, own.index, own.weapon) == (zone.turn, zone.index, zone.weapon)]
        # An extra action has no place of its own in the turn, so only the count tells it from a split one.
        if sum(own.bursts for own in same) + self.bursts > weapon.item.rate_of_fire:
            same = []
        fight.set(actor, zones=(*same, zone))

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        self._keep_under_fire(fight)
        return super().consequences(fight, situation, result)

    def swept(self, fight: Fight) -> Iterable[Hex]:
        ends = self.ends(fight)
        return zones.swept(fight, fight.figure(self.actor), ends[1], self.zone_m, self.blind) if ends else ()

    @classmethod
    def aiming_controls(cls, fight: Fight, actor: Figure, others: Options) -> Iterator[Control]:
        yield Control("figures", "targets", "In the area", options=others)
        yield Control("lists", "crossing", "Entering or leaving the area", options=others)
        if controls.is_on_a_map(fight, actor):
            yield from cls.spot_controls(fight, actor, "Centred on", others)
        yield from cls.zone_controls(fight, actor, "Radius (m)")

    @classmethod
    def shot_controls(cls, book: Rulebook) -> Iterator[Control]:
        yield Control("main", "bursts", "Bursts", low=1)
        yield from super().shot_controls(book)

    @classmethod
    def last_controls(cls, fight: Fight, actor: Figure) -> Iterator[Control]:
        yield from super().last_controls(fight, actor)
        section = "more" if controls.is_on_a_map(fight, actor) else "main"
        yield Control(section, "area", "Name of the area", placeholder="the doorway")
        if any(weapon.item.rate_of_fire > 1 for weapon in cls.weapons(actor)):
            yield Control("chips", "keep_firing", "Keep firing")

    def gms_button(self, fight: Fight, situation: Situation | None) -> str:
        return "Open fire" if situation and not situation.targets else self.button

    @classmethod
    def hints(cls, situation: Situation) -> list[str]:
        until = f"until {situation.attacker.name}'s next action"
        return (
            [] if situation.targets else [f"Nobody is in the area. Whoever enters or leaves it is fired at, {until}."]
        )

    def progress(self, fight: Fight) -> str:
        has_begun = self.carried(fight) and self.bursts_fired(fight)
        return f"{counted(self.bursts_left(fight), 'burst')} left" if has_begun else ""

    @classmethod
    def players_button(cls, actor: Figure, weapon: Carried | None) -> str:
        return "Fire"

    @classmethod
    def players_aim(cls, situation: Situation) -> str:
        return f"to hit {situation.targets[0].name}"

    def request_words(self, fight: Fight) -> str:
        if self.target or self.place:
            return f"spray the area round {self.aimed_at(fight)}"
        return f"cover {self.area}"

    def request_details(self, fight: Fight) -> list[str]:
        weapon, *manner = super().request_details(fight)
        return [weapon, counted(self.bursts, "burst"), *(["keep firing"] if self.keep_firing else []), *manner]

    @classmethod
    def headline(cls, report: Report) -> str:
        names, area = ", ".join(report.seen(report.situation.targets)), report.situation.label
        if not names:
            return f"keeps {area or 'an area'} under fire{report.means}"
        return f"sprays {names}{f' in {area}' if area else ''}{report.means}: {report.tally}"

    @classmethod
    def outcome(cls, report: Report) -> str:
        return super().outcome(report) if report.seen(report.situation.targets) or report.hits else ""
