"""Who may open which rulebook, and its pages. Rows have no admin of their own: they are reached through it."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from campaign import access
from combat.admin import bodies, history, sharing, tables
from combat.admin.site import campaigns_run
from combat.models import Rulebook

_PAGES: dict[str, tuple[str, Callable[..., HttpResponse]]] = {
    "change": ("change/", tables.overview),
    "table": ("tables/<slug:name>/", tables.edit),
    "reset_table": ("tables/<slug:name>/reset/", history.reset_table),
    "copy_body": ("new-body/", bodies.copy),
    "reset": ("reset/", history.reset),
    "history": ("history/", history.listing),
    "revert": ("history/<int:version>/revert/", history.revert),
    "restore": ("history/<int:version>/restore/", history.restore),
    "follow": ("follow-site/", history.follow_site),
    "leave": ("leave-site/", history.leave_site),
    "download": ("download/", sharing.download),
    "load": ("load/", sharing.load),
}


class RulebookAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    def get_queryset(self, request: HttpRequest) -> QuerySet[Rulebook]:
        mine = Q(campaign__in=campaigns_run(request))
        if access.user_of(request).is_superuser:
            mine |= Q(campaign=None)
        return Rulebook.objects.filter(mine).select_related("campaign")

    def _scoped(self, page: Callable[..., HttpResponse]) -> Any:
        def view(request: HttpRequest, pk: int, **parts: Any) -> HttpResponse:
            return page(request, get_object_or_404(self.get_queryset(request), pk=pk), **parts)

        return self.admin_site.admin_view(view)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return redirect("admin:index")

    def get_urls(self) -> list[URLPattern]:
        """Leaves out Django's own add, change and delete views, which would bypass the validation."""
        return [
            path("", self.admin_site.admin_view(self.changelist_view), name="combat_rulebook_changelist"),
            *(
                path(f"<int:pk>/{route}", self._scoped(page), name=f"combat_rulebook_{name}")
                for name, (route, page) in _PAGES.items()
            ),
        ]
