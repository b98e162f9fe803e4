"""A grenade, or any weapon with a blast."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, Self

from campaign.terms import RefusedError, Residue
from combat.engine.actions import controls
from combat.engine.actions.at_spot import AtSpot
from combat.engine.actions.controls import Control, Options, Tab
from combat.engine.actions.fire import Fire
from combat.engine.actions.report import Report
from combat.engine.board import cover, landings, routes
from combat.engine.board.ground import Ground
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.engine.state.wording import Words, words
from combat.engine.upkeep import residues
from combat.geometry.hexes import Face, Hex
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.terms import Kind, Outcome, Ring, counted


def _spot(report: Report) -> str:
    """A hidden figure's hex is told like any other."""
    situation = report.situation
    target = None if report.chosen.get("place") else report.chosen.get("target")
    others = [figure for figure in situation.targets if figure.key != situation.attacker.key]
    if aimed_at := report.seen(figure for figure in others if figure.key == target):
        return aimed_at[0]
    rank = {key: place for place, key in enumerate(situation.nearest)}
    near = report.seen(sorted(others, key=lambda figure: (rank.get(figure.key, 0), figure.ring != Ring.INNER)))
    return f"a spot near {near[0]}" if near else "a spot"


def _landing(report: Report) -> str:
    result, landing = report.result, report.result.landing
    if landing is None:
        return "a fumble, and a dud"
    tally = "" if report.situation.attacker.weapon.touches_nobody else f", {report.tally}"
    if result.outcome == Outcome.HIT:
        return f"on target{tally}"
    if not result.fumble:
        return f"it lands wide{tally}"
    victim = report.seen(report.situation.bystanders[landing.bystander - 1 : landing.bystander])
    return f"a fumble, and it lands {f'on {victim[0]}' if victim else 'wide'}{tally}"


class Blast(AtSpot, Fire):
    kind = Kind.BLAST
    tab = Tab("Blast", "b")
    choosable = (*AtSpot.choosable, "place", "careful_aim")
    aim = "to land on target"
    threat = "aims a blast at"
    verdicts = {Outcome.HIT: "on target", Outcome.MISS: "wide", "": "it lands"}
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
        bystanders = self.numbers(ground.in_line(*ends))
        blind = self._is_lobbed_blind(fight) or (self.is_into_murk(fight) and not self._gives_light(fight))
        return {"range_m": ground.range_m(*ends), "bystanders": bystanders, "blind": blind}

    def _gives_light(self, fight: Fight) -> bool:
        """A flare is made for the dark, and is aimed at nobody."""
        weapon = self.carried(fight)
        return weapon is not None and weapon.item.harmless and weapon.item.leaves == Residue.LIGHT

    def _sees_the_spot(self, fight: Fight, start: Hex, spot: Hex) -> bool:
        actor, target = fight.figure(self.actor), self.opponent(fight)
        if target and Ground(fight).has_line(actor, target):
            return True
        return cover.is_clear(fight, cover.eye_of(fight, actor, start), cover.standing_at(fight, spot))

    def _is_lobbed_blind(self, fight: Fight) -> bool:
        """Whether it is thrown over something, at a hex that the thrower does not see."""
        ground, ends = Ground(fight), self.ends(fight)
        if ends is None or not (fight.is_uneven and self.is_a_throw(fight)):
            return False
        return landings.can_be_lobbed(ground, *ends) and not self._sees_the_spot(fight, *ends)

    def objections_to_line(self, fight: Fight) -> list[Objection]:
        """It is aimed at a figure's hex, so that figure may be lying out of sight there."""
        ends = self.ends(fight)
        if ends and not Ground(fight).has_line(fight.figure(self.actor), self.opponent(fight)):
            return self.model_copy(update={"place": ends[1]}).objections_to_line(fight)
        return super().objections_to_line(fight)

    def when_obstructed(self, fight: Fight, start: Hex, end: Hex) -> Self:
        """It falls short."""
        ground = Ground(fight)
        nearer = (at for at in routes.straight(ground, start, end)[::-1] if not ground.blocks(at))
        place = next((at for at in nearer if landings.can_be_lobbed(ground, start, at)), start)
        return self.model_copy(update={"blind": True, "place": place})

    def in_line_of_fire(self, fight: Fight, figure: Figure) -> dict[str, Any]:
        """Its cover depends on where the blast lands."""
        by_hand = self.behind and self.ends(fight) is None
        return {"waived": self.waived_for(figure), "struck_on": Face.REAR if by_hand else Face.FRONT}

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
        return landings.with_landings(fight, throw, ends[1], self.radius_m(fight), self.waived_for) if ends else throw

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        weapon, aftermath = self.carried(fight), super().consequences(fight, situation, result)
        if not (weapon and weapon.item.leaves and result.landing):
            return aftermath
        if result.landing.place:
            residues.leave(fight, weapon.item, result.landing.place)
        turns = counted(residues.turns_of(fight, weapon.item), "turn")
        return [*aftermath, words(f"It gives {weapon.item.leaves} for {turns}.")]

    def blast_m(self, fight: Fight) -> Decimal | None:
        weapon = self.carried(fight)
        return weapon.item.blast_m if weapon else None

    @classmethod
    def is_usable(cls, actor: Figure) -> bool:
        return any(weapon.loaded != 0 or weapon.short for weapon in cls.weapons(actor))

    @classmethod
    def aiming_controls(cls, fight: Fight, actor: Figure, others: Options) -> Iterator[Control]:
        yield from cls.spot_controls(fight, actor, "Aimed at", others)
        on_a_map = controls.is_on_a_map(fight, actor)
        # A map says who is in the rings, unless the blast is aimed at someone who is not on it.
        if not (on_a_map and all(figure.hex for figure in fight.present)):
            section, where = ("lists", ", off the map") if on_a_map else ("figures", "")
            for ring in Ring:
                yield Control(
                    section, ring.value, f"In the {ring} ring{where}", options=controls.figures(fight.present)
                )

    @classmethod
    def weapon_remark(cls, weapon: Carried) -> str:
        return ""

    @classmethod
    def players_button(cls, actor: Figure, weapon: Carried | None) -> str:
        return "Throw" if weapon and weapon.item.thrown else "Fire"

    def request_words(self, fight: Fight) -> str:
        return f"{'throw' if self.is_a_throw(fight) else 'fire'} at {self.aimed_at(fight)}"

    @classmethod
    def headline(cls, report: Report) -> str:
        verb = "throws" if report.situation.attacker.weapon.thrown else "fires"
        return f"{verb} at {_spot(report)}{report.means}: {_landing(report)}"

    @classmethod
    def outcome(cls, report: Report) -> str:
        """A blast that lands wide may still hit someone."""
        if report.result.fumble:
            return super().outcome(report)
        if report.situation.attacker.weapon.touches_nobody:
            return ""
        return Outcome.HIT if report.hits else Outcome.MISS

    def needs_the_gm(self, fight: Fight) -> bool:
        """With no map, the GM says whom it catches."""
        return self.ends(fight) is None
