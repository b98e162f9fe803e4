from datetime import timedelta
from typing import Any

from axes.utils import reset as reset_lockout
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.http import urlsafe_base64_encode

from campaign import access
from campaign.forms.accounts import SignInForm
from campaign.models import User
from campaign.names import sort_key
from campaign.services import accounts
from campaign.views.links import Link
from campaign.views.pages import page

# For this long after a sign-in, the form that caused it may be submitted again.
REPEAT_TIME = timedelta(minutes=2)


def sign_in(request: HttpRequest, user: User) -> None:
    auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def just_signed_in(user: User) -> bool:
    return timezone.now() - (user.last_login or user.date_joined) < REPEAT_TIME


def sign_in_again(request: HttpRequest, name: str, password: str) -> User | None:
    """Handles a double submit, where the browser dropped the first reply and its session cookie.

    This is an ordinary sign-in, so wrong passwords count toward the lockout.
    """
    user = User.objects.called(name.strip())
    if not (user and password and just_signed_in(user)):
        return None
    if not auth.authenticate(request, username=user.username, password=password):
        return None
    sign_in(request, user)
    return user


class SignIn(auth_views.LoginView):
    template_name = "accounts/login.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: object) -> dict[str, object]:
        return super().get_context_data(no_accounts=not User.objects.exists(), **kwargs)

    def get_redirect_url(self) -> str:
        # Signing out twice leads here with next=logout, which would sign the user straight out again.
        onward = super().get_redirect_url()
        return "" if onward == reverse("logout") else onward


class ChangePassword(auth_views.PasswordChangeView):
    template_name = "accounts/password.html"

    def get_success_url(self) -> str:
        messages.success(self.request, "Your password is changed.")
        return reverse("home")


@method_decorator(login_not_required, name="dispatch")
class ResetPassword(auth_views.PasswordResetConfirmView):
    template_name = "accounts/password.html"

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if isinstance(user, User) and user.is_active else None

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response = super().dispatch(request, *args, **kwargs)
        if self.validlink or not self.user:
            return response
        if sign_in_again(request, self.user.get_username(), request.POST.get("new_password1", "")):
            return redirect("home")
        return response

    def form_valid(self, form: Any) -> HttpResponse:
        old_hash = form.user.password
        user = form.save(commit=False)
        if not accounts.replace_password(user, old_hash):
            self.validlink = False
            return self.render_to_response(self.get_context_data())
        sign_in(self.request, user)
        return redirect("home")


def _reset_link(request: HttpRequest, user: User) -> Link:
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return Link.to(request, reverse("password_reset", args=[uid, default_token_generator.make_token(user)]))


def people(request: HttpRequest) -> HttpResponse:
    """Only a site administrator can make reset links: with one, a GM could take over an account."""
    access.administrator(request)
    asked = request.method == "POST"
    chosen = User.objects.called((request.POST if asked else request.GET).get("user", ""))
    link = None
    if asked and chosen and chosen.is_active:
        link = _reset_link(request, chosen)
        reset_lockout(username=chosen.username)
    users = sorted(User.objects.all(), key=lambda user: sort_key(user.username))
    status = 422 if asked and not link else 200
    return page(request, None, "accounts/people.html", status, users=users, chosen=chosen, asked=asked, link=link)
