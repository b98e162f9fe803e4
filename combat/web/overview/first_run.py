"""The one-time link that creates the administrator and offers the sample campaign."""

from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.forms.accounts import SetupForm
from campaign.models import User
from campaign.services import accounts
from campaign.views.accounts import sign_in, sign_in_again
from campaign.views.pages import page, posted
from combat.services.sample import create_sample


def _used(request: HttpRequest) -> HttpResponse:
    """Answers a used link: a 404, except for the administrator who has just used it."""
    user = sign_in_again(request, request.POST.get("username", ""), request.POST.get("password1", ""))
    if user or (isinstance(request.user, User) and request.user.is_superuser):
        return redirect("home")
    raise Http404


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    form = SetupForm(posted(request))
    # Validated first, so that if a double submit takes the name meanwhile, this counts as a used link and not an error.
    valid = form.is_valid()
    if not accounts.opens_setup(token):
        return _used(request)
    if not valid:
        return page(request, None, "accounts/setup.html", 422 if form.is_bound else 200, form=form)
    user = form.save(commit=False)
    with transaction.atomic():
        created = accounts.create_administrator(token, user)
        sample = create_sample(user) if created and form.cleaned_data["sample"] else None
    if not created:
        return _used(request)
    sign_in(request, user)
    return redirect(sample or "home")
