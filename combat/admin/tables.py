"""A rulebook's front page, and the page of each table."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from campaign.views.pages import posted, saved
from combat.admin.pages import show, table_called
from combat.models import Rulebook
from combat.rulebook.catalogue import tables_of
from combat.rulebook.changes import Change, differences
from combat.rulebook.stock import STOCK
from combat.rulebook.store import in_force
from combat.web.common.outlines import diagram
from combat.web.rulebook.table_edit import TableEdit


def _contents(record: Rulebook, changes: list[Change]) -> list[dict[str, object]]:
    counts = Counter(change.table.slug for change in changes)
    return [{"table": table, "changed": counts[name]} for name, table in tables_of(in_force(record).book).items()]


def overview(request: HttpRequest, record: Rulebook) -> HttpResponse:
    changes = differences(STOCK, in_force(record).book)
    return show(request, record, "overview", contents=_contents(record, changes), changes=changes)


def edit(request: HttpRequest, record: Rulebook, name: str) -> HttpResponse:
    table = table_called(record, name)
    edit, status = TableEdit(record, table, posted(request)), 200
    if edit.form.is_bound and (status := edit.save(request.user.get_username())) == 200:
        messages.success(request, edit.report())
        return saved(request, request.path)
    changes = differences(STOCK, in_force(record).book)
    changed = bool(table.stock) and any(change.table == table for change in changes)
    context: dict[str, Any] = {"table": table, "edit": edit, "contents": _contents(record, changes), "changed": changed}
    if table.body:
        context["diagram"] = diagram(in_force(record).book.body(table.body))
    return show(request, record, "table", status, **context)
