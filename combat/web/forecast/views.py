"""The forecast, which is the GM's alone."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from campaign import access
from campaign.terms import RefusedError, Tactic, sentence
from campaign.views.pages import for_template, page
from combat.engine.forecast import forecast, reinforcements
from combat.engine.state.fight import Fight
from combat.engine.state.figure import MAX_COMBATANTS
from combat.engine.tactics import tactics
from combat.knowledge.access import fight_for
from combat.services import encounters, forecasts, rehearsals
from combat.services.fights import StaleError, reject
from combat.web.common import replies
from combat.web.encounter.command_views import screen, stale
from combat.web.forecast import falls, panel
from combat.web.forecast.forms import fresh_trials, unseal, unseal_search

_CHANGED = "The encounter had changed, so nothing was done. This forecast is of the encounter as it is now."
# The chance of winning that Balance for me starts from.
_USUAL_PERCENT = 75


def _whole(request: HttpRequest, name: str, most: int) -> int | RefusedError:
    number = replies.number(request.POST.get(name))
    if number is None or number > most:
        return RefusedError(f"the {name} must be a whole number from 0 to {most:,}")
    return number


def _party(request: HttpRequest) -> Tactic:
    named = (request.POST or request.GET).get("party")
    return next((tactic for tactic in forecasts.PARTY_TACTICS if tactic == named), Tactic.SKIRMISH)


@require_GET
@never_cache
def forecast_page(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    fight = fight_for(seat, number)
    try:
        forecast.require_contest(fight)
    except RefusedError as refusal:
        return page(request, seat, "forecast/page.html", encounter=fight.encounter, problem=sentence(refusal))
    kinds = panel.kinds_to_vary(fight)
    kind = request.GET["kind"] if request.GET.get("kind") in kinds else next(iter(kinds), None)
    parts = panel.parts(fight, fresh_trials(fight, kind, _party(request)))
    return page(
        request,
        seat,
        "forecast/page.html",
        encounter=fight.encounter,
        parts=for_template(parts),
        kinds=kinds,
        kind=kind,
        counts=panel.counts(fight, kind) if kind else [],
        party=_party(request),
        party_tactics=forecasts.PARTY_TACTICS if forecast.played_by_hand(fight) else (),
        chance=_USUAL_PERCENT,
        slug=slug,
        layers=falls.layers(fight),
        most_turns=tactics.MOST_TURNS,
        left_out=forecast.left_out_note(fight),
    )


@require_GET
@never_cache
def ready(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    fight = fight_for(access.gm(request, slug), number)
    if request.htmx:  # type: ignore[attr-defined]
        forecasts.queue_for(fight).warm_up()
    return replies.reply({})


@require_GET
@never_cache
def figures(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    fight = fight_for(access.gm(request, slug), number)
    trials = unseal(fight, request.GET.get("tallies", ""))
    if trials is None:
        return HttpResponseClientRefresh()
    before = [trial.tally.runs for trial in trials]
    forecasts.queue_for(fight).advance(fight, trials)
    if before == [trial.tally.runs for trial in trials]:
        return replies.reply({})
    return replies.reply(panel.parts(fight, trials))


def _search(request: HttpRequest, fight: Fight) -> forecasts.Search:
    forecast.require_contest(fight)
    kinds = panel.kinds_to_vary(fight)
    if not kinds:
        raise RefusedError("balancing needs the party on one side, and copies of a template on another")
    if (kind := request.GET.get("kind", kinds[0])) not in kinds:
        raise RefusedError("no enemy of that kind is left in the encounter")
    percent = replies.number(request.GET.get("chance", str(_USUAL_PERCENT)).strip().removesuffix("%").strip())
    if percent is None or not 1 <= percent <= 99:
        raise RefusedError("the chance of winning must be a whole number from 1 to 99")
    return forecasts.Search.begin(fight, kind, percent, _party(request))


@require_GET
@never_cache
def balance_page(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    fight = fight_for(seat, number)
    kinds = panel.kinds_to_vary(fight) if forecast.camps(fight) else []
    kind = request.GET["kind"] if request.GET.get("kind") in kinds else next(iter(kinds), None)
    try:
        parts, problem = panel.search_parts(fight, _search(request, fight)), ""
    except RefusedError as refusal:
        parts, problem = {}, sentence(refusal)
    return page(
        request,
        seat,
        "forecast/balance.html",
        encounter=fight.encounter,
        parts=for_template(parts),
        problem=problem,
        kinds=kinds,
        kind=kind,
        party=_party(request),
        chance=request.GET.get("chance", _USUAL_PERCENT),
        slug=slug,
    )


@require_GET
@never_cache
def balance_figures(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    fight = fight_for(access.gm(request, slug), number)
    search = unseal_search(fight, request.GET.get("tallies", ""))
    if search is None:
        return HttpResponseClientRefresh()
    forecasts.advance_search(fight, search)
    return replies.reply(panel.search_parts(fight, search))


@require_POST
def apply(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    fight_for(seat, number)
    kind = request.POST.get("kind", "")
    submission, count = replies.submission(request, seat, number), _whole(request, "count", MAX_COMBATANTS)
    try:
        fight = encounters.set_count(submission, kind, count) if isinstance(count, int) else reject(submission, count)
    except StaleError:
        messages.error(request, _CHANGED)
    except RefusedError as refusal:
        messages.error(request, sentence(refusal))
    else:
        count = len(reinforcements.kinds(fight).get(kind, ()))
        messages.success(request, f"The encounter now has {count} × {kind}. One Undo there takes that back.")
    query = urlencode({"kind": kind[:100], "party": _party(request).value})
    return redirect(f"{reverse('forecast', args=[slug, number])}?{query}")


@require_POST
def rehearse(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    fight_for(seat, number)
    submission, run = replies.submission(request, seat, number), _whole(request, "run", forecasts.MOST_RUNS)
    try:
        if not isinstance(run, int):
            raise run
        rehearsal = rehearsals.open_rehearsal(submission, run, _party(request))
        return redirect(f"{reverse('encounter', args=[slug, rehearsal])}?run={run}")
    except StaleError:
        messages.error(request, _CHANGED)
    except RefusedError as refusal:
        messages.error(request, sentence(refusal))
    return redirect("forecast", slug, number)


@require_POST
def step(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    fight_for(seat, number)
    submission, run = replies.submission(request, seat, number), _whole(request, "run", forecasts.MOST_RUNS)
    try:
        fight = rehearsals.step(submission, run) if isinstance(run, int) else reject(submission, run)
    except StaleError:
        return stale(request, slug, number)
    except RefusedError as refusal:
        return replies.refused(refusal)
    verdict = forecast.verdict(fight)
    return replies.done(screen(fight), verdict and f"{verdict.capitalize()}.")
