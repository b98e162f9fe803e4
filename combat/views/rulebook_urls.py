from django.http import HttpRequest, HttpResponse
from django.urls import path


def _pending(request: HttpRequest, slug: str = "") -> HttpResponse:
    return HttpResponse(status=501)


urlpatterns = [
    path("rules/", _pending, name="site_reference"),
    path("c/<slug:slug>/rules/", _pending, name="rules_reference"),
    path("c/<slug:slug>/rulings/", _pending, name="rulings"),
]
