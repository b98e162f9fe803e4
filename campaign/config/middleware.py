from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url
from django.utils.cache import patch_cache_control
from django.utils.http import urlencode
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

Handler = Callable[[HttpRequest], HttpResponse]


def page_guard(get_response: Handler) -> Handler:
    """Keeps pages out of caches, and sends a fragment request with an expired session to the login page.

    It is synchronous and innermost on purpose: Django then runs the whole chain in one thread hop.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        htmx = HtmxDetails(request)
        if htmx and response.status_code in (302, 403) and not request.user.is_authenticated:
            back = urlencode({"next": htmx.current_url_abs_path or "/"})
            response = HttpResponseClientRedirect(f"{resolve_url(settings.LOGIN_URL)}?{back}")
        # A page from the back button would carry a used token and an old state of the fight.
        if "immutable" not in response.get("Cache-Control", ""):
            patch_cache_control(response, no_store=True)
        return response

    return middleware
