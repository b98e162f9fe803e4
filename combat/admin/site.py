"""The admin site, for administrators and GMs. It uses the app's own sign-in and password pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, reverse
from django.utils.decorators import method_decorator

from campaign import access
from campaign.models import Campaign, Role
from campaign.names import by_name
from combat.rulebook.store import record_for

# "view_on_site" would give the address of any campaign to whoever asks by primary key.
_UNUSED = ("view_on_site", "autocomplete", "jsi18n", "logout", "password_change", "password_change_done")


def campaigns_run(request: HttpRequest) -> QuerySet[Campaign]:
    """The campaigns in which the user is a GM. An administrator gets no others, since they may be a player there."""
    seats = access.memberships(access.user_of(request)).filter(role=Role.GM)
    return Campaign.objects.filter(pk__in=seats.values("campaign")).order_by("pk")


class Site(admin.AdminSite):
    site_title = site_header = "Knockdown"
    index_title = "Admin"
    index_template = "admin/home.html"
    enable_nav_sidebar = False

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active and (access.user_of(request).is_superuser or campaigns_run(request).exists())

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        guarded = super().admin_view(view, cacheable)

        @wraps(guarded)
        def hidden_from_players(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            # Django would redirect to the login page, which would redirect back here in a loop.
            if request.user.is_authenticated and not self.has_permission(request):
                raise Http404
            return guarded(request, *args, **kwargs)

        return hidden_from_players

    def get_urls(self) -> list[URLResolver | URLPattern]:
        return [url for url in super().get_urls() if getattr(url, "name", None) not in _UNUSED]

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        campaigns = by_name(campaigns_run(request).select_related("house_rules"))
        return super().index(request, {"campaigns": campaigns, "site_rulebook": record_for(None)})

    def app_index(self, request: HttpRequest, app_label: str, extra_context: dict[str, Any] | None = None) -> Any:
        return redirect("admin:index")


site = Site()
site.disable_action("delete_selected")
