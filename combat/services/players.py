"""What players do with their own figures, and the GM's answers."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from campaign.access import Viewer
from campaign.models import PlayersAct
from campaign.terms import RefusedError
from combat.engine.actions.intent import Intent
from combat.engine.actions.roll import Roll
from combat.engine.choice import Choice, in_words, own_dice
from combat.engine.kinds import INTENTS
from combat.engine.play import Ask, play
from combat.engine.state.entry import EntryKind, LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.request import Request
from combat.engine.state.story import Credit
from combat.engine.tactics.all_shots import fire_all
from combat.knowledge import waiting
from combat.knowledge.known import known_to
from combat.knowledge.visibility import audience_of, plays
from combat.knowledge.waiting import Plan
from combat.rules.dice import RNG, Dice, Die, DieNeededError
from combat.rules.procedures import BLOCK_DIE
from combat.rules.terms import Purpose
from combat.services.drawn_dice import DrawnDice
from combat.services.fights import service
from combat.services.typed_dice import face_of

MOVED_ON = "the fight has moved on, so nothing was done"


def _require_acting(fight: Fight) -> None:
    if fight.campaign.players_act == PlayersAct.WATCH:
        raise RefusedError("in this campaign the GM plays every figure")


def _faces(fight: Fight, dice: Sequence[Die], typed: Mapping[int, str]) -> dict[str, int]:
    """`typed` is keyed by each die's position among the dice that the player was offered."""
    if typed and not fight.campaign.players_type_dice:
        raise RefusedError("the GM does not allow typed dice")
    return {die.field: face_of(die, typed[place]) for place, die in enumerate(dice) if place in typed}


def _is_consequence(entry: LogEntry) -> bool:
    """Fire that a move drew, an alarm, or reserves that arrived as the turn ended, is not the player's act."""
    kind = INTENTS.get(str(entry.story.intent.get("kind")))
    return entry.kind != EntryKind.SUMMARY and (entry.story.is_reaction or kind is None or kind.automatic)


def _credit(fight: Fight, credit: Credit) -> None:
    """Only the player's first roll can have had typed dice."""
    acts = [entry for entry in fight.entries if not _is_consequence(entry)]
    first_roll = next((entry for entry in acts if entry.story.result), None)
    for entry in acts:
        own = credit.model_copy(update={"typed": credit.typed and entry is first_roll})
        entry.story = entry.story.model_copy(update={"credit": own})


def credit_request(fight: Fight, request: Request) -> None:
    """Credits the new entries to the player. The dice count as typed unless the GM has changed them all."""
    thrown = (die for entry in fight.entries if entry.story.result for die in entry.story.result.dice)
    _credit(fight, Credit(player=request.author, typed=any(request.faces.get(die.field) == die.face for die in thrown)))


def take_up(fight: Fight, actor: int, plan: Plan) -> None:
    """Drops the figure's request, which the act that follows answers, and advances the turn if the plan needs it."""
    waiting.drop(fight, actor)
    if plan.ahead:
        play(fight, plan.ahead)


def fire_all_at_one(fight: Fight, shot: Intent, first: Dice, ask: Ask | None = None) -> None:
    """Never switches to another target, since the best one would be chosen by numbers that the player may not know."""
    fire_all(fight, shot, RNG, unseen=fight.figures.keys(), first=first, ask=ask)


def _carry_out(fight: Fight, actor: int, plan: Plan, faces: Mapping[str, int], ask: Ask | None = None) -> None:
    take_up(fight, actor, plan)
    dice = Dice(rng=RNG, named=faces)
    if plan.all_shots:
        fire_all_at_one(fight, plan.intent, dice)
    else:
        play(fight, plan.intent, dice, ask=ask)


