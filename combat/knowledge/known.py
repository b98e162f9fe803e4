"""The fight as a player's characters know it. The player's odds, paths and refusals use this, so they leak nothing."""

from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from campaign.models import PlayersAct
from campaign.terms import RefusedError
from combat.engine.actions.at_spot import AtSpot
from combat.engine.actions.blast import Blast
from combat.engine.actions.cost import FREE
from combat.engine.actions.go_ahead import GoAhead
from combat.engine.actions.intent import Act, Intent, Offer
from combat.engine.actions.move import Move, stops_unseen
from combat.engine.actions.notice import chances_along
from combat.engine.board import fog, pace, room, routes, zones
from combat.engine.choice import Choice, Deed, intent_for, offered
from combat.engine.play import Assessment, assess
from combat.engine.state.disguise import has_secrets
from combat.engine.state.encounter import EncounterState
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.site import Site
from combat.engine.state.turn import Turn
from combat.geometry import hexes, hexsets
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.knowledge import visibility
from combat.knowledge.public_figures import figures_known, only
from combat.knowledge.visibility import Audience

# What a figure may still do after its attack has made the next figure up.
_AFTER_ATTACKING = (Deed.MOVE, Deed.POSTURE, Deed.DOOR)
# A field that is not listed is secret.
_OF_THE_ENCOUNTER = (
    *("id", "number", "name", "status", "range_m", "movement_follows_map", "sight_m"),
    *("exploring", "time_of_day"),
    *("columns", "rows", "hex_m", "width_m", "height_m", "map_number", "final_map"),
)


class Open(NamedTuple):
    """An offer that the player may take now."""

    key: str
    offer: Offer
    free: bool


@dataclass(frozen=True)
class Known:
    """A read-only copy of the fight without its secrets."""

    fight: Fight
    explored: HexSet
    audience: Audience
    is_fogged: bool

    @cached_property
    def guessed(self) -> Fight:
        """The same fight, with all unexplored ground taken to be flat and open."""
        return _on_site(self.fight, self.fight.site.only_on(self.explored)) if self.is_fogged else self.fight

    @cached_property
    def walking(self) -> Fight:
        """For finding paths. Unexplored ground is blocked, except in darkness or smoke, where one feels the way."""
        if self.is_fogged and not self.fight.encounter.is_murky:
            return _fenced(self.fight, self.explored)
        return self.guessed

    def is_a_guess(self, choice: Choice) -> bool:
        """Whether it is aimed at a hex in darkness or smoke, with unexplored ground there or on the way."""
        start, place = self.actor(choice.actor).hex, choice.place
        if not (start and place and "place" in choice.choosable and self.fight.encounter.is_murky):
            return False
        on_the_way = (at for step in hexes.between(start, place) for at in step) if start != place else ()
        return not all(hexsets.has(self.explored, at) for at in (place, *on_the_way))

    @property
    def own(self) -> list[Figure]:
        return [figure for figure in self.fight.present if figure.number in self.audience.own]

    def actor(self, label: str) -> Figure:
        actor = next((figure for figure in self.own if figure.label == label), None)
        if actor is None:
            raise RefusedError("that is not one of your figures")
        return actor

    def moment(self, actor: Figure) -> str:
        """A hash of what the player saw, to detect a stale post. The revision would also count secret changes."""
        fight = self.fight
        # A held action takes its initiative point from whoever was up, who may be unseen, so that is left out.
        actions = [(item.shift == "waited" or item.point, item.state, item.shift, item.shots) for item in actor.actions]
        weapons = [weapon.name for weapon in actor.weapons]
        fallen = [figure.label for figure in fight.present if figure.sheet.fallen]
        facts = (
            actor.label,
            fight.encounter.turn,
            fight.up is actor,
            actions,
            actor.hex and list(actor.hex),
            weapons,
            fallen,
        )
        return str(crc32(repr(facts).encode()))

    def _require_turn(self, actor: Figure, deed: str) -> None:
        if deed in (Deed.HASTEN, Deed.OFFER) or self.fight.is_turn_of(actor):
            return
        if not (deed in _AFTER_ATTACKING and pace.may_move(self.fight, actor)):
            raise RefusedError(f"{actor.label} is not up")

    def _require_no_objection(self, actor: Figure, assessment: Assessment) -> None:
        """Out of turn, an offer is open only if it is free."""
        if not self.fight.is_turn_of(actor) and assessment.cost != FREE:
            raise RefusedError(f"{actor.label} is not up")
        if assessment.objections:
            raise RefusedError(assessment.objections[0].why.removesuffix("."))

    def open_offers(self, actor: Figure) -> list[Open]:
        found = []
        for key, offer in offered(self.fight, actor).items():
            with suppress(RefusedError):
                assessment = assess(self.fight, offer.intent)
                self._require_no_objection(actor, assessment)
                found.append(Open(key, offer, free=assessment.cost == FREE))
        return found

    def look(self, choice: Choice) -> tuple[Intent, Assessment]:
        """Assesses a choice for a preview, even out of turn or against objections."""
        self.fight.require_running()
        actor = self.actor(choice.actor)
        verb = "go" if choice.deed == Deed.MOVE else "aim" if "place" in choice.choosable else ""
        # A grenade may be lobbed just beyond what has been seen, where the walls are known too.
        is_lobbed = choice.action is Blast and self.fight.is_uneven
        known = hexsets.grown(self.explored) if is_lobbed else self.explored
        if choice.place and verb and not (self.fight.encounter.is_murky or hexsets.has(known, choice.place)):
            raise RefusedError(f"{actor.label} cannot {verb} there: nobody has seen that ground")
        fight = self.walking if choice.travels else self.guessed if self.is_a_guess(choice) else self.fight
        intent = intent_for(fight, actor, choice, self.audience.hidden).as_declared(fight)
        return intent, assess(fight, intent)

    def allowed(self, choice: Choice) -> tuple[Intent, Assessment]:
        """Raises RefusedError unless the player may do this now. Players cannot overrule objections."""
        self.fight.require_running()
        actor = self.actor(choice.actor)
        self._require_turn(actor, choice.deed)
        intent, assessment = self.look(choice)
        self._require_no_objection(actor, assessment)
        return intent, assessment

    def may_wait_for_dice(self, actor: Figure, assessment: Assessment) -> bool:
        """Whether the move would draw fire or a sentry's eye, in a campaign where players may type real dice."""
        campaign, route = self.fight.campaign, assessment.route
        if route is None or not campaign.players_type_dice or campaign.players_act == PlayersAct.APPROVED:
            return False
        return bool(zones.crossed_by(self.fight, actor, route.path) or chances_along(self.fight, actor, route.path))

    def go_ahead(self, real: Fight, actor: Figure, hasty: bool) -> GoAhead | None:
        """The step that advances the real turn to the one that the player sees, if unseen figures are in the way."""
        seen, encounter = self.fight.encounter, real.encounter
        is_up = self.fight.up is actor
        behind = seen.turn != encounter.turn or (is_up and seen.up != encounter.up)
        if behind or (hasty and seen.floor != encounter.floor):
            return GoAhead(actor=actor.number, turn=seen.turn, floor=seen.floor, is_up=is_up)
        return None


