"""The fight as a player's characters know it. His odds, paths and refusals come from this, and hold no secret."""

from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from zlib import crc32

from campaign.models import Character, Wound
from campaign.terms import RefusedError, WoundLevel
from combat import visibility
from combat.engine import fog, pace
from combat.engine.actions.collision import Collision
from combat.engine.actions.fire import Fire
from combat.engine.actions.go_ahead import GoAhead
from combat.engine.actions.move import Move, stops_unseen
from combat.engine.choice import Choice, Deed, intent_for
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.intent import Intent
from combat.engine.ledger import shallow_copy
from combat.engine.play import Assessment, assess
from combat.engine.sheet import Sheet
from combat.engine.site import Site
from combat.engine.turn import Turn
from combat.models import Combatant, Encounter
from combat.models.encounter import GRIPS
from combat.rules import hexsets
from combat.rules.hexes import Hex
from combat.rules.hexsets import HexSet
from combat.rules.tables import Rulebook
from combat.visibility import Audience

# What he may do after his attack has passed the marker on.
_AFTER_ATTACKING = (Deed.MOVE, Deed.POSTURE, Deed.DOOR)


@dataclass(frozen=True)
class Known:
    """Only for looking at."""

    fight: Fight
    # The same, but ground that he has never seen cannot be walked on.
    walking: Fight
    explored: HexSet
    audience: Audience

    @property
    def own(self) -> list[Figure]:
        return [figure for figure in self.fight.present if figure.number in self.audience.own]

    def actor(self, label: str) -> Figure:
        actor = next((figure for figure in self.own if figure.label == label), None)
        if actor is None:
            raise RefusedError("that is not one of your figures")
        return actor

    def moment(self, actor: Figure) -> str:
        """Changes when the fight moves on for him. The revision would count the secrets too."""
        fight = self.fight
        actions = [(action.point, action.state, action.shift, action.shots) for action in actor.actions]
        weapons = [weapon.name for weapon in actor.sheet.weapons]
        fallen = [figure.label for figure in fight.present if figure.sheet.fallen]
        facts = (actor.label, fight.encounter.turn, fight.up is actor, actions, actor.row.hex, weapons, fallen)
        return str(crc32(repr(facts).encode()))

    def _require_his_turn(self, actor: Figure, deed: Deed) -> None:
        if deed == Deed.HASTEN or self.fight.up is actor:
            return
        if not (deed in _AFTER_ATTACKING and pace.may_move(self.fight, actor)):
            raise RefusedError(f"{actor.label} is not up")

    def look(self, choice: Choice) -> tuple[Intent, Assessment]:
        """At any time, and whatever the objections."""
        self.fight.require_running()
        actor = self.actor(choice.actor)
        if choice.deed == Deed.MOVE and not (choice.place and hexsets.has(self.explored, choice.place)):
            raise RefusedError(f"{actor.label} cannot go there: nobody has seen that ground")
        fight = self.walking if choice.deed in (Deed.MOVE, Deed.TACKLE) else self.fight
        intent = intent_for(fight, actor, choice, self.audience.hidden)
        return intent, assess(fight, intent)

    def allowed(self, choice: Choice) -> tuple[Intent, Assessment]:
        """Raises RefusedError unless he may do it now. A player overrules nothing."""
        self.fight.require_running()
        self._require_his_turn(self.actor(choice.actor), choice.deed)
        intent, assessment = self.look(choice)
        if assessment.objections:
            raise RefusedError(assessment.objections[0].why.removesuffix("."))
        return intent, assessment

    def go_ahead(self, real: Fight, actor: Figure, hasty: bool) -> GoAhead | None:
        """What makes the real turn the one that he sees, if they differ in a way that would stop him."""
        seen, encounter = self.fight.encounter, real.encounter
        is_up = self.fight.up is actor
        behind = seen.turn != encounter.turn or (is_up and seen.up != encounter.up)
        if behind or (hasty and seen.floor != encounter.floor):
            return GoAhead(actor=actor.number, turn=seen.turn, floor=seen.floor, is_up=is_up)
        return None


def _ordinary_sheets(book: Rulebook) -> dict[str, Sheet]:
    """What anyone else is taken to be, by whether he has fallen."""
    character = Character(life=2, consciousness=1)
    return {
        "": Sheet(character, book),
        "unconscious": Sheet(character, book, [Wound(location="chest", level=WoundLevel.NONE, shock=0, stun=1)]),
        "dead": Sheet(character, book, [Wound(location="chest", level=WoundLevel.KILL, shock=2, stun=0)]),
    }


