"""What a player does with his own figure, and the GM's answers. Each is a change for `fights.perform`."""

import random
from collections.abc import Mapping, Sequence

from campaign.access import Viewer
from campaign.models import PlayersAct
from campaign.terms import RefusedError
from combat import waiting
from combat.engine.actions.fire import Fire
from combat.engine.actions.melee import Strike
from combat.engine.actions.task import Task
from combat.engine.all_shots import fire_all
from combat.engine.choice import BLOCK_DIE, Choice, Deed, needs_the_gm, own_dice
from combat.engine.fight import Fight
from combat.engine.intent import Intent
from combat.engine.play import Ask, play
from combat.known import Known, known_to, on_the_real_fight
from combat.models import Credit, Entry, Request
from combat.rules.dice import RNG, Dice, Die, DieNeededError
from combat.rules.terms import Kind, Purpose
from combat.visibility import audience_of, plays

MOVED_ON = "the fight has moved on, so nothing was done"


def _require_acting(fight: Fight) -> None:
    if fight.campaign.players_act == PlayersAct.WATCH:
        raise RefusedError("in this campaign the GM plays every figure")


def _faces(fight: Fight, dice: Sequence[Die], typed: Mapping[int, int]) -> dict[str, int]:
    """`typed` goes by each die's place among those that he was offered."""
    if typed and not fight.campaign.players_type_dice:
        raise RefusedError("the GM does not allow typed dice")
    faces = {}
    for place, die in enumerate(dice):
        if place in typed:
            if not die.low <= typed[place] <= die.high:
                raise RefusedError(f"that die shows {die.span}, not {typed[place]}")
            faces[die.field] = typed[place]
    return faces


def _follows_from_it(entry: Entry) -> bool:
    """Fire that his move drew, or reserves who came as he ended the turn, is no act of his."""
    return entry.kind != Entry.Kind.SUMMARY and entry.story.intent.get("kind") in (None, Kind.CROSSING)


def _credit(fight: Fight, credit: Credit) -> None:
    """Typed dice are those of his first roll."""
    his = [entry for entry in fight.entries if not _follows_from_it(entry)]
    first_roll = next((entry for entry in his if entry.story.result), None)
    for entry in his:
        own = credit.model_copy(update={"typed": credit.typed and entry is first_roll})
        entry.story = entry.story.model_copy(update={"credit": own})


def _carry_out(
    fight: Fight, known: Known, choice: Choice, intent: Intent, faces: Mapping[str, int], ask: Ask | None = None
) -> None:
    actor = known.actor(choice.actor)
    waiting.drop(fight, actor.number)
    if ahead := known.go_ahead(fight, actor, hasty=choice.hasty or choice.deed == Deed.HASTEN):
        play(fight, ahead)
    dice = Dice(rng=RNG, named=faces)
    if choice.all_shots and choice.deed == Deed.FIRE and isinstance(intent, Fire):
        # He picks the next target himself: the best one would be chosen by numbers that he does not know.
        fire_all(fight, intent, RNG, unseen=fight.figures.keys(), first=dice)
    else:
        play(fight, intent, dice, ask=ask)


def act(
    fight: Fight,
    viewer: Viewer,
    author: str,
    choice: Choice,
    moment: str,
    typed: Mapping[int, int],
    gms_dice: bool = False,
) -> None:
    """Plays it, or asks the GM. `moment` is the one that his page was drawn for.

    With `gms_dice`, a move through fire that he knows of waits for the GM, who can then throw the firer's dice.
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
    if waits_for_dice or needs_the_gm(known.fight, intent) or fight.campaign.players_act == PlayersAct.APPROVED:
        asked = choice.model_dump(mode="json", exclude_defaults=True)
        waiting.add(fight, Request(actor=actor.number, author=author, moment=moment, faces=faces, choice=asked))
        return
    try:
        _carry_out(fight, known, choice, on_the_real_fight(fight, intent, assessment), faces)
    except RefusedError:
        # The real fight's reason is one that he does not know.
        raise RefusedError("something prevents that: ask the GM") from None
    _credit(fight, Credit(player=author, typed=bool(faces)))


def withdraw(fight: Fight, viewer: Viewer) -> None:
    for request in waiting.requests(fight):
        if not request.blocker and plays(viewer, fight.figure(request.actor)):
            waiting.drop(fight, request.actor)


def find(fight: Fight, key: str) -> Request:
    for request in waiting.requests(fight):
        if request.key == key and not request.declined:
            return request
    raise RefusedError("that request has lapsed, or been changed or answered")


def approve(fight: Fight, key: str, difficulty: str, ask: Ask | None = None) -> None:
    """For a blow, the GM rolls the block. `ask` gives his real dice for the fire that a move draws."""
    request = find(fight, key)
    if request.blocker:
        _land(fight, request, {})
        return
    known, choice = waiting.known_to_player_of(fight, fight.figure(request.actor)), waiting.choice_of(request)
    intent = on_the_real_fight(fight, *known.allowed(choice))
    if isinstance(intent, Task):
        intent = intent.model_copy(update={"difficulty": fight.book.difficulty(difficulty).key})
    _carry_out(fight, known, choice, intent, request.faces, ask)
    _credit(fight, Credit(player=request.author, typed=bool(request.faces)))


def decline(fight: Fight, key: str) -> None:
    request = find(fight, key)
    if request.blocker:
        waiting.drop(fight, request.actor)
    else:
        waiting.add(fight, request.model_copy(update={"declined": True}))


class _UpToTheBlock(Dice):
    def roll(self, purpose: Purpose, faces: range, label: str) -> int:
        if purpose == Purpose.BLOCK and BLOCK_DIE.field not in self._named:
            raise DieNeededError(BLOCK_DIE)
        return super().roll(purpose, faces, label)


def offer_block(fight: Fight, strike: Strike, faces: Mapping[str, int], rng: random.Random) -> None:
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


def block(fight: Fight, viewer: Viewer, author: str, typed: Mapping[int, int]) -> None:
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
