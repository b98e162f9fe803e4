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
from campaign.terms import RefusedError, sentence
from campaign.views.pages import for_template, page
from combat.engine.forecast import forecast, reinforcements
from combat.engine.state.figure import MAX_COMBATANTS
from combat.engine.tactics import tactics
from combat.knowledge.access import fight_for
from combat.services import encounters, forecasts, rehearsals
from combat.services.fights import StaleError, reject
from combat.web.common import replies
from combat.web.encounter.command_views import screen, stale
from combat.web.forecast import panel
from combat.web.forecast.forms import fresh_trials, unseal

_CHANGED = "The encounter had changed, so nothing was done. This forecast is of the encounter as it is now."


def _whole(request: HttpRequest, name: str, most: int) -> int | RefusedError:
    number = replies.number(request.POST.get(name))
    if number is None or number > most:
        return RefusedError(f"the {name} must be a whole number from 0 to {most:,}")
    return number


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
    parts = panel.parts(fight, fresh_trials(fight, kind))
    return page(
        request,
        seat,
        "forecast/page.html",
        encounter=fight.encounter,
        parts=for_template(parts),
        kinds=kinds,
        kind=kind,
        counts=panel.counts(fight, kind) if kind else [],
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
    return redirect(f"{reverse('forecast', args=[slug, number])}?{urlencode({'kind': kind[:100]})}")


@require_POST
def rehearse(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    fight_for(seat, number)
    submission, run = replies.submission(request, seat, number), _whole(request, "run", forecasts.MOST_RUNS)
    try:
        if not isinstance(run, int):
            raise run
        rehearsal = rehearsals.open_rehearsal(submission, run)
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
    return replies.done(screen(fight))
