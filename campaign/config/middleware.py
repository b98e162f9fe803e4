import re
from collections.abc import Callable

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url
from django.utils.cache import patch_cache_control
from django.utils.http import urlencode
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

Handler = Callable[[HttpRequest], HttpResponse]

# Control characters that separate words, such as a word processor's line break.
_SPACES = re.compile(r"[\x0b\x0c\x1c-\x1f\x85]")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def release_connection(get_response: Handler) -> Handler:
    """Django would hold the connection until the reply is sent, so a few slow downloads could empty the pool.

    SQLite has no pool, and closing its connection is slow while another thread is busy, so that is left until after.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if connection.vendor != "sqlite" and not connection.in_atomic_block:
            connection.close()
        return response

    return middleware


def assume_https(get_response: Handler) -> Handler:
    """Some tunnels do not say which protocol the visitor used. Without this, every page would redirect to itself."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.PUBLIC_URL:
            by_public_name = f"https://{request.META.get('HTTP_HOST')}" == settings.PUBLIC_URL
            if by_public_name or "HTTP_X_FORWARDED_FOR" in request.META:
                request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return middleware


def page_guard(get_response: Handler) -> Handler:
    """Marks pages no-store, and redirects an htmx request with an expired session to the login page."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        htmx = HtmxDetails(request)
        if htmx and response.status_code in (302, 403) and not request.user.is_authenticated:
            back = urlencode({"next": htmx.current_url_abs_path or "/"})
            response = HttpResponseClientRedirect(f"{resolve_url(settings.LOGIN_URL)}?{back}")
        # A page restored by the back button would carry a used idempotency key and an old state of the fight.
        if "immutable" not in response.get("Cache-Control", ""):
            patch_cache_control(response, no_store=True)
        return response

    return middleware


class PlainText:
    """Strips control characters from every posted form, because a spreadsheet cannot hold them.

    They arrive in pasted text and are invisible, so a validation error would not help the user.
    """

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *view: object) -> None:
        """Not in `__call__`: the body is read only once the sign-in and the CSRF token have passed."""
        if request.method != "POST":
            return
        posted = request.POST.copy()
        for name, values in request.POST.lists():
            if "password" not in name:
                posted.setlist(name, [_INVISIBLE.sub("", _SPACES.sub(" ", value)) for value in values])
        request.POST = posted  # type: ignore[assignment]
