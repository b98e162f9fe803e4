"""The calculator uses the site's rulebook, needs no account and saves nothing."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from campaign.views.pages import page
from combat.display.log import draw_card
from combat.forms.calculator import CalculatorForm
from combat.forms.dice import TypedDice
from combat.forms.roll import Data
from combat.rulebook.store import rulebook_for
from combat.rules.resolution import resolve
from combat.views import replies
from combat.views.roll_form import RollPanel, unlogged
from combat.views.rolls import RNG


def _panel(data: Data, fresh: bool = False, entering: bool = False) -> RollPanel:
    return RollPanel(CalculatorForm(rulebook_for(None), data, fresh), reverse("site_reference"), entering)


@login_not_required
@require_GET
def calculator(request: HttpRequest) -> HttpResponse:
    return page(request, None, "roll/calculator.html", action=_panel(request.GET, fresh=True).html())


@login_not_required
@require_GET
def form(request: HttpRequest) -> HttpResponse:
    return replies.reply({"action": _panel(request.GET, fresh="keep" not in request.GET).html()})


@login_not_required
@require_GET
def preview(request: HttpRequest) -> HttpResponse:
    return replies.reply(_panel(request.GET, entering="entering" in request.GET).preview())


@login_not_required
@require_POST
def roll(request: HttpRequest) -> HttpResponse:
    by_hand = request.POST.get("mode") == "dice"
    panel = _panel(request.POST, entering=by_hand or bool(TypedDice(request.POST).typed))
    if panel.faulty or not panel.assessed or (by_hand and not panel.result):
        return replies.reply({"action": panel.html()}, 422 if panel.faulty else 200)
    situation = panel.assessed[0]
    result = resolve(situation, panel.form.book, panel.dice.dice(RNG))
    card = draw_card(unlogged(situation, result), panel.rules_url)
    return replies.reply({"action": _panel(request.POST).html(result=card)})
