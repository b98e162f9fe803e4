"""Area fire that is still going on, at someone who enters or leaves the area. It costs the firer nothing."""

from collections.abc import Iterator
from typing import Any

from campaign.terms import RefusedError
from combat.engine.actions import consequences
from combat.engine.actions.cost import FREE, Cost
from combat.engine.actions.intent import Offer
from combat.engine.actions.report import Report
from combat.engine.actions.roll import Roll
from combat.engine.board import cover, facing, pace, shields, zones
from combat.engine.state.activity import Zone
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.turn import Turn
from combat.engine.state.wording import Words
from combat.rules.result import Result
from combat.rules.situation import Count, Situation
from combat.rules.terms import Kind, Movement, Option


class Crossing(Roll):
    """The actor is the firer, and the target is the one who moves."""

    kind = Kind.CROSSING
    conditions = ("rolls", "fire")
    ready_made = True
    aim = "to hit"
    threat = "fires on"

    # Which of the firer's zones.
    area: Count = 0
    # How the target is moving while crossing, which the figure's state may not say yet.
    moving: Movement = Movement.WALKING
    # No path of the target's crossed the edge: a door opened, say, or the target was thrown or set down there.
    found: bool = False
    # The target is a vehicle, or rides in one, and it goes no further.
    ends_drive: bool = False

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        """For a move that no map follows, or that the GM only repositions."""
        offers = []
        for firer, area, zone in zones.threats_to(fight, figure):
            where = f" on {zone.name}" if zone.name else ""
            if not zone.name and len(firer.zones) > 1:
                where = f", area {area + 1}"
            crossing = cls(actor=firer.number, target=figure.number, area=area)
            timely = not fight.encounter.movement_follows_map or zones.is_at_edge(fight, firer, zone, figure)
            offers.append(Offer(f"{firer.label}'s fire{where}", crossing, "Cross", for_players=False, timely=timely))
        return offers

    def zone(self, fight: Fight) -> Zone | None:
        own = fight.figure(self.actor).zones
        return own[self.area] if self.area < len(own) else None

    def carried(self, fight: Fight) -> Carried | None:
        return fight.figure(self.actor).in_hand

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        values, zone, mover = super().suggestions(fight), self.zone(fight), self.opponent(fight)
        values["attacker_movement"] = pace.latest(fight, fight.figure(self.actor))
        if zone:
            # Even with the name left out, the roll would tell the players that someone had crossed.
            unseen = mover is not None and not mover.is_players and mover.number in facing.concealed(fight)
            values["secret"] = zone.secret or unseen
        if mover and (movement := pace.shown(fight, mover)) != Movement.STATIONARY:
            values["moving"] = movement
        elif mover and self.found and (mover.inanimate or mover.riding or mover.sheet.fallen):
            values["moving"] = Movement.STATIONARY
        return values

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        firer, mover = fight.figure(self.actor), self.require_opponent(fight)
        if self.zone(fight) is None:
            raise RefusedError(f"{firer.label} is not keeping that area under fire", "actor")
        if self.found:
            if not any(one[:2] == (firer, self.area) and figure is mover for one, figure in zones.owed(fight)):
                raise RefusedError(f"{mover.label} has not come into that area", "actor")
        elif mover.sheet.fallen and not mover.riding:
            raise RefusedError(f"{mover.label} is {mover.sheet.fallen}, and crosses nothing", "actor")

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        return FREE

    def situation(self, fight: Fight) -> Situation:
        zone, firer, mover = self.zone(fight), fight.figure(self.actor), self.require_opponent(fight)
        assert zone is not None
        target = mover.profile(
            mover.melee_weapon,
            movement=self.moving,
            against=fight.extras(mover, "against"),
            crossing=True,
            cover=cover.cover_against(fight, firer, mover) + shields.cover(fight, mover, firer.hex),
            waived=self.waived_for(mover),
        )
        return Situation(
            kind=self.kind,
            attacker=self.attacker_profile(fight),
            targets=(target,),
            range_m=zone.range_m,
            bursts=zone.bursts,
            options=tuple(option for option, on in ((Option.HASTY, zone.hasty), (Option.BLIND, zone.blind)) if on),
            label=zone.name,
        )

    def declare(self, fight: Fight) -> None:
        firer, zone, mover = fight.figure(self.actor), self.zone(fight), self.opponent(fight)
        if zone and mover:
            covered = zones.Covered(firer, self.area, zone)
            zones.revise(fight, covered, crossed=(*zone.crossed, zones.move_of(fight, mover)))
            zones.let_in(fight, covered, mover)
            if self.ends_drive or (self.found and (mover.inanimate or mover.riding_in)):
                zones.end_drive(fight, mover.riding_in or mover)

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        return consequences.take_attack(fight, situation, result.hits)

    @classmethod
    def headline(cls, report: Report) -> str:
        situation = report.situation
        names = ", ".join(report.seen(situation.targets))
        if not names:
            return f"keeps {situation.label or 'an area'} under fire{report.means}"
        who = "which" if situation.targets[0].inanimate else "who"
        does = "is caught in" if report.chosen.get("found") else "crosses"
        return f"fires on {names}, {who} {does} {situation.label or 'the area'}{report.means}: {report.tally}"


def fire_owed(fight: Fight) -> Iterator[Crossing]:
    """A roll at each figure who has come to be in an area. The next is asked for once the one before is made."""
    while zones.all_covered(fight) and (due := zones.owed(fight)):
        (firer, area, _), figure = due[0]
        yield Crossing(actor=firer.number, target=figure.number, area=area, found=True)
