"""A blind shot at a hex. The firer does not learn whether anyone was there."""

from collections.abc import Iterable, Iterator
from typing import Any

from campaign.terms import RefusedError
from combat.engine.actions import controls
from combat.engine.actions.at_spot import AtSpot
from combat.engine.actions.controls import Control, Options, Tab
from combat.engine.actions.fire import Fire
from combat.engine.actions.report import Report
from combat.engine.board.ground import Ground
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry.hexes import Hex
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Option, Outcome


class BlindFire(AtSpot, Fire):
    kind = Kind.BLIND_FIRE
    tab = Tab("Blind")
    choosable = (*AtSpot.choosable, "place")
    aim = "to hit anyone who is there"
    verdicts = {"": "fired"}

    blind: bool = True

    @classmethod
    def is_called_for(cls, fight: Fight, actor: Figure) -> bool:
        return controls.is_on_a_map(fight, actor) and fight.encounter.is_murky

    @classmethod
    def is_in_calculator(cls) -> bool:
        return False

    def _in_area(self, fight: Fight) -> list[Figure]:
        """From the hex aimed at outward."""
        ground, ends, actor = Ground(fight), self.ends(fight), fight.figure(self.actor)
        if ends is None:
            return []
        spared = [actor.riding_in, *actor.riding_in.riders] if actor.riding_in else [actor]
        inside = [figure for figure in ground.around(ends[1], ground.radius(self.zone_m)) if figure not in spared]
        return sorted(
            inside, key=lambda figure: (ground.metres(ends[1], ground.nearest_hex(figure, ends[1])), figure.number)
        )

    def from_map(self, fight: Fight) -> dict[str, Any]:
        ends = self.ends(fight)
        if ends is None:
            return {}
        others = tuple(figure.number for figure in self._in_area(fight)[1:])
        return {"range_m": Ground(fight).range_m(*ends), "bystanders": others}

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        if self.ends(fight) is None:
            raise RefusedError("choose a hex of the map to fire at", "place")

    def options(self) -> tuple[Option, ...]:
        return tuple(dict.fromkeys((*super().options(), Option.BLIND)))

    def situation(self, fight: Fight) -> Situation:
        nearest = [self.aimed_profile(fight, figure) for figure in self._in_area(fight)[:1]]
        return Situation(
            kind=self.kind,
            attacker=self.attacker_profile(fight, **self.as_gripped(fight)),
            target=next(iter(nearest), None),
            bystanders=self.bystander_profiles(fight, nearest) if nearest else (),
            range_m=self.range_m,
            options=self.options(),
        )

    def swept(self, fight: Fight) -> Iterable[Hex]:
        ground, ends = Ground(fight), self.ends(fight)
        return ground.within(ends[1], ground.radius(self.zone_m)) if ends else ()

    @classmethod
    def aiming_controls(cls, fight: Fight, actor: Figure, others: Options) -> Iterator[Control]:
        yield from cls.spot_controls(fight, actor, "Aimed at", others)
        yield from cls.zone_controls(fight, actor, "Radius (m)")

    @classmethod
    def shot_controls(cls, book: Rulebook) -> Iterator[Control]:
        yield Control("chips", "hasty", "Hasty", controls.harder(book, "hasty"))

    @classmethod
    def hints(cls, situation: Situation) -> list[str]:
        return [] if situation.target else ["Nobody is there to be hit."]

    @classmethod
    def menu_entry_with(cls, weapon: Carried, name: str) -> str:
        return f"Blind: {name}"

    def request_words(self, fight: Fight) -> str:
        return f"fire blind at {self.aimed_at(fight)}"

    @classmethod
    def headline(cls, report: Report) -> str:
        near = report.seen(report.situation.aimed_at)
        said = f"fires at {f'a spot near {near[0]}' if near else 'a spot'}{report.means}"
        if report.reader.is_gm and not (near or report.result.fumble):
            return f"{said}: nobody is there"
        return ": ".join(filter(None, [said, cls.outcome(report)]))

    @classmethod
    def outcome(cls, report: Report) -> str:
        """To someone who sees nobody hit, a hit and a miss are alike."""
        if report.result.fumble or (report.reader.is_gm and report.situation.target):
            return super().outcome(report)
        return Outcome.HIT if report.hits else ""