@service
def act(
    fight: Fight,
    viewer: Viewer,
    author: str,
    choice: Choice,
    moment: str,
    typed: Mapping[int, str],
    gms_dice: bool = False,
) -> None:
    """Plays the choice, or asks the GM. `moment` is `Known.moment` as of when the player's page was drawn.

    With `gms_dice`, a move through known area fire waits for the GM, who can then throw the firer's dice.
    """
    _require_acting(fight)
    known = known_to(audience_of(viewer, fight), fight)
    actor = known.actor(choice.actor)
    intent, assessment = known.allowed(choice)
    if moment != known.moment(actor):
        raise RefusedError(MOVED_ON)
    if any(request.blocker and request.actor == actor.number for request in waiting.requests(fight)):
        raise RefusedError(f"{actor.label}'s blow is waiting for its block")
    faces = _faces(fight, own_dice(assessment.situation) if assessment.situation else (), typed)
    waits_for_dice = gms_dice and known.may_wait_for_dice(actor, assessment)
    if waits_for_dice or intent.needs_the_gm(known.fight) or fight.campaign.players_act == PlayersAct.APPROVED:
        asked = choice.model_dump(mode="json", exclude_defaults=True)
        words = in_words(known.fight, actor, choice, intent, assessment)
        request = Request(actor=actor.number, author=author, moment=moment, faces=faces, choice=asked, words=words)
        waiting.add(fight, request)
        return
    try:
        _carry_out(fight, actor.number, Plan.of_choice(fight, known, choice), faces)
    except RefusedError:
        # The real reason is a secret from the player.
        raise RefusedError("something prevents that: ask the GM") from None
    _credit(fight, Credit(player=author, typed=bool(faces)))


@service
def withdraw(fight: Fight, viewer: Viewer, label: str = "") -> None:
    """Takes back a request, or dismisses the notice of a closed one. With no `label`, for all the player's figures."""
    figures = fight.among(request.actor for request in waiting.with_closed(fight) if not request.blocker)
    own = [figure for figure in figures if plays(viewer, figure) and label in ("", figure.label)]
    if label and not own:
        raise RefusedError("it is too late to take that back: it has been answered")
    for figure in own:
        waiting.drop(fight, figure.number)


@service
def approve(fight: Fight, key: str, difficulty: str, ask: DrawnDice | None = None) -> None:
    """For a blow, the GM rolls the block. `ask` gives the GM's real dice for that, or for fire that a move draws."""
    request = waiting.find(fight, key)
    if request.blocker and ask:
        waiting.drop(fight, request.actor)
        thrown = {name: str(face) for name, face in request.faces.items()}
        play(fight, waiting.strike_of(request), ask=replace(ask, typed={**thrown, **ask.typed}, for_the_form=True))
        return
    if request.blocker:
        _land(fight, request, {})
        return
    plan = Plan.of_request(fight, request)
    if plan.intent.gm_sets_difficulty:
        plan = plan._replace(
            intent=plan.intent.model_copy(update={"difficulty": fight.book.difficulty(difficulty).key})
        )
    _carry_out(fight, request.actor, plan, request.faces, ask)
    credit_request(fight, request)


@service
def decline(fight: Fight, key: str) -> None:
    request = waiting.find(fight, key)
    if request.blocker:
        waiting.drop(fight, request.actor)
    else:
        waiting.add(fight, request.model_copy(update={"declined": True}))


class _UpToTheBlock(Dice):
    def roll(self, purpose: Purpose, faces: range, label: str) -> int:
        if purpose == Purpose.BLOCK and BLOCK_DIE.field not in self._named:
            raise DieNeededError(BLOCK_DIE)
        return super().roll(purpose, faces, label)


def offer_block(fight: Fight, strike: Roll, faces: Mapping[str, int], rng: random.Random) -> None:
    """Rolls the GM's strike. If it comes to a block, that waits for the struck figure's player."""
    if any(request.blocker and request.actor == strike.actor for request in waiting.requests(fight)):
        raise RefusedError("that blow is already waiting for its block")
    dice = _UpToTheBlock(rng=rng, named=faces)
    try:
        play(fight, strike, dice)
    except DieNeededError:
        blocker = strike.require_opponent(fight)
        request = Request(
            actor=strike.actor,
            moment=waiting.moment_of_blow(fight, fight.figure(strike.actor), blocker),
            faces={**faces, **{die.field: die.face for die in dice.used if die.face is not None}},
            strike=strike.stored(),
            blocker=blocker.number,
        )
        waiting.add(fight, request)


def _land(fight: Fight, request: Request, faces: Mapping[str, int]) -> None:
    waiting.drop(fight, request.actor)
    play(fight, waiting.strike_of(request), Dice(rng=RNG, named={**request.faces, **faces}))


@service
def block(fight: Fight, viewer: Viewer, author: str, typed: Mapping[int, str]) -> None:
    _require_acting(fight)
    for request in waiting.requests(fight):
        if request.blocker and plays(viewer, fight.figure(request.blocker)):
            faces = _faces(fight, [BLOCK_DIE], typed)
            try:
                _land(fight, request, faces)
            except RefusedError:
                raise RefusedError("something prevents that: ask the GM") from None
            _credit(fight, Credit(player=author, typed=bool(faces), block=True))
            return
    raise RefusedError("there is no blow to block")
