"""The rule tables outside the admin: the GM screen, and the campaign's rulings."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from campaign import access
from campaign.views.pages import page, posted, saved
from combat.rulebook.catalogue import TABLES
from combat.rulebook.changes import differences
from combat.rulebook.procedures import procedures
from combat.rulebook.screen import sections
from combat.rulebook.stock import STOCK
from combat.rulebook.store import in_force, own_record, record_for
from combat.services.rulebooks import open_house_rules
from combat.web.rulebook.table_edit import TableEdit


def _reference(request: HttpRequest, seat: access.Seat | None) -> HttpResponse:
    record = record_for(seat.campaign if seat else None)
    book = in_force(record).book
    whose = "This campaign's house rules" if record.campaign_id else "The site's rulebook"
    context = {
        "record": record,
        "whose": whose,
        "sections": sections(book, with_secrets=seat.is_gm if seat else request.user.is_superuser),
        "procedures": procedures(book),
        "changed": len(differences(STOCK, book)),
    }
    return page(request, seat, "rulebook/reference.html", 200, tab="rules", **context)


@login_not_required
@require_safe
def site_reference(request: HttpRequest) -> HttpResponse:
    return _reference(request, None)


@require_safe
def reference(request: HttpRequest, slug: str) -> HttpResponse:
    return _reference(request, access.member(request, slug))


@require_POST
def house_rules(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    return redirect("admin:combat_rulebook_change", open_house_rules(seat.campaign).pk)


def rulings(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    edit, status = TableEdit(own_record(seat.campaign), TABLES["rulings"], posted(request)), 200
    if edit.form.is_bound and (status := edit.save(seat.user.username)) == 200:
        messages.success(request, edit.report())
        return saved(request, request.path)
    return page(request, seat, "rulebook/rulings.html", status, tab="settings", edit=edit)
