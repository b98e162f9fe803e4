"""What a rulebook's admin pages share."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from combat import models
from combat.rulebook.catalogue import Table, tables_of
from combat.rulebook.changes import differences
from combat.rulebook.checks import RulebookError, validate
from combat.rulebook.store import in_force
from combat.rules.tables import Rulebook
from combat.services.rule_notices import casualties, reached
from combat.services.rulebooks import CrossedError, save_rulebook


def table_called(record: models.Rulebook, slug: str) -> Table:
    table = tables_of(in_force(record).book).get(slug)
    if table is None:
        raise Http404
    return table


def address(page: str, record: models.Rulebook, *parts: object) -> str:
    return reverse(f"admin:combat_rulebook_{page}", args=[record.pk, *parts])


def show(request: HttpRequest, record: models.Rulebook, name: str, status: int = 200, **context: Any) -> HttpResponse:
    context |= {"record": record, "campaign": record.campaign, "is_gm": bool(record.campaign), "tab": "rules"}
    return render(request, f"admin/rulebook/{name}.html", context, status=status)


def preview_context(record: models.Rulebook, book: Rulebook, usable: bool = True) -> dict[str, Any]:
    """The template context for previewing a switch from the current tables to `book`."""
    current = in_force(record)
    changes = differences(current.book, book)
    context = {"seen": current.digest, "changes": changes}
    if changes and usable:
        return context | {"reached": list(reached(record)), "casualties": casualties(record, book)}
    return context


def propose(
    request: HttpRequest, record: models.Rulebook, book: Rulebook, summary: str, back: str, **context: Any
) -> HttpResponse:
    """Previews replacing the rulebook with `book`, and saves it when the preview is confirmed."""
    status, problems = 200, []
    try:
        validate(book)
        if "seen" in request.POST:
            changed = save_rulebook(record, book, request.user.get_username(), summary[:200], request.POST["seen"])
            if changed:
                messages.success(request, f"{summary}. It counts from the next roll.")
            else:
                messages.success(request, "Nothing was changed.")
            return redirect(back)
    except RulebookError as error:
        problems = error.messages
        if request.method == "POST":
            status = 422
    except CrossedError:
        status = 409
    context |= preview_context(record, book, usable=not problems)
    context |= {"problems": problems, "crossed": status == 409, "back": back}
    return show(request, record, "preview", status, **context)
