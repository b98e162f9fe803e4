"""manage.py, with the baseline beside the app: a constant-text view under Django's default middleware."""

import os
import sys
from pathlib import Path

import django
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponse
from django.test import override_settings
from django.urls import path

# As `django-admin startproject` writes it.
DEFAULT_MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

urlpatterns = [path("bare", lambda request: HttpResponse("ok"))]


class Baseline(ASGIHandler):
    def create_request(self, scope, body_file):
        request, error = super().create_request(scope, body_file)
        request.urlconf = __name__
        return request, error


def main():
    sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
    os.environ["DJANGO_SETTINGS_MODULE"] = "campaign.config.settings"
    django.setup()
    from campaign.config import asgi, cli

    with override_settings(MIDDLEWARE=DEFAULT_MIDDLEWARE):
        baseline = Baseline()
    knockdown = asgi.application

    async def application(scope, receive, send):
        await (baseline if scope["path"] == "/bare" else knockdown)(scope, receive, send)

    asgi.application = application
    cli.main()


if __name__ == "__main__":
    main()
