from contextlib import suppress

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_GET, require_POST

from campaign import access
from campaign.access import GM
from campaign.forms.base import all_errors, refuse
from campaign.terms import RefusedError, sentence
from combat.engine.state.fight import Fight
from combat.knowledge.access import fight_for
from combat.knowledge.visibility import EntryView
from combat.services import commands
from combat.services.fights import StaleError, reject
from combat.store.log import entries_of
from combat.web.common import replies
from combat.web.encounter import dialogs
from combat.web.encounter.action import action, as_undone
from combat.web.encounter.command_form import CommandForm
from combat.web.encounter.commands import COMMANDS
from combat.web.encounter.parts import board_parts
from combat.web.log.narration import card_for
from combat.web.rolls.drawn_dice_views import asks_for_dice


def screen(fight: Fight, after_an_undo: bool = False) -> dict[str, str]:
    return {**board_parts(GM, fight), "action": (after_an_undo and as_undone(fight)) or action(fight)}


def stale(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """Brings the board up to date, and leaves the GM's form as typed."""
    # The campaign is read again, since its old cache version would find the old fight in the cache.
    fight = fight_for(access.gm(request, slug), number)
    return replies.reply(board_parts(GM, fight), 409, replies.STALE)


def _dialog(fight: Fight, name: str, failed: CommandForm | None = None) -> dict[str, str]:
    """Redraws the dialog that a command came from, or closes it when it has nothing left to show."""
    if not name:
        return {}
    with suppress(RefusedError):
        if not fight.encounter.ended and (failed or name != "add"):
            return {"dialog": dialogs.dialog(fight, name, failed)}
    return {"dialog": ""}


def _failure(request: HttpRequest, fight: Fight, name: str, refusal: RefusedError | None) -> HttpResponse:
    form = CommandForm.sent(name, fight, request.POST)
    if form.is_valid() and refusal:
        refuse(form, refusal)
    if "typed" in request.POST and not fight.encounter.ended:
        dialog = request.POST.get("dialog", "")
        return replies.reply(_dialog(fight, dialog, form) or {"action": action(fight, failed=form)}, 422)
    return replies.reply({}, 422, sentence(refusal) if refusal else all_errors(form))


def _unlogged(fight: Fight) -> str:
    """The text of a toast for undoing a map edit, which the log does not show. Otherwise empty."""
    newest = entries_of(fight).latest("number")
    return card_for(EntryView.for_gm(newest)).sentence if newest.folded else ""


@require_POST
@asks_for_dice
def command(request: HttpRequest, slug: str, number: int, name: str) -> HttpResponse:
    seat = access.gm(request, slug)
    fight = fight_for(seat, number)
    if name not in COMMANDS:
        raise Http404
    stops_npcs = name == "undo" and fight.encounter.npcs_play
    form, submission = CommandForm(name, fight, request.POST), replies.submission(request, seat, number)
    try:
        if form.is_valid():
            fight = commands.execute(submission, form.as_command())
        else:
            fight = reject(submission, replies.InvalidError(), COMMANDS[name].after_the_end)
    except StaleError:
        return stale(request, slug, number)
    except replies.InvalidError:
        return _failure(request, fight_for(seat, number), name, None)
    except RefusedError as refusal:
        return _failure(request, fight_for(seat, number), name, refusal)
    parts = screen(fight, after_an_undo=name == "undo") | _dialog(fight, request.POST.get("dialog", ""))
    if stops_npcs:
        return replies.done(parts, "Undo has stopped the NPCs. Press “Leave on” when they may play again.")
    return replies.done(parts, _unlogged(fight) if name in ("undo", "redo") else "")


@require_GET
def dialog(request: HttpRequest, slug: str, number: int, name: str) -> HttpResponse:
    fight = fight_for(access.gm(request, slug), number)
    try:
        return replies.reply({"dialog": dialogs.dialog(fight, name)})
    except RefusedError as refusal:
        return replies.refused(refusal)
