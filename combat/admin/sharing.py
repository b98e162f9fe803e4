"""Downloading and uploading a rulebook file."""

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse

from campaign.file_names import file_stem
from campaign.views.pages import attachment
from combat.admin.pages import address, propose, show
from combat.models import Rulebook
from combat.rulebook.files import LARGEST, read_file, write_file
from combat.rulebook.store import in_force


def download(request: HttpRequest, record: Rulebook) -> HttpResponse:
    whose = file_stem(record.campaign.name, record.campaign.slug) if record.campaign else "site"
    name = f"{whose}-rulebook.json"
    return attachment(write_file(in_force(record).book, str(record)), "application/json; charset=utf-8", name)


def _content(request: HttpRequest) -> bytes:
    """The upload, or the copy of it that the preview sends back."""
    if upload := request.FILES.get("file"):
        return bytes(upload.read(LARGEST + 1))
    if copy := request.POST.get("content"):
        return copy.encode()
    raise ValidationError("Choose a rulebook file.")


def load(request: HttpRequest, record: Rulebook) -> HttpResponse:
    if request.method != "POST":
        return show(request, record, "load")
    try:
        book = read_file(_content(request))
    except ValidationError as error:
        return show(request, record, "load", 422, problems=error.messages)
    context = {"title": "Load this rulebook?", "verb": "Load", "content": write_file(book, "")}
    return propose(request, record, book, "Rulebook file loaded", address("change", record), **context)
