"""The calculator uses the site's rulebook, needs no account and saves nothing."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from campaign.views.pages import page
from combat.rulebook.store import rulebook_for
from combat.rules.dice import RNG, Dice
from combat.rules.resolution import resolve
from combat.services.typed_dice import HANDFUL, TypedDice
from combat.web.common import replies
from combat.web.log.differences import unlogged
from combat.web.log.log import draw_card
from combat.web.rolls.calculator_tabs import form_for, kinds, starting_data, switched
from combat.web.rolls.form import Data
from combat.web.rolls.panel import CalculatorPanel


def _panel(data: Data, entering: bool = False) -> CalculatorPanel:
    return CalculatorPanel(form_for(rulebook_for(None), data), reverse("site_reference"), entering)


def _asked_for(query: Data) -> Data:
    """`switch` takes the values that were sent to another tab, and `keep` draws them again."""
    if kind := query.get("switch"):
        return switched(query, str(kind))
    return query if "keep" in query else starting_data(str(query.get("kind") or kinds()[0]))


@login_not_required
@require_GET
def calculator(request: HttpRequest) -> HttpResponse:
    return page(request, None, "roll/calculator.html", action=_panel(_asked_for(request.GET)).html())


@login_not_required
@require_GET
def form(request: HttpRequest) -> HttpResponse:
    return replies.reply({"action": _panel(_asked_for(request.GET)).html()})


@login_not_required
@require_GET
def preview(request: HttpRequest) -> HttpResponse:
    return replies.reply(_panel(request.GET, entering="entering" in request.GET).asked_for(request.GET))


@login_not_required
@require_POST
def roll(request: HttpRequest) -> HttpResponse:
    by_hand = request.POST.get("mode") == "dice"
    panel = _panel(request.POST, entering=by_hand or TypedDice(request.POST).any)
    if panel.faulty or not panel.situation or (by_hand and not panel.result):
        return replies.reply({"action": panel.html()}, 422 if panel.faulty else 200)
    situation = panel.situation
    result = resolve(situation, panel.form.book, Dice(rng=RNG, named=panel.reading.faces))
    card = draw_card(unlogged(situation, result), panel.rules_url)
    thrown = Data({**dict(request.POST.lists()), HANDFUL: []})
    return replies.done({"action": _panel(thrown).html(result=card)})
