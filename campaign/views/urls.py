from django.contrib.auth.views import LogoutView
from django.urls import include, path, register_converter
from django.urls.converters import IntConverter

from campaign.views import accounts, armoury, campaigns, characters, errors, members, trash


class NumberConverter(IntConverter):
    """Short enough for any database's integer column."""

    regex = "[0-9]{1,9}"


register_converter(NumberConverter, "n")

_campaign = [
    path("", campaigns.overview, name="campaign"),
    path("settings/", campaigns.settings, name="campaign_settings"),
    path("delete/", trash.delete_campaign, name="delete_campaign"),
    path("restore/", trash.restore_campaign, name="restore_campaign"),
    path("deleted/", trash.listing, name="trash"),
    path("delete/<slug:kind>/<n:number>/", trash.delete, name="delete"),
    path("restore/<slug:kind>/<n:number>/", trash.restore, name="restore"),
    path("members/", members.roster, name="members"),
    path("members/invitation/", members.invitation, name="invitation"),
    path("members/<n:user>/", members.change, name="member"),
    path("armoury/", armoury.armoury, name="armoury"),
    path("weapons/new/", armoury.item, {"kind": "weapon"}, name="new_weapon"),
    path("weapons/<n:number>/", armoury.item, {"kind": "weapon"}, name="weapon"),
    path("armour/new/", armoury.item, {"kind": "armour"}, name="new_armour"),
    path("armour/<n:number>/", armoury.item, {"kind": "armour"}, name="armour"),
    path("characters/new/", characters.new, name="new_character"),
    path("characters/<n:number>/edit/", characters.edit, name="edit_character"),
    path("characters/<n:number>/give/", characters.give, name="give_character"),
    path("carried/<n:number>/", characters.carried_weapon, name="carried_weapon"),
]

urlpatterns = [
    path("", campaigns.home, name="home"),
    path("healthz", errors.healthz, name="healthz"),
    path("setup/<slug:token>/", accounts.setup, name="setup"),
    path("join/<slug:token>/", members.join, name="join"),
    path("accounts/login/", accounts.SignIn.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/password/", accounts.ChangePassword.as_view(), name="password_change"),
    path("accounts/reset/<slug:uidb64>/<slug:token>/", accounts.ResetPassword.as_view(), name="password_reset"),
    path("accounts/people/", accounts.people, name="people"),
    path("campaigns/new/", campaigns.new, name="new_campaign"),
    path("c/<slug:slug>/", include(_campaign)),
    path("", include("campaign.views.transfer_urls")),
]
