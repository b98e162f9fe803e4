"""What a figure does on the map besides its action: moving and changing posture."""

from collections.abc import Collection, Generator, Iterator
from typing import Literal

from campaign.terms import RefusedError, plain
from combat.engine.actions import consequences, notice
from combat.engine.actions.cost import FREE, Cost
from combat.engine.actions.crossing import Crossing
from combat.engine.actions.intent import Act, Intent
from combat.engine.board import facing, fog, pace, room, routes, sightings, watching, zones
from combat.engine.board.routes import Gait, Route
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.engine.state.turn import Turn
from combat.engine.state.wording import Words, words
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from combat.rules.situation import Positive
from combat.rules.terms import Movement, Posture

_TAKING = {Posture.STANDING: "stands up", Posture.KNEELING: "kneels", Posture.LYING: "lies down"}


class FreeAct(Act):
    """It goes with one of the figure's actions, and does not use it up."""

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        return FREE

    def in_own_action(self, fight: Fight) -> bool:
        figure = fight.figure(self.actor)
        return pace.is_up(fight, figure) or pace.may_move(fight, figure)

    def objections(self, fight: Fight) -> list[Objection]:
        if self.in_own_action(fight):
            return []
        return [Objection("turn", f"{fight.figure(self.actor).label} is not up.")]


def go(fight: Fight, figure: Figure, path: list[Hex]) -> list[Words]:
    """Takes a path as part of the figure's action."""
    if pace.is_up(fight, figure):
        consequences.start_moving(fight, figure)
    consequences.relocate(fight, figure, path[-1])
    routes.count(fight, figure, path)
    return consequences.disturb(fight, figure) if pace.is_up(fight, figure) else []


def stops_unseen(other: Figure, mover: Figure, ignoring: Collection[int], at_the_end: bool) -> bool:
    """Whether an unseen figure on the path halts the mover, who can pass a friend but not stop on one."""
    return other.number in ignoring and (at_the_end or other.bars(mover))


