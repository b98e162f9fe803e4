"""The roll form of an encounter: drawing it, previewing it, rolling it."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_GET, require_POST

from campaign import access
from campaign.access import GM
from campaign.terms import RefusedError, sentence
from combat.engine.actions.roll import Roll
from combat.engine.kinds import intent_of
from combat.engine.state.fight import Fight
from combat.knowledge.access import fight_for
from combat.rules.dice import DieNeededError
from combat.services import corrections, rolls
from combat.services.corrections import OpenRoll
from combat.services.fights import StaleError, Submission, load_apart, reject, steps_so_far
from combat.services.rolls import RollCommand
from combat.services.typed_dice import TypedDice
from combat.store.log import entries_of
from combat.web.common import replies
from combat.web.encounter.action import action
from combat.web.encounter.command_views import screen
from combat.web.encounter.parts import board_parts, rules_url
from combat.web.log.log import folded_html
from combat.web.requests.form import RequestRollForm
from combat.web.requests.panel import panel_of
from combat.web.rolls.drawn_dice_views import asks_for_dice, drawn_dice, typed_dice
from combat.web.rolls.fight_form import FightRollForm, data_for, tab_of
from combat.web.rolls.fight_panel import FightPanel
from combat.web.rolls.form import Data, as_data, kind_in
from combat.web.rolls.panel import is_entering


def _opened(fight: Fight, entry: int) -> OpenRoll:
    return corrections.open_roll(load_apart(fight.campaign.id, fight.encounter.number), entry)


def _correcting(opened: OpenRoll, data: Data) -> FightRollForm:
    """Who acted, and in what way, cannot be corrected."""
    history, entry = opened
    situation = entry.story.situation
    assert situation is not None
    fixed = as_data({"actor": situation.attacker.key, "kind": tab_of(situation.kind)})
    return FightRollForm(history.before(entry), Data(dict(data.lists()) | fixed), entry)


def _sent_with_roll(fight: Fight, data: Data) -> tuple[FightRollForm, OpenRoll | None]:
    """With a `request`, the form edits that one. With an `entry`, it corrects that roll, on the fight as it was."""
    fight.require_running()
    if "request" in data:
        return RequestRollForm(fight, data), None
    if "entry" not in data:
        return FightRollForm(fight, data), None
    # Not kept on the form, whose reference cycles would leave the whole log to the garbage collector.
    opened = _opened(fight, replies.number(data["entry"]) or 0)
    return _correcting(opened, data), opened


def _sent(fight: Fight, data: Data) -> FightRollForm:
    return _sent_with_roll(fight, data)[0]


@require_GET
def form(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """A fresh form, or with `keep` the one that was sent, drawn again."""
    fight = fight_for(access.gm(request, slug), number)
    if request.GET.get("kind") and kind_in(request.GET) is None:
        return replies.reply({}, 422, "There is no such kind of roll.")
    if "keep" not in request.GET:
        try:
            return replies.reply({"action": action(fight, request.GET)})
        except RefusedError as refusal:
            return replies.refused(refusal)
    try:
        panel = panel_of(_sent(fight, request.GET), is_entering(request.GET))
    except RefusedError as gone:
        return replies.reply({"action": action(fight)}, toast=sentence(gone) if "request" in request.GET else "")
    return replies.reply({"action": panel.drawn(fight, touched=True)})


@require_GET
def preview(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    fight = fight_for(access.gm(request, slug), number)
    try:
        panel = panel_of(_sent(fight, request.GET), "entering" in request.GET)
    except RefusedError as refusal:
        return replies.refused(refusal)
    return replies.reply(panel.asked_for(request.GET))


@require_GET
def reopen(request: HttpRequest, slug: str, number: int, entry: int) -> HttpResponse:
    fight = fight_for(access.gm(request, slug), number)
    try:
        fight.require_running()
        opened = _opened(fight, entry)
        roll = opened.entry
        intent, result = intent_of(roll), roll.story.result
        assert isinstance(intent, Roll)
        assert result is not None
        data = data_for(intent.model_copy(update={"secret": roll.secret}))
        # The entry itself says which offer it was.
        data.pop("offer", None)
        data.update({die.field: die.shown for die in result.dice})
        panel = FightPanel(_correcting(opened, data))
    except RefusedError as refusal:
        return replies.refused(refusal)
    return replies.reply({"action": panel.drawn(fight)})


def _again(
    request: HttpRequest, fight: Fight, stale: bool = False, refusal: RefusedError | None = None
) -> HttpResponse:
    """The form as it was sent, with its errors or the next die to type."""
    board = board_parts(GM, fight) if stale else {}
    entering = request.POST.get("mode") == "dice" or TypedDice(request.POST).any
    try:
        panel = panel_of(_sent(fight, request.POST), entering)
    except RefusedError as gone:
        return replies.reply(screen(fight), 409, sentence(gone))
    parts = {**board, "action": panel.drawn(fight, touched=True)}
    if stale:
        return replies.reply(parts, 409, replies.STALE)
    unexplained = sentence(refusal) if refusal and not panel.faulty else ""
    return replies.reply(parts, 422 if panel.faulty or refusal else 200, unexplained)


def _typed(form: FightRollForm) -> dict[str, str]:
    """Every typed die by its field's name, with the form's handful read into boxes."""
    typed, dice = typed_dice(form.data), TypedDice(form.data)
    if not dice.line.strip():
        return typed
    assessment = form.assess()
    if not (assessment and assessment.situation):
        raise replies.InvalidError
    reading = dice.read(assessment.situation, form.book)
    if reading.error:
        raise replies.InvalidError
    return typed | {die.field: die.shown for die in reading.handful}


def _command(form: FightRollForm) -> RollCommand:
    if not form.is_valid() or form.withdrawn:
        raise replies.InvalidError
    # The GM has seen the objections beside the odds.
    intent, data = form.intent.model_copy(update={"overrule": True}), form.data
    return RollCommand(intent, str(data.get("mode", "")), _typed(form), str(data.get("throw", "")))


def _submit(submission: Submission, fight: Fight, data: Data) -> Fight:
    try:
        form, opened = _sent_with_roll(fight, data)
        command = _command(form)
    except (replies.InvalidError, RefusedError) as error:
        return reject(submission, error)
    if isinstance(form, RequestRollForm):
        return rolls.approve_edited(submission, form.request.key, command)
    if opened:
        return rolls.correct(submission, opened, command)
    return rolls.roll(submission, command)


@require_POST
@asks_for_dice
def roll(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    try:
        fight = _submit(replies.submission(request, seat, number), fight_for(seat, number), request.POST)
    except StaleError:
        return _again(request, fight_for(access.gm(request, slug), number), stale=True)
    except (replies.InvalidError, DieNeededError):
        return _again(request, fight_for(seat, number))
    except RefusedError as refusal:
        return _again(request, fight_for(seat, number), refusal=refusal)
    return replies.done(screen(fight))


@require_POST
@asks_for_dice
def play_npcs(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """With `one`, only the action of whoever is up. With `suggested`, that figure's action, as Suggest gave it."""
    seat = access.gm(request, slug)
    fight_for(seat, number)
    try:
        submission, ask = replies.submission(request, seat, number), drawn_dice(request.POST)
        if "suggested" in request.POST:
            fight = rolls.take_suggestion(submission, replies.number(request.POST["suggested"]) or 0, ask)
        else:
            fight = rolls.play_npcs(submission, "one" in request.POST, ask)
    except StaleError:
        return replies.reply(screen(fight_for(access.gm(request, slug), number)), 409, replies.STALE)
    except RefusedError as refusal:
        return replies.refused(refusal)
    return replies.done(screen(fight))


@require_GET
def progress(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """How far Play NPCs, a correction or a replay has got."""
    seat = access.gm(request, slug)
    fight_for(seat, number)
    return JsonResponse({"steps": steps_so_far(seat.campaign, number)})


@require_GET
def unfold(request: HttpRequest, slug: str, number: int, entry: int) -> HttpResponse:
    fight = fight_for(access.gm(request, slug), number)
    summary = get_object_or_404(entries_of(fight), number=entry)
    return replies.reply({f"folded-{entry}": folded_html(fight, summary, rules_url(slug))})
