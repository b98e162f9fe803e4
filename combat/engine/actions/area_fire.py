"""Area fire: bursts at everyone in an area."""

from typing import Any

from campaign.terms import RefusedError
from combat.engine.actions.attack import Firing
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.ground import Ground
from combat.engine.sheet import Carried
from combat.rules.situation import Positive, Profile, Situation
from combat.rules.terms import Kind


class AreaFire(Firing):
    """On a map, `target` is the figure on whom the area is centred."""

    kind = Kind.AREA_FIRE

    targets: tuple[int, ...] = ()
    # Those who enter or leave the area.
    crossing: tuple[int, ...] = ()
    bursts: Positive = 1

    @classmethod
    def suits(cls, weapon: Carried) -> bool:
        return weapon.item.fires and bool(weapon.item.afv)

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        values = super().suggestions(fight)
        if centre := self.opponent(fight):
            values.setdefault("targets", (centre.number,))
        return values

    def from_map(self, fight: Fight) -> dict[str, Any]:
        ground, actor = Ground(fight), fight.figure(self.actor)
        ends = ground.ends(actor, self.opponent(fight))
        if ends is None:
            return {}
        start, end = ends
        inside = [figure for figure in ground.around(end, ground.radius(self.zone_m)) if figure is not actor]
        exposed = [figure for figure in inside if self.blind or not ground.wall_between(actor, figure)]
        return {
            "range_m": ground.metres(start, end),
            "targets": tuple(figure.number for figure in exposed),
            "bystanders": self.numbers([figure for figure in ground.in_line(start, end) if figure not in exposed]),
        }

    def _in_area(self, fight: Fight) -> list[Figure]:
        """The one at the centre first and the hidden last, since the first roll is the one that can fumble."""
        figures = [figure for figure in fight.among(self.targets) if figure.number != self.actor]
        return sorted(figures, key=lambda figure: (figure.number != self.target, figure.row.hidden, figure.number))

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        self.require_rounds(fight, "weapon that can use area fire")
        weapon = self.carried(fight)
        assert weapon is not None
        if self.bursts > weapon.item.rate_of_fire:
            raise RefusedError(f"the rate of fire allows at most {weapon.item.rate_of_fire}", "bursts")
        if self.bursts > weapon.most_bursts:
            burst = weapon.item.rounds_per_burst
            raise RefusedError(f"a burst takes {burst} rounds, and {weapon.rounds} are left", "bursts")

    def _profile(self, fight: Fight, figure: Figure) -> Profile:
        return figure.profile(
            figure.melee_weapon,
            movement=self.movement_of(fight, figure),
            against=fight.extras(figure, "against"),
            crossing=figure.number in self.crossing,
            waived=self.waived_for(figure),
        )

    def situation(self, fight: Fight) -> Situation:
        targets = [self._profile(fight, figure) for figure in self._in_area(fight)]
        if not targets:
            raise RefusedError("choose at least one figure", "targets")
        return Situation(
            kind=self.kind,
            attacker=self.attacker_profile(fight, **self.grips()),
            targets=tuple(targets),
            bystanders=self.bystander_profiles(fight, targets),
            range_m=self.range_m,
            bursts=self.bursts,
            options=self.options(),
        )

    def habit(self, fight: Fight) -> dict[str, Any]:
        first = next((figure.number for figure in self._in_area(fight)), None)
        return {**super().habit(fight), "target": self.target or first}

    def rounds_used(self, fight: Fight) -> int:
        weapon = self.carried(fight)
        return self.bursts * weapon.item.rounds_per_burst if weapon else 0
