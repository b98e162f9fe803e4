"""Importing a spreadsheet. Every post is answered by a redirect, so that Back and Reload never ask to send it again."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaign import access
from campaign.access import Seat
from campaign.forms.base import all_errors
from campaign.models.campaign import new_token
from campaign.services.writing import once
from campaign.views.pages import page
from combat.transfer import uploads
from combat.transfer.limits import MAX_SHEET_BYTES, UnusableError, read_at_most
from combat.transfer.sheets import encodings, export, plan
from combat.transfer.sheets.columns import LAYOUTS
from combat.transfer.sheets.headers import SheetError
from combat.transfer.sheets.reading import Reading
from combat.web.transfer.sheet_forms import PreviewForm, SaveSheetForm, SheetForm

_EXPIRED = "That preview has expired. Choose the file again."


def _hub(request: HttpRequest, seat: Seat, *problems: str) -> HttpResponse:
    form = SheetForm(initial={"kind": "characters"} | request.GET.dict())
    counts = {kind: len(export.items(seat.campaign, layout)) for kind, layout in LAYOUTS.items()}
    status = 422 if problems else 200
    return page(request, seat, "transfer/hub.html", status, tab="transfer", form=form, problems=problems, counts=counts)


def _start_again(request: HttpRequest, slug: str, problem: str) -> HttpResponse:
    messages.error(request, problem)
    kind = request.POST.get("kind", "")
    return redirect(reverse("transfer", args=[slug], query={"kind": kind} if kind in LAYOUTS else None))


def _preview_address(slug: str, chosen: dict[str, Any]) -> str:
    query = {name: chosen[name] for name in PreviewForm.base_fields if chosen.get(name)}
    return reverse("preview_sheet", args=[slug], query=query)


def _read(seat: Seat, data: bytes, form: PreviewForm) -> Reading:
    return plan.read_for(seat.campaign, LAYOUTS[form.cleaned_data["kind"]], data, form.options)


def _encodings(data: bytes) -> list[tuple[str, str, str]]:
    return [(name, encodings.ENCODINGS[name], sample) for name, sample in encodings.samples(data).items()]


def hub(request: HttpRequest, slug: str) -> HttpResponse:
    """The import and export page. A posted spreadsheet is only stored for its preview."""
    seat = access.gm(request, slug)
    if request.method != "POST":
        return _hub(request, seat)
    form = SheetForm(request.POST, request.FILES)
    if not form.is_valid():
        return _start_again(request, slug, all_errors(form))
    try:
        data = read_at_most(form.cleaned_data["file"], MAX_SHEET_BYTES)
    except UnusableError as error:
        return _start_again(request, slug, str(error))
    return redirect(_preview_address(slug, form.cleaned_data | {"ticket": uploads.hold(seat, data)}))


@require_safe
def preview(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    form = PreviewForm(request.GET)
    data = uploads.held(seat, form.cleaned_data["ticket"]) if form.is_valid() else None
    if data is None:
        return _hub(request, seat, _EXPIRED)
    chosen = form.cleaned_data
    context: dict[str, Any] = {"tab": "transfer", "chosen": chosen}
    try:
        planned = plan.make(seat.campaign, _read(seat, data, form), in_part=True)
    except SheetError as error:
        return page(request, seat, "transfer/question.html", 422, sheets=error.titles, **context)
    except encodings.EncodingError:
        return page(request, seat, "transfer/question.html", 422, encodings=_encodings(data), **context)
    except UnusableError as error:
        return _hub(request, seat, *error.problems)
    hidden = {name: chosen[name] for name in ("kind", "sheet", "ticket", "left_out")}
    context |= {
        "hidden": hidden | {"previewed": planned.digest, "token": new_token()},
        "unticked": form.unticked(planned.reading),
        "named": form.options.names,
        "skills": sorted({*planned.reading.possible_skills, *chosen["skill"]}),
        "encodings": _encodings(data) if planned.reading.encoding else [],
    }
    return page(request, seat, "transfer/preview.html", plan=planned, **context)


@require_POST
def save(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    form = SaveSheetForm(request.POST)
    data = uploads.held(seat, form.cleaned_data["ticket"]) if form.is_valid() else None
    if data is None:
        return _start_again(request, slug, _EXPIRED)
    chosen = form.cleaned_data
    try:
        reading = _read(seat, data, form)
        author, unticked = seat.user.username, form.unticked(reading)
        with once(chosen["token"]) as receipt:
            if receipt.is_new:
                receipt.answer = str(plan.save(seat.campaign, reading, author, chosen["previewed"], unticked))
    except (plan.OutdatedError, UnusableError):
        messages.error(request, "The campaign changed after your preview, so nothing was saved. Check it again.")
        return redirect(_preview_address(slug, chosen))
    messages.success(request, f"Imported {chosen['kind']}: {receipt.answer}.")
    return redirect("armoury" if chosen["kind"] in ("weapons", "armour") else "campaign", slug)