class Move(FreeAct):
    kind = "move"

    place: Hex
    # Figures whom the one who chose this cannot see. They are left out of the path and of every refusal.
    ignoring: tuple[int, ...] = ()
    # Only this many steps are taken, up to where the mover is fired at, or is noticed while exploring.
    first_steps: Positive | None = None
    # That fire is secret, so the players are told of the whole move at its end.
    quietly: bool = False
    # The mover's side notes the ground that it sees. "afresh" first forgets what it had searched.
    search: Literal["", "on", "afresh"] = ""
    # The mover ends facing its nearest enemy, not the way that it went.
    wary: bool = False
    # The run-up of a charge, which is a run however short it is.
    charging: bool = False

    def _require_ground(self, fight: Fight) -> None:
        super().require_possible(fight)
        self.require_free_to_move(fight)
        figure = fight.figure(self.actor)
        if not pace.follows_map(fight, figure):
            raise RefusedError(f"{figure.label}'s movement does not follow the map")
        if what := room.ground_in_the_way(fight, figure, self.place):
            raise RefusedError(f"{figure.label} cannot go there: {room.in_words(what)}")

    def require_possible(self, fight: Fight) -> None:
        self._require_ground(fight)
        room.require(fight, fight.figure(self.actor), self.place, ignoring=fight.among(self.ignoring))

    def repeat(self, fight: Fight) -> None:
        # The move stands. It is whoever a corrected roll threw there that gives way.
        self._require_ground(fight)
        self.carry_out(fight, Dice())

    def route(self, fight: Fight) -> Route:
        return routes.to_hex(fight, fight.figure(self.actor), self.place, self.ignoring)

    def objections(self, fight: Fight) -> list[Objection]:
        return super().objections(fight) or self.route(fight).objections

    def _as_far_as_it_gets(self, fight: Fight, path: list[Hex]) -> tuple[list[Hex], Figure | None]:
        """And the unseen figure who stops the mover short, if one does."""
        figure = fight.figure(self.actor)
        for index, place in enumerate(path[1:], 1) if self.ignoring else ():
            for other in room.met_at(fight, figure, place) if fight.shapes or place in fight.placed else ():
                if stops_unseen(other, figure, self.ignoring, at_the_end=place == self.place):
                    free = [step for step in range(1, index) if room.can_stop(fight, figure, path[: step + 1])]
                    return path[: max(free, default=0) + 1], other
        return path, None

    def under_fire(self, fight: Fight, movement: Movement | None = None) -> Generator[Intent, None, bool]:
        """Moves up to each area under fire on the way, which rolls. Returns whether the mover can go on."""
        figure = fight.figure(self.actor)
        was_down = figure.down
        while zones.threats_to(fight, figure) and figure.hex != self.place:
            route = self.route(fight)
            path, _ = self._as_far_as_it_gets(fight, route.path)
            crossed = zones.crossed_by(fight, figure, path)
            if not crossed:
                break
            # The mover cannot stop in an occupied hex, and so is hit just beyond it.
            onward = range(crossed[0].steps, len(path))
            free = (step for step in onward if not step or room.can_stop(fight, figure, path[: step + 1]))
            steps = next(free, len(path) - 1)
            if steps:
                quietly = all(covered.zone.secret for covered, at in crossed if at <= steps)
                yield self.model_copy(update={"first_steps": steps, "quietly": quietly})
            moving = movement or (Movement.RUNNING if route.gait == Gait.RUN else Movement.WALKING)
            for (firer, area, _), at in crossed:
                if at <= steps:
                    yield Crossing(actor=firer.number, target=self.actor, area=area, moving=moving)
                    if figure.sheet.fallen or figure.down > was_down:
                        return False
        return True

    def steps(self, fight: Fight) -> Iterator[Intent]:
        if watching.sentries(fight) and pace.may_move(fight, figure := fight.figure(self.actor)):
            path, _ = self._as_far_as_it_gets(fight, self.route(fight).path)
            # Under the count the move goes on, since a halt would tell the player of a sentry whom he may not see.
            halts = fight.encounter.exploring and not self.charging
            steps = yield from notice.past_sentries(fight, figure, path, halts)
            if steps < len(path) - 1:
                yield self.model_copy(update={"first_steps": steps})
                return
        is_safe = not (zones.all_covered(fight) and pace.may_move(fight, fight.figure(self.actor)))
        if is_safe or (yield from self.under_fire(fight, Movement.RUNNING if self.charging else None)):
            yield self

    def _look_about(self, fight: Fight, figure: Figure, path: list[Hex]) -> None:
        if self.search == "afresh":
            sightings.search_afresh(fight, figure.side)
        if self.search:
            sightings.search_along(fight, figure, tuple(path))
        if self.wary:
            fight.set(figure, turned=False)
        elif figure.shielded:
            # A path zigzags, so its last step would leave the shield to chance.
            facing.square_up(fight, figure, most=1)

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        figure = fight.figure(self.actor)
        untold = pace.current(fight, figure).untold
        if figure.hex == self.place and not untold:
            return
        if not pace.may_move(fight, figure):
            consequences.relocate(fight, figure, self.place)
            fight.say(figure, " is repositioned.", secret=True, intent=self.stored())
            return
        whole, _ = routes.path_to(fight, figure, self.place, self.ignoring)
        path, unseen = self._as_far_as_it_gets(fight, whole)
        if self.first_steps and self.first_steps < len(path):
            path, unseen = path[: self.first_steps + 1], None
        aftermath = [words(figure, " is stopped by ", unseen, ".")] if unseen else []
        if unseen:
            if pace.is_up(fight, figure):
                pace.begin(fight, figure)
            pace.record(fight, figure, stopped=True)
            sightings.tell(fight, figure.side, unseen, unseen.hex)
        if len(path) == 1 and not untold:
            self.say(fight, figure, " gets nowhere.", aftermath=aftermath)
            return
        gait = routes.gait_along(fight, figure, path if unseen else whole) if fight.keeps_log else None
        was_unseen = fight.keeps_log and figure.number in fog.out_of_sight(fight)
        if len(path) > 1:
            aftermath += go(fight, figure, path)
            self._look_about(fight, figure, path)
            if self.charging and routes.at_most(figure, Gait.RUN) == Gait.RUN:
                gait = Gait.RUN
                pace.record(fight, figure, movement=Movement.RUNNING)
        steps = untold + len(path) - 1
        if untold or self.quietly:
            pace.record(fight, figure, untold=steps if self.quietly else 0)
        if not fight.keeps_log:
            return
        if self.quietly:
            fight.say(figure, " comes under fire.", secret=True, aftermath=aftermath, intent=self.stored())
            return
        how_far = f"{plain(steps * fight.encounter.hex_m)} m"
        # The players read this, and the distance would tell them where the figure came from or went.
        if was_unseen != (figure.number in fog.out_of_sight(fight)):
            how_far = "into sight" if was_unseen else "out of sight"
        if self.first_steps and fight.encounter.exploring and not watching.may_explore(fight):
            how_far += ", and stops short at the alarm"
        self.say(fight, figure, f" {gait}s {how_far}.", aftermath=aftermath)


POSTURE_VERBS = {Posture.STANDING: "stand up", Posture.KNEELING: "kneel", Posture.LYING: "lie down"}


class ChangePosture(FreeAct):
    """Kneeling, lying down or rising, once an action."""

    kind = "change_posture"

    posture: Posture

    def objections(self, fight: Fight) -> list[Objection]:
        figure, objections = fight.figure(self.actor), super().objections(fight)
        if figure.down:
            objections.append(Objection("down", f"{figure.label} is knocked down, so getting up takes an action."))
        elif not objections and pace.current(fight, figure).postured:
            objections.append(Objection("late", f"{figure.label} has already changed posture in this action."))
        return objections

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        figure = fight.figure(self.actor)
        if figure.effective_posture == self.posture:
            return
        if pace.is_up(fight, figure):
            pace.begin(fight, figure)
        if fight.encounter.movement_follows_map and self.in_own_action(fight):
            pace.record(fight, figure, postured=True)
        consequences.set_posture(fight, figure, self.posture)
        self.say(fight, figure, f" {_TAKING[self.posture]}.")

    def request_words(self, fight: Fight) -> str:
        return POSTURE_VERBS[self.posture]
