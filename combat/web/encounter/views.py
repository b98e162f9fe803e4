from copy import copy

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from campaign import access
from campaign.access import Seat
from campaign.file_names import file_stem
from campaign.views.pages import attachment, for_template, form_page, page, posted
from combat.engine.state.fight import Fight
from combat.knowledge import visibility
from combat.knowledge.access import fight_for
from combat.models import Encounter
from combat.services import encounters
from combat.services.fights import Submission
from combat.web.common import replies
from combat.web.common.editing import edit_page, edited_row
from combat.web.encounter.command_views import screen
from combat.web.encounter.forms import EncounterForm, NewEncounterForm
from combat.web.encounter.parts import rules_url
from combat.web.live.following import encounter_parts
from combat.web.log import downloads
from combat.web.log import log as log_display
from combat.web.maps.palette import palette
from combat.web.player.views import panel_for
from combat.web.rolls.form import Data

_DOWNLOADS = {"md": ("text/markdown", downloads.as_markdown), "csv": ("text/csv", downloads.as_csv)}


def _url(slug: str, number: int) -> str:
    return reverse("encounter", args=[slug, number])


def new(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    form = NewEncounterForm(posted(request))

    def save() -> str:
        return _url(slug, encounters.create(seat.campaign, form.instance).number)

    back = seat.campaign.get_absolute_url()
    return form_page(request, seat, form, save, title="New encounter", back=back, verb="Create encounter")


def edit(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    form = EncounterForm(posted(request), instance=copy(edited_row(request, seat, Encounter, number)))

    def save() -> str:
        encounters.edit(Submission(seat.campaign, number, seat.user.username), form.values(), form.saw())
        return _url(slug, number)

    delete = reverse("delete", args=[slug, "encounter", number])
    lead = (
        "It is running. Deleting it clears the stun taken in it, as ending it would." if form.instance.running else ""
    )
    return edit_page(
        request, seat, form, save, title="Encounter details", lead=lead, back=_url(slug, number), delete=delete
    )


@require_POST
def duplicate(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    fight_for(seat, number)
    copy_number = encounters.duplicate_once(replies.submission(request, seat, number), "rehearse" in request.POST)
    return redirect(_url(slug, copy_number))


def encounter(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.member(request, slug)
    fight = fight_for(seat, number)
    if seat.is_gm:
        parts = for_template(screen(fight))
        return page(
            request, seat, "encounter/gm.html", encounter=fight.encounter, parts=parts, palette=palette(in_a_fight=True)
        )
    parts = for_template(encounter_parts(seat, number) | panel_for(seat, number, Data()))
    return page(request, seat, "encounter/player.html", name=fight.encounter.name, parts=parts)


def log_page(request: HttpRequest, seat: Seat, fight: Fight) -> HttpResponse:
    audience = visibility.audience_of(seat.viewer, fight)
    figure = replies.number(request.GET.get("figure"))
    if not seat.is_gm and figure not in audience.own:
        # Filtering by a guessed number would tie an unseen attacker's entries together.
        figure = None
    page_number = replies.number(request.GET.get("page")) or 1
    html = log_display.log_html(fight, audience, rules_url(seat.campaign.slug), figure, page_number)
    return replies.reply({"log": html})


def log_download(seat: Seat, fight: Fight, extension: str) -> HttpResponse:
    if extension not in _DOWNLOADS:
        raise Http404
    content_type, write = _DOWNLOADS[extension]
    told = log_display.whole_log(fight, visibility.audience_of(seat.viewer, fight))
    name = fight.encounter.name
    return attachment(write(name, told), f"{content_type}; charset=utf-8", f"{file_stem(name) or 'log'}.{extension}")


@require_GET
def log(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.member(request, slug)
    return log_page(request, seat, fight_for(seat, number))


@require_GET
def download(request: HttpRequest, slug: str, number: int, extension: str) -> HttpResponse:
    seat = access.member(request, slug)
    return log_download(seat, fight_for(seat, number), extension)
