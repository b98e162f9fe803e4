from axes.utils import reset as reset_lockout
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode

from campaign import access
from campaign.forms.accounts import SignInForm
from campaign.models import User
from campaign.views.links import Link
from campaign.views.pages import page


def sign_in(request: HttpRequest, user: User) -> None:
    auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")


class SignIn(auth_views.LoginView):
    template_name = "accounts/login.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: object) -> dict[str, object]:
        return super().get_context_data(no_accounts=not User.objects.exists(), **kwargs)


class ChangePassword(auth_views.PasswordChangeView):
    template_name = "accounts/password.html"

    def get_success_url(self) -> str:
        messages.success(self.request, "Your password is changed.")
        return reverse("home")


class ResetPassword(auth_views.PasswordResetConfirmView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("home")
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"


def people(request: HttpRequest) -> HttpResponse:
    """Reset links are the site administrator's alone: a GM who had them could take over an account."""
    access.administrator(request)
    chosen = link = None
    if request.method == "POST":
        chosen = get_object_or_404(User, username=request.POST.get("user", "").replace("\0", ""))
        uid = urlsafe_base64_encode(str(chosen.pk).encode())
        link = Link.to(request, reverse("password_reset", args=[uid, default_token_generator.make_token(chosen)]))
        reset_lockout(username=chosen.username)
    users = User.objects.order_by("username")
    return page(request, None, "accounts/people.html", users=users, chosen=chosen, link=link)
