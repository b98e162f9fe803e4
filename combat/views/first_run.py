"""The one-time link that creates the administrator and offers the sample campaign."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.forms.accounts import SetupForm
from campaign.services import accounts
from campaign.views.accounts import sign_in
from campaign.views.pages import page, posted
from combat.services.sample import create_sample


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not accounts.opens_setup(token):
        raise Http404
    form = SetupForm(posted(request))
    if not form.is_valid():
        return page(request, None, "accounts/setup.html", 422 if form.is_bound else 200, form=form)
    user = form.save(commit=False)
    if not accounts.create_administrator(token, user):
        raise Http404
    sign_in(request, user)
    return redirect(create_sample(user) if form.cleaned_data["sample"] else "home")
