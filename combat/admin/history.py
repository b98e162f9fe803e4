"""A rulebook's history page, and the views that revert, restore or reset it, or follow the site's."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from combat.admin.pages import address, preview_context, propose, show, table_called
from combat.models import Rulebook, Snapshot
from combat.rulebook.changes import differences, reverted
from combat.rulebook.files import completed
from combat.rulebook.stock import STOCK
from combat.rulebook.store import in_force, rulebook_for
from combat.services import rulebooks

PAGE = 20


def _version(record: Rulebook, number: int) -> Snapshot:
    """Versions count from 1, oldest first."""
    if not 1 <= number <= record.snapshots.count():
        raise Http404
    return record.snapshots.order_by("pk")[number - 1]


def listing(request: HttpRequest, record: Rulebook) -> HttpResponse:
    newest_first = record.snapshots.order_by("-pk")
    page = Paginator(newest_first, PAGE).get_page(request.GET.get("page"))
    # One more than the page, to compare its oldest version with.
    snapshots = list(newest_first[(page.number - 1) * PAGE : page.number * PAGE + 1])
    books = [*(completed(snapshot.tables) for snapshot in snapshots), STOCK]
    versions = [
        {
            "number": page.paginator.count - page.start_index() + 1 - place,
            "snapshot": snapshot,
            "changes": differences(books[place + 1], books[place]),
        }
        for place, snapshot in enumerate(snapshots[:PAGE])
    ]
    return show(request, record, "history", versions=versions, page=page, digest=in_force(record).digest)


def revert(request: HttpRequest, record: Rulebook, version: int) -> HttpResponse:
    before, after = (completed(_version(record, number).tables) for number in (version - 1, version))
    book = reverted(before, after, in_force(record).book)
    lead = "What it changed goes back to what it was. Later changes to anything else stay."
    summary, back = f"Change {version} reverted", address("history", record)
    return propose(request, record, book, summary, back, title=f"Revert change {version}", lead=lead, verb="Revert")


def restore(request: HttpRequest, record: Rulebook, version: int) -> HttpResponse:
    book, back = completed(_version(record, version).tables), address("history", record)
    title, lead = f"Go back to change {version}", "Every table becomes what it was just after that change."
    return propose(
        request, record, book, f"Gone back to change {version}", back, title=title, lead=lead, verb="Go back"
    )


def reset_table(request: HttpRequest, record: Rulebook, name: str) -> HttpResponse:
    table = table_called(record, name)
    if not table.stock:
        raise Http404
    book, back = table.with_rows(in_force(record).book, table.rows(STOCK)), address("table", record, name)
    title = f"Reset “{table.title}” to stock"
    return propose(request, record, book, f"{table.title} reset to stock", back, title=title, verb="Reset")


def reset(request: HttpRequest, record: Rulebook) -> HttpResponse:
    title, back = "Reset every table to stock", address("change", record)
    return propose(request, record, STOCK, "Every table reset to stock", back, title=title, verb="Reset")


def follow_site(request: HttpRequest, record: Rulebook) -> HttpResponse:
    if record.campaign is None:
        raise Http404
    status = 200
    if "seen" in request.POST:
        try:
            rulebooks.follow_site(record, request.user.get_username(), request.POST["seen"])
        except rulebooks.CrossedError:
            status = 409
        else:
            messages.success(request, "The campaign follows the site's rulebook again.")
            return redirect("rules_reference", record.campaign.slug)
    return show(request, record, "follow", status, crossed=status == 409, **preview_context(record, rulebook_for(None)))


def leave_site(request: HttpRequest, record: Rulebook) -> HttpResponse:
    if record.campaign is None:
        raise Http404
    if request.method == "POST":
        rulebooks.adopt_house_rules(record.campaign, request.user.get_username())
        messages.success(request, "The campaign keeps these tables, whatever becomes of the site's.")
    return redirect(address("change", record))
