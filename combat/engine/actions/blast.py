"""A grenade, or any weapon with a blast."""

from decimal import Decimal
from typing import Any

from campaign.terms import RefusedError
from combat.engine.actions.at_spot import AtSpot
from combat.engine.actions.fire import Fire
from combat.engine.board import landings
from combat.engine.board.ground import Ground
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.rules.situation import Situation
from combat.rules.terms import Kind, Ring


class Blast(AtSpot, Fire):
    kind = Kind.BLAST
    wanted = "weapon with a blast"

    # With no map, those in each ring if it lands on target.
    inner: tuple[int, ...] = ()
    outer: tuple[int, ...] = ()

    @classmethod
    def suits(cls, weapon: Carried) -> bool:
        return weapon.item.ranged and bool(weapon.item.blast_m)

    def radius_m(self, fight: Fight) -> Decimal:
        return self.require_weapon(fight, self.wanted).item.blast_m or Decimal(0)

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        values, target = super().suggestions(fight), self.opponent(fight)
        if target and target.number not in self.outer:
            values["inner"] = tuple(number for number in self.caught_with(fight, target) if number not in self.outer)
        return values

    def from_map(self, fight: Fight) -> dict[str, Any]:
        ground, ends = Ground(fight), self.ends(fight)
        if ends is None:
            return {}
        return {"range_m": ground.metres(*ends), "bystanders": self.numbers(ground.in_line(*ends))}

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        if self.place and Ground(fight).blocks(self.place):
            raise RefusedError("nothing can land in that hex: aim beside it", "place")
        if self.ends(fight) is None and (both := fight.among(set(self.inner) & set(self.outer))):
            raise RefusedError(f"{both[0].label} cannot be in both rings", "outer")

    def _rings(self, fight: Fight) -> dict[Figure, Ring]:
        if ends := self.ends(fight):
            return landings.caught(fight, ends[1], self.radius_m(fight))
        rings = dict.fromkeys(fight.among(self.inner), Ring.INNER) | dict.fromkeys(fight.among(self.outer), Ring.OUTER)
        return dict(sorted(rings.items(), key=lambda item: item[0].hidden))

    def situation(self, fight: Fight) -> Situation:
        rings = self._rings(fight).items()
        targets = [figure.profile(None, ring=ring, waived=self.waived_for(figure)) for figure, ring in rings]
        throw = Situation(
            kind=self.kind,
            attacker=self.attacker_profile(fight, **self.as_gripped(fight)),
            targets=tuple(targets),
            bystanders=self.bystander_profiles(fight, targets),
            range_m=self.range_m,
            called=self.called,
            options=self.options(),
        )
        ends = self.ends(fight)
        return landings.with_landings(fight, throw, ends[1], self.radius_m(fight)) if ends else throw
