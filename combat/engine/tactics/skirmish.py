"""The skirmisher: it takes the stance with the most harm done, less the harm taken, as its boldness weighs the two."""

from collections.abc import Iterator
from decimal import Decimal
from operator import itemgetter

from combat.engine.actions.fire import Fire
from combat.engine.actions.move import ChangePosture
from combat.engine.actions.take_aim import TakeAim
from combat.engine.board import pace, routes, zones
from combat.engine.board.routes import Gait
from combat.engine.edits.tactic_edits import boldness_of
from combat.engine.state.figure import Figure
from combat.engine.tactics import ambush, reasons, threats
from combat.engine.tactics.approach import Approach, Decision
from combat.engine.tactics.places import Places
from combat.engine.tactics.prospects import Outlook
from combat.engine.tactics.stances import Scales, Stance, Weighed
from combat.geometry.hexes import Hex
from combat.rules.terms import Kind, Movement, Posture

# A change has to gain this much, and a little more for each metre, so that nobody fidgets for nothing.
_FOR_A_CHANGE, _FOR_A_METRE = 0.01, 0.0005
# Other postures are tried in only so many of the best places.
_FINALISTS = 3
# A smoke grenade is worth an action against this much danger.
_WORTH_SMOKE = 0.15


def is_badly_hurt(figure: Figure) -> bool:
    sheet = figure.sheet
    points = sheet.shock + sheet.stun
    return bool(points) and points >= sheet.consciousness_level * sheet.book.number("badly_hurt_share")


