"""Spreadsheets and archives, in and out. All of a campaign's routes are its GMs' alone."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from campaign import access
from campaign.access import Seat
from campaign.file_names import file_stem
from campaign.services.writing import once
from campaign.views.pages import attachment, page, posted
from combat.forms.transfer import ArchiveForm, SaveSheetForm, SheetForm
from combat.transfer import uploads
from combat.transfer.archive import export as archive
from combat.transfer.archive import importing
from combat.transfer.limits import MAX_SHEET_BYTES, UnusableError, read_at_most
from combat.transfer.sheets import export, plan
from combat.transfer.sheets.columns import LAYOUTS
from combat.transfer.sheets.plan import Plan
from combat.transfer.sheets.reading import Reading
from combat.views.transfer_download import spooled


def _hub(request: HttpRequest, seat: Seat, form: SheetForm, *problems: str) -> HttpResponse:
    counts = {kind: len(export.items(seat.campaign, layout)) for kind, layout in LAYOUTS.items()}
    status = 422 if problems or form.is_bound else 200
    return page(request, seat, "transfer/hub.html", status, tab="transfer", form=form, problems=problems, counts=counts)


def _read(seat: Seat, data: bytes, options: dict[str, str]) -> Reading:
    return plan.read_for(seat.campaign, LAYOUTS[options["kind"]], data, options["encoding"], options["sheet"])


def _preview(
    request: HttpRequest, seat: Seat, planned: Plan, options: dict[str, str], ticket: str, outdated: bool = False
) -> HttpResponse:
    hidden = {name: options[name] for name in ("kind", "encoding", "sheet")}
    hidden |= {"ticket": ticket, "previewed": planned.digest}
    status = 409 if outdated else 200
    return page(
        request, seat, "transfer/preview.html", status, tab="transfer", plan=planned, hidden=hidden, outdated=outdated
    )


def hub(request: HttpRequest, slug: str) -> HttpResponse:
    """Posting a spreadsheet here only previews it."""
    seat = access.gm(request, slug)
    if request.method != "POST":
        return _hub(request, seat, SheetForm(initial={"kind": request.GET.get("kind", "characters")}))
    form = SheetForm(request.POST, request.FILES)
    if not form.is_valid():
        return _hub(request, seat, form)
    try:
        data = read_at_most(form.cleaned_data["file"], MAX_SHEET_BYTES)
        planned = plan.make(seat.campaign, _read(seat, data, form.cleaned_data))
    except UnusableError as error:
        return _hub(request, seat, form, *error.problems)
    return _preview(request, seat, planned, form.cleaned_data, uploads.hold(seat, data))


@require_POST
def save_sheet(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    form = SaveSheetForm(request.POST)
    data = uploads.held(seat, form.cleaned_data["ticket"]) if form.is_valid() else None
    options = form.cleaned_data
    blank = SheetForm(initial={"kind": options.get("kind", "characters")})
    if data is None:
        return _hub(request, seat, blank, "That preview has expired. Choose the file again.")
    kind, ticket = options["kind"], options["ticket"]
    try:
        reading = _read(seat, data, options)
        try:
            done = once(
                ticket, lambda: str(plan.save(seat.campaign, reading, seat.user.username, options["previewed"]))
            )
        except plan.OutdatedError:
            return _preview(request, seat, plan.make(seat.campaign, reading), options, ticket, outdated=True)
    except UnusableError as error:
        return _hub(request, seat, blank, *error.problems)
    messages.success(request, f"Imported {kind}: {done}.")
    return redirect("armoury" if kind in ("weapons", "armour") else "campaign", slug)


@require_safe
def download_sheet(request: HttpRequest, slug: str, kind: str, extension: str, template: bool = False) -> HttpResponse:
    seat = access.gm(request, slug)
    if kind not in LAYOUTS or extension not in export.FORMATS:
        raise Http404
    content_type, write = export.FORMATS[extension]
    rows = export.template(LAYOUTS[kind]) if template else export.table(seat.campaign, LAYOUTS[kind])
    name = f"{kind}-template" if template else f"{file_stem(seat.campaign.name, slug)}-{kind}"
    return attachment(write(rows, kind), content_type, f"{name}.{extension}")


@require_safe
def download_archive(request: HttpRequest, slug: str, compressed: bool = False) -> HttpResponseBase:
    campaign = access.gm(request, slug).campaign
    content_type, extension = ("application/gzip", "json.gz") if compressed else ("application/json", "json")
    name = f"{file_stem(campaign.name, slug)}-{timezone.now():%Y-%m-%d}.{extension}"
    return spooled(request, lambda file: archive.write_file(campaign, file, compressed), content_type, name)


def upload_archive(request: HttpRequest) -> HttpResponse:
    """Anyone who may start a campaign may bring one."""
    user = access.user_of(request)
    form = ArchiveForm(posted(request), request.FILES or None)
    problems: list[str] = []
    if form.is_valid():
        try:
            contents = importing.read(form.cleaned_data["file"])
        except UnusableError as error:
            problems = error.problems
        else:
            token = form.cleaned_data["token"]
            with importing.staged(contents, user) as hand_over:
                address = once(f"{user.pk}:{token}" if token else "", lambda: hand_over().get_absolute_url())
            messages.success(
                request, "The campaign is imported. Under Players, invite them and hand out the characters."
            )
            if remark := importing.remark_on_rules(contents):
                messages.info(request, remark)
            return redirect(address)
    status = 422 if form.is_bound else 200
    return page(request, None, "transfer/archive.html", status, form=form, problems=problems)
