"""The edit page of a row that another tab may delete while it is open."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from campaign.access import Seat
from campaign.forms.base import EditForm
from campaign.models import Owned
from campaign.terms import RefusedError
from campaign.views.pages import form_page
from combat.services import trash

T = TypeVar("T", bound=Owned)


def edited_row(request: HttpRequest, seat: Seat, model: type[T], number: int) -> T:
    """As `seat.row`, but a post finds a deleted row too, so that its form can be shown again."""
    if request.method == "POST" and seat.is_gm:
        return get_object_or_404(model, campaign=seat.campaign, number=number)
    return seat.row(model, number)


def edit_page(
    request: HttpRequest, seat: Seat, form: EditForm, save: Callable[[], str], **context: Any
) -> HttpResponse:
    """As `form_page`, but for a deleted row it keeps what was typed and offers to restore and save."""
    row: Owned = form.instance
    if not row.removed:
        return form_page(request, seat, form, save, **context)

    @transaction.atomic
    def restore_and_save() -> str:
        deleted = type(row).objects.get(pk=row.pk)
        if "restore" not in request.POST:
            raise RefusedError(f"“{deleted}” was deleted while you were editing: to keep it, press Restore and save")
        remarks = trash.restore(seat.campaign, deleted, seat.user.username)
        onward = save()
        if remarks:
            messages.info(request, " ".join(remarks))
        return onward

    return form_page(
        request,
        seat,
        form,
        restore_and_save,
        **context | {"deleted": True, "delete": None, "back": seat.campaign.get_absolute_url()},
    )
