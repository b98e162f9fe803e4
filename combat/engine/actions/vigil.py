"""The steps that follow any intent in a fight with sentries: alarms, notice rolls, patrols, and the count."""

from collections.abc import Iterator

from campaign.terms import RefusedError
from combat.engine.actions.crossing import fire_owed
from combat.engine.actions.exploring import Explore, StartCount
from combat.engine.actions.intent import Act, Intent
from combat.engine.actions.morale import Morale
from combat.engine.actions.move import FreeAct, Move
from combat.engine.actions.notice import Notice
from combat.engine.actions.order import Pass
from combat.engine.actions.roll import Roll
from combat.engine.actions.sentry import FindBody, RaiseAlarm, WalkPatrol, unaware_fellows
from combat.engine.board import patrols, watching
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure


def is_needed(fight: Fight) -> bool:
    return fight.encounter.exploring or bool(watching.sentries(fight))


def _whose_action(fight: Fight, intent: Intent | None) -> Figure | None:
    act = getattr(intent, "shot", intent)
    if not isinstance(act, Act | Pass) or isinstance(act, Morale) or (isinstance(act, Roll) and act.kind.is_reaction):
        return None
    try:
        act.completed(fight).require_possible(fight)
    except RefusedError:
        # After a correction it may never have happened, and then nothing comes of it.
        return None
    actor = fight.figure(act.actor)
    return actor if actor.able and (not isinstance(act, FreeAct) or act.in_own_action(fight)) else None


def _watchers(fight: Fight, figure: Figure) -> list[Figure]:
    """The sentries who have an enemy in sight."""
    posts = ((sentry, watching.post_of(fight, sentry)) for sentry in watching.sentries(fight))
    return [
        sentry
        for sentry, post in posts
        if post and watching.is_prowler(sentry, figure) and watching.sees(fight, sentry, post, figure, figure.hex)
    ]


class Vigil:
    """Made before an intent is played, since the count may have moved on by the time that its `steps` follow."""

    def __init__(self, fight: Fight, intent: Intent | None = None) -> None:
        self.fight, self.turn, self.count = fight, fight.encounter.turn, fight.encounter.count
        # Nothing follows an intent that takes no step. With no intent, the change has been made already.
        self.steps_taken = fight.steps_taken if intent else None
        self.actor = actor = _whose_action(fight, intent)
        self.action = watching.action_of(fight, actor) if actor else (0, 0)
        # A move has made its rolls on the way.
        self.is_watched = not isinstance(intent, Move)
        # With no count, a door or a change of posture is no new action, so only those who see more than before roll.
        is_slight = fight.encounter.exploring and isinstance(intent, FreeAct) and self.is_watched
        self.spared = _watchers(fight, actor) if actor and is_slight else []

    @property
    def point(self) -> int | None:
        """As `alarms.wake` takes it."""
        encounter = self.fight.encounter
        if encounter.turn != self.turn:
            return None
        return encounter.floor if self.count is None else self.count

    def _bodies(self) -> Iterator[Intent]:
        for sentry in watching.sentries(self.fight):
            post = watching.post_of(self.fight, sentry)
            if post and (body := watching.body_seen(self.fight, sentry, post)):
                yield FindBody(actor=sentry.number, body=body.number, point=self.point)

    def _notices(self, actor: Figure) -> Iterator[Intent]:
        for sentry in _watchers(self.fight, actor):
            if sentry not in self.spared and not watching.has_rolled(sentry, actor, self.action):
                yield Notice(actor=sentry.number, target=actor.number, action=self.action, point=self.point)

    def _walk(self, sentry: Figure) -> Iterator[Intent]:
        """He rolls for each enemy whom he sees on the way, and stops where he notices one or finds a body."""
        fight, start = self.fight, watching.post_of(self.fight, sentry)
        assert start is not None
        whole = [stop.post for stop in patrols.ahead(fight, sentry)]
        found = (stops for stops, post in enumerate(whole, 1) if watching.body_seen(fight, sentry, post))
        posts, due = whole[: next(found, None)], []
        for other in fight.present:
            if not (other.hex and watching.is_prowler(sentry, other)):
                continue
            # Under the count, he rolls for those who were in sight already as they act.
            if fight.encounter.exploring or not watching.sees(fight, sentry, start, other, other.hex):
                best = watching.best_look(fight, sentry, other, [(post, other.hex) for post in posts or [start]])
                due += [] if best is None else [(best, other.number)]
        for best, number in sorted(due):
            yield Notice(actor=sentry.number, target=number, stood=(posts or [start])[best].place, point=self.point)
            if not sentry.unaware:
                posts = posts[: best + 1]
                break
        yield WalkPatrol(actor=sentry.number) if posts == whole else WalkPatrol(actor=sentry.number, stops=len(posts))

    def _count(self) -> Iterator[Intent]:
        fight, encounter = self.fight, self.fight.encounter
        is_quiet = watching.may_explore(fight)
        # Someone who has taken aim is owed the shot.
        is_held = encounter.count_held or any(figure.aiming and figure.able for figure in fight.present)
        if encounter.exploring and not is_quiet:
            yield StartCount()
        elif is_quiet and not (encounter.exploring or is_held):
            yield Explore()

    def steps(self) -> Iterator[Intent]:
        """The next is asked for once the one before has been played."""
        fight, actor = self.fight, self.actor
        if not fight.encounter.running or fight.steps_taken == self.steps_taken:
            return
        if actor and actor.watch.owes_alarm and unaware_fellows(fight, actor):
            yield RaiseAlarm(actor=actor.number, point=self.point)
        yield from self._bodies()
        if actor and actor.present and self.is_watched:
            yield from self._notices(actor)
        walkers = [sentry for sentry in watching.sentries(fight) if patrols.is_due(fight, sentry)]
        for sentry in walkers:
            yield from self._walk(sentry)
        if walkers:
            yield from fire_owed(fight)
            yield from self._bodies()
        yield from self._count()