def _floor(turn: Turn) -> int | None:
    """Counts only visible actions, so that an unseen figure's action does not make it too late for a hasty attack."""
    acted = [action.point for action in turn.actions if action.state == "done" or action.shots]
    if turn.floor is None or not acted:
        return None
    return max(turn.floor, min(acted))


def _encounter(fight: Fight, turn: Turn, any_hidden: bool) -> EncounterState:
    real, fogged = fight.encounter, fog.is_on(fight)
    return only(
        real,
        _OF_THE_ENCOUNTER,
        conditions=tuple(condition for condition in real.conditions if not condition.secret),
        sources=fog.smoke_in_view(fight),
        turn=turn.number,
        count=turn.count,
        up=turn.up,
        floor=_floor(turn) if any_hidden else turn.floor,
        terrain=real.seen_terrain if fogged else real.terrain,
        lines=real.seen_lines if fogged else real.lines,
        doors=real.seen_doors if fogged else real.doors,
    )


def _on_site(fight: Fight, site: Site) -> Fight:
    figures = fight.figures.values()
    moved = Fight(fight.campaign, {}, fight.encounter, fight.book, fight.book_digest, figures, fight.maps, site)
    moved.seen_lighting = fight.seen_lighting
    return moved


def _fenced(fight: Fight, explored: HexSet) -> Fight:
    """A copy of the fight with solid hexes all around the explored ground."""
    encounter, site = fight.encounter, copy(fight.site)
    fence = hexsets.grown(explored, encounter.columns, encounter.rows) & ~explored
    layout = fight.site.layout
    site.covers = {}
    site.layout = replace(layout, solid=layout.solid.union(hexsets.members(fence)))
    return _on_site(fight, site)


def known_to(audience: Audience, fight: Fight) -> Known:
    turn = visibility.seen_turn(fight, audience.hidden)
    figures = figures_known(fight, audience, turn)
    encounter = _encounter(fight, turn, bool(audience.hidden))
    plan = fog.remembered_plan(fight)
    maps = {encounter.shown_map: plan} if plan else fight.maps
    site = fight.site
    if plan or any(
        getattr(encounter, name) != getattr(fight.encounter, name) for name in ("terrain", "lines", "doors")
    ):
        site = Site(encounter, plan or fight.map, fight.book)
    if has_secrets(site.map.lines):
        site = site.as_it_looks
    seen = Fight(fight.campaign, {}, encounter, fight.book, fight.book_digest, figures, maps, site)
    seen.seen_lighting = fog.seen_lighting(fight)
    return Known(seen, fog.view(fight).known, audience, fog.is_on(fight))


def _cut_short(fight: Fight, intent: Act, path: list[Hex], ignoring: tuple[int, ...]) -> Move | None:
    """The shortened move, if something that the player did not know of is in the way."""
    actor = fight.figure(intent.actor)
    most = routes.steps_within_reach(fight, actor, path) if fight.encounter.is_murky else len(path)
    layout = room.layout_for(fight, actor, fight.site.layout)
    for steps, (place, onward) in enumerate(pairwise(path)):
        is_last = onward == path[-1]
        is_cramped = is_last and room.is_cramped(fight, actor, onward)
        if onward not in layout.neighbours(place) or steps == most or is_cramped:
            end = next(at for at in path[steps::-1] if at == actor.hex or room.can_stop(fight, actor, [at]))
        elif any(stops_unseen(other, actor, ignoring, is_last) for other in room.met_at(fight, actor, onward)):
            end = onward
        else:
            continue
        return Move(actor=intent.actor, secret=False, place=end, ignoring=ignoring)
    return None


def on_the_real_fight(fight: Fight, known: Known, choice: Choice) -> Intent:
    """Adds what the player could not know: what the GM declared with the aim, a closed door, or someone unseen."""
    intent, assessment = known.allowed(choice)
    if isinstance(intent, Act) and assessment.route:
        return _cut_short(fight, intent, assessment.route.path, tuple(sorted(known.audience.hidden))) or intent
    # An unseen vehicle may be in the way too.
    if isinstance(intent, AtSpot) and (known.is_a_guess(choice) or len(known.fight.shapes) < len(fight.shapes)):
        intent = intent.despite_obstacles(fight)
    return intent.as_declared(fight)
