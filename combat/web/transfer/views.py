"""Spreadsheets out, and archives in and out. All of a campaign's routes are its GMs' alone."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_safe

from campaign import access
from campaign.file_names import file_stem
from campaign.forms.base import all_errors
from campaign.services.writing import once
from campaign.views.pages import CUT_OFF, attachment, page
from combat.transfer.archive import export as archive
from combat.transfer.archive import importing
from combat.transfer.limits import UnusableError
from combat.transfer.sheets import export
from combat.transfer.sheets.columns import LAYOUTS
from combat.web.transfer.download import spooled
from combat.web.transfer.forms import ArchiveForm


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


def _refused(request: HttpRequest, *problems: str) -> HttpResponse:
    """A redirect, so that Back and Reload never ask to send the file again."""
    messages.error(request, " ".join(("Nothing was imported.", *problems)))
    return redirect("upload_archive")


def upload_archive(request: HttpRequest) -> HttpResponse:
    """Anyone who may create a campaign may import one."""
    user = access.user_of(request)
    if request.method != "POST":
        return page(request, None, "transfer/archive.html", form=ArchiveForm())
    form = ArchiveForm(request.POST, request.FILES)
    if not form.is_valid():
        return _refused(request, all_errors(form))
    token, cut_off = form.cleaned_data["token"], getattr(request, "scope", {}).get(CUT_OFF)
    try:
        contents = importing.read(form.cleaned_data["file"])
        with importing.staged(contents, user, cut_off) as hand_over, once(token and f"{user.pk}:{token}") as receipt:
            if receipt.is_new:
                receipt.answer = hand_over().get_absolute_url()
    except UnusableError as error:
        return _refused(request, *error.problems)
    messages.success(request, "The campaign is imported. Under Players, invite them and hand out the characters.")
    if remark := importing.remark_on_rules(contents):
        messages.info(request, remark)
    return redirect(receipt.answer)
