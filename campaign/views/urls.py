from django.contrib.auth.views import LogoutView
from django.urls import include, path, register_converter
from django.urls.converters import IntConverter

from campaign.views import accounts, campaigns, errors, members


class NumberConverter(IntConverter):
    """Short enough for any database's integer column."""

    regex = "[0-9]{1,9}"


register_converter(NumberConverter, "n")

_campaign = [
    path("delete/", campaigns.delete_campaign, name="delete_campaign"),
    path("restore/", campaigns.restore_campaign, name="restore_campaign"),
    path("members/", members.roster, name="members"),
    path("members/invitation/", members.invitation, name="invitation"),
    path("members/screen/", members.screen_link, name="screen_link"),
    path("members/<n:user>/", members.change, name="member"),
]

urlpatterns = [
    path("", campaigns.home, name="home"),
    path("healthz", errors.healthz, name="healthz"),
    path("join/<slug:token>/", members.join, name="join"),
    path("accounts/login/", accounts.SignIn.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/password/", accounts.ChangePassword.as_view(), name="password_change"),
    path("accounts/reset/<slug:uidb64>/<slug:token>/", accounts.ResetPassword.as_view(), name="password_reset"),
    path("accounts/people/", accounts.people, name="people"),
    path("campaigns/new/", campaigns.new, name="new_campaign"),
    path("c/<slug:slug>/", include(_campaign)),
]
