from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from campaign.models import User
from campaign.views.accounts import just_signed_in

_SIGN_IN_ROUTES = ("join", "setup", "login", "password_reset")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    # Signing in rotates the CSRF token, so a double submit of that form arrives with the old one.
    route = request.resolver_match.url_name if request.resolver_match else None
    if route in _SIGN_IN_ROUTES and isinstance(request.user, User) and just_signed_in(request.user):
        return redirect(request.path if route == "join" else "home")
    back = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(back, request.get_host()):
        back = ""
    return render(request, "403_csrf.html", {"back": back}, status=403)


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return HttpResponse("database unreachable\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")