class Skirmisher:
    """One decision. With no `shoots`, the action is needed for something else, such as reloading."""

    def __init__(self, outlook: Outlook, may_move: bool, shoots: bool = True) -> None:
        self.outlook, self.fight, self.actor, self.shoots = outlook, outlook.fight, outlook.actor, shoots
        fight, actor, book = self.fight, self.actor, self.fight.book
        self.threats = threats.known_to(outlook)
        self.by_map, self.stride = pace.follows_map(fight, actor), pace.in_next_action(fight, actor)
        # A move of its own choosing leaves it unturned. After any other, such as a search, it may still choose one.
        has_chosen = self.stride.steps and not actor.turned
        self.may_move = may_move and self.by_map and not (has_chosen or self.stride.stopped)
        self.may_bend = may_move and not (self.by_map and self.stride.postured)
        # With nobody fit to take over, there is no point in falling back.
        self.falls_back = is_badly_hurt(actor) and not all(map(is_badly_hurt, outlook.friends()))
        self.caution = float(book.number(f"{boldness_of(actor)}_weight"))
        self.caution *= float(book.number("badly_hurt_caution")) if self.falls_back else 1
        # Patience runs out, so that two careful sides do not wait for each other for ever.
        idle_turns = fight.encounter.turn - (actor.habit.turn if actor.habit.attacked else 0)
        self.patience = self.caution * float(book.number("patience_turns"))
        self.is_patient = self.by_map and idle_turns <= self.patience
        self.scales = Scales(outlook, self.threats)
        self.costs: dict[Hex | None, Decimal] = {}

    def _score(self, weighed: Weighed) -> float:
        stance, done = weighed.stance, weighed.harm
        if stance.aims:
            # Enemies fire first, and a wound spoils the aim.
            done *= 1 - weighed.hurt
        changes = (stance.place != self.outlook.here) + (stance.posture != self.actor.posture) + stance.aims
        # With no shot to show for it, being seen is worse than a change.
        changes += 3 * (weighed.is_exposed and not weighed.shot)
        effort = _FOR_A_CHANGE * changes + _FOR_A_METRE * float(self.costs.get(stance.place, 0))
        return done - self.caution * weighed.danger - effort

    def _ranked(self, options: list[Weighed]) -> list[Weighed]:
        """Giving up the attack is open only to one who is patient, and only for a place out of sight."""
        if self.shoots:
            options = [one for one in options if one.shot or (self.is_patient and not one.is_exposed)]
        return [one for _, one in sorted(((self._score(one), one) for one in options), key=itemgetter(0), reverse=True)]

    def _getting_to(self, place: Hex, cost: Decimal) -> Stance | None:
        """It crawls if that is enough, and otherwise has to stand."""
        fight, posture = self.fight, self.actor.posture
        if posture != Posture.STANDING and cost > routes.metres_left(fight, self.actor, self.stride, Gait.CRAWL):
            if not self.may_bend:
                return None
            posture = Posture.STANDING
        walks = cost <= routes.metres_left(fight, self.actor, self.stride, Gait.WALK)
        return Stance(place, posture, Movement.WALKING if walks else Movement.RUNNING)

    def _other_postures(self, stance: Stance) -> list[Stance]:
        if not self.may_bend or stance.posture != self.actor.posture:
            return []
        postures = list(Posture)
        if self._expects_blows(stance):
            postures = [Posture.STANDING]
        elif not self.by_map:
            # Nothing counts its changes of posture here, so it only ever gets lower.
            postures = [] if stance.movement == Movement.RUNNING else postures[postures.index(stance.posture) :]
        return [stance._replace(posture=posture) for posture in postures if posture != stance.posture]

    def _expects_blows(self, stance: Stance) -> bool:
        run_m, brawlers = self.fight.book.number("run_m"), (one for one in self.threats if one.kind == Kind.MELEE)
        return any(one.attacks and self.scales.line(stance, one).range_m <= run_m for one in brawlers)

    def _options(self, now: Weighed) -> list[Weighed]:
        weigh, options = self.scales.weigh, [now]
        if self.may_move:
            is_covered = bool(self.scales.line(now.stance, self.threats[0]).their_cover)
            places = Places(Approach(self.outlook), self.scales).worth_weighing(is_covered)
            self.costs.update(places.items())
            stances = (self._getting_to(place, cost) for place, cost in places.items())
            options += [weigh(stance, self.shoots) for stance in stances if stance]
        for finalist in dict.fromkeys([now.stance, *(one.stance for one in self._ranked(options)[:_FINALISTS])]):
            options += [weigh(stance, self.shoots) for stance in self._other_postures(finalist)]
        if self.shoots and not (self.actor.shift or self.stride.steps or self.actor.riding):
            aimed = weigh(now.stance._replace(movement=Movement.STATIONARY, aims=True))
            options += [aimed] if aimed.shot and Fire.suits(aimed.shot.gun) else []
        return self._ranked(options)

    def _runs_into_fire(self, place: Hex, approach: Approach) -> bool:
        """A friend's covering fire, or that of an enemy who is in sight."""
        if not zones.all_covered(self.fight):
            return False
        path = routes.to_hex(self.fight, self.actor, place, approach.unseen).path
        met = [covered for covered, _ in zones.crossed_by(self.fight, self.actor, path)]
        return any(covered.firer.number not in approach.unseen for covered in met)

    def _steps_to(self, best: Weighed, now: Weighed, purpose: str) -> Decision | None:
        """The first of them."""
        stance, actor = best.stance, self.actor
        if stance.place and stance.place != now.stance.place:
            approach, cost = Approach(self.outlook), self.costs[stance.place]
            if self._runs_into_fire(stance.place, approach):
                return None
            why = reasons.for_moving(best, now, int(cost / self.fight.encounter.hex_m), purpose)
            if actor.posture != Posture.STANDING and cost > routes.metres_left(
                self.fight, self.actor, self.stride, Gait.CRAWL
            ):
                return Decision(ChangePosture(actor=actor.number, posture=Posture.STANDING), why)
            return approach.move_to(stance.place, why, (("wary", True),))
        if stance.aims and best.shot:
            target, gun = best.shot.threat.figure, best.shot.gun
            shot = Fire(actor=actor.number, target=target.number, weapon=gun.number, careful_aim=True)
            return Decision(TakeAim(shot=shot), reasons.for_aiming(best, now))
        return Decision(ChangePosture(actor=actor.number, posture=stance.posture), reasons.for_posture(best, now))

    def _lies_low(self, now: Weighed) -> bool:
        """Unless it is hurt, it does not leave the fighting to its friends."""
        if not self.is_patient or now.is_exposed:
            return False
        return bool(self.falls_back or self.stride.steps or self.stride.postured) or not any(
            one.seen for one in self.threats
        )

    def _as_it_is(self) -> Weighed:
        return self.scales.weigh(Stance(self.outlook.here, self.actor.posture, self.outlook.movement), self.shoots)

    def target(self) -> Figure | None:
        """Whom it would attack, from the stance that it would take. It leaves a hiding place only if that pays."""
        if not self.threats:
            return None
        now = self._as_it_is()
        best = next(iter(self._options(now)), now)
        return best.shot.threat.figure if best.shot and (now.is_exposed or self._score(best) > 0) else None

    def choices(self, purpose: str = "") -> Iterator[Decision]:
        """In order of preference. After the last, it is left to attack, or to advance, from where it is."""
        actor = self.actor
        if not self.threats:
            if self.shoots and self.may_move and self.patience >= 1 and not self.stride.steps:
                yield from ambush.overwatch(self.outlook)
            return
        now = self._as_it_is()
        options = self._options(now)
        if self.shoots and not (self.falls_back or any(one.shot for one in options) or self._lies_low(now)):
            options = []
        if (
            options
            and (self.falls_back or not self.shoots)
            and options[0].is_exposed
            and options[0].danger >= _WORTH_SMOKE
        ):
            yield from ambush.smoke_screen(self.outlook, self.threats[0])
        for best in options:
            if best is now:
                break
            if step := self._steps_to(best, now, purpose or (", as he is badly hurt" if self.falls_back else "")):
                yield step
        if now.shot or not self.shoots:
            return
        if self._lies_low(now):
            why = "he is badly hurt, and keeps out of sight" if self.falls_back else "he lets the enemy come to him"
            yield from ambush.lying_low(self.outlook, self.threats, why)
        elif not self.by_map and self.may_bend and actor.posture != Posture.STANDING:
            yield Decision(
                ChangePosture(actor=actor.number, posture=Posture.STANDING), "he has no shot from down there"
            )