def _row(figure: Figure, turn: Turn) -> Combatant:
    """Without the GM's modifiers, and with the actions that the players see."""
    row = shallow_copy(figure.row)
    row.conditions = [{**condition, "modifier": 0} for condition in row.conditions]
    row.actions = [vars(action) for action in turn.of(figure.number)]
    row.tie = list(figure.tie[:2])
    return row


def _own(figure: Figure, turn: Turn) -> Figure:
    row = _row(figure, turn)
    if called := row.habit.get("declared", {}).get("called"):
        row.habit = {**row.habit, "declared": {"called": called}}
    else:
        row.habit = {**row.habit, "declared": {}}
    return Figure(row, figure.sheet)


def _other(figure: Figure, turn: Turn, sheets: dict[str, Sheet]) -> Figure:
    row = _row(figure, turn)
    row.cover, row.weapon, row.speed_m = None, 0, Decimal(0)
    for grip in GRIPS:
        setattr(row, grip, False)
    if row.habit.get("secret"):
        row.habit = {}
    return Figure(row, sheets[figure.sheet.fallen])


def _floor(turn: Turn) -> int | None:
    """An unseen figure's act does not make it too late to be hasty."""
    acted = [action.point for action in turn.actions if action.state == "done" or action.shots]
    if turn.floor is None or not acted:
        return None
    return max(turn.floor, min(acted))


def _encounter(fight: Fight, turn: Turn, any_hidden: bool) -> Encounter:
    encounter = shallow_copy(fight.encounter)
    encounter.conditions, encounter.fog = [], Encounter.Fog.NONE
    encounter.turn, encounter.count, encounter.up = turn.number, turn.count, list(turn.up) if turn.up else None
    encounter.floor = _floor(turn) if any_hidden else turn.floor
    if fog.is_on(fight):
        encounter.terrain, encounter.doors = encounter.seen_terrain, encounter.seen_doors
    return encounter


def _fenced(fight: Fight, explored: HexSet) -> Fight:
    """With solid ground all round what is explored."""
    encounter, site = fight.encounter, Site(fight.encounter, fight.map)
    fence = hexsets.grown(explored, encounter.columns, encounter.rows) & ~explored
    layout = fight.site.layout
    site.layout = replace(layout, solid=layout.solid.union(hexsets.members(fence)))
    return Fight(fight.campaign, encounter, fight.book, fight.book_digest, fight.figures, fight.maps, site)


def known_to(audience: Audience, fight: Fight) -> Known:
    turn, sheets = visibility.seen_turn(fight, audience.hidden), _ordinary_sheets(fight.book)
    figures = {}
    for figure in fight.present:
        if figure.number in audience.own:
            figures[figure.number] = _own(figure, turn)
        elif figure.number not in audience.hidden:
            figures[figure.number] = _other(figure, turn, sheets)
    encounter = _encounter(fight, turn, bool(audience.hidden))
    copy = Fight(fight.campaign, encounter, fight.book, fight.book_digest, figures, fight.maps, fight.site)
    explored = fog.view(fight).known
    return Known(copy, _fenced(copy, explored) if fog.is_on(fight) else copy, explored, audience)


def _cut_short(fight: Fight, intent: Move | Collision, path: list[Hex]) -> Move | None:
    """The move that it comes to, if something that he did not know of is in the way."""
    actor = fight.figure(intent.actor)
    for place, onward in pairwise(path):
        other = fight.placed.get(onward)
        if onward not in fight.site.layout.neighbours(place):
            end = place
        elif other and stops_unseen(other, actor, intent.ignoring, at_the_end=onward == path[-1]):
            end = onward
        else:
            continue
        return Move(actor=intent.actor, secret=False, place=end, ignoring=intent.ignoring)
    return None


def on_the_real_fight(fight: Fight, intent: Intent, assessment: Assessment) -> Intent:
    """Adds what he could not know of: what the GM declared with his aim, a closed door, or someone unseen."""
    if isinstance(intent, Fire):
        usual = Fire.usual(fight, fight.figure(intent.actor), fight.figure(intent.target or 0))
        return Fire.model_validate(usual.model_dump(exclude_unset=True) | intent.model_dump(exclude_unset=True))
    if isinstance(intent, Move | Collision) and assessment.route:
        return _cut_short(fight, intent, assessment.route.path) or intent
    return intent
