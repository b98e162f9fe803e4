"""User names, reset links, and forms that are sent twice."""

import re
from datetime import timedelta
from unittest.mock import patch

import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from campaign.forms.accounts import SignUpForm
from campaign.models import Campaign, User
from campaign.services import accounts, campaigns, members
from tests.conftest import signed_in
from tests.server import PASSWORD
from tests.table import text_of

USERS = "/admin/campaign/user/"
NEW_PASSWORD = {"new_password1": "another long one", "new_password2": "another long one"}


def sign_up(name, password=PASSWORD):
    return {"username": name, "password1": password, "password2": password}


def signed_in_as(name, password=PASSWORD):
    client = Client()
    client.post("/accounts/login/", {"username": name, "password": password})
    return get_user(client).username


@pytest.fixture
def root(db):
    return signed_in("root", is_superuser=True)


@pytest.fixture
def invitation(root):
    campaign = campaigns.found(Campaign(name="Docks"), root.user)
    return f"/join/{members.invite(campaign, timedelta(hours=1)).token}/"


def reset_link(root, name):
    return re.search(r'/accounts/reset/[^"]+', root.post("/accounts/people/", {"user": name}).content.decode())[0]


@pytest.mark.parametrize(("stored", "typed"), [("Pedro", "pedro"), ("Éloïse", "éLOÏSE"), ("Дым", "дым")])
def test_capitals_make_no_other_name_anywhere(root, invitation, stored, typed):
    User.objects.create_user(stored, password=PASSWORD)
    assert signed_in_as(typed) == stored
    refusals = [
        Client().post(invitation, sign_up(typed, "some other words")),
        root.post(USERS + "add/", sign_up(typed)),
        root.post(f"{USERS}{root.user.pk}/change/", {"username": typed}),
    ]
    assert all("already has that user name" in text_of(reply) for reply in refusals)
    with pytest.raises(CommandError, match="already taken"):
        call_command("createsuperuser", username=typed, email="", interactive=False)
    assert User.objects.count() == 2


def test_someone_may_change_the_capitals_of_his_own_name(root):
    root.post(f"{USERS}{root.user.pk}/change/", {"username": "Root"})
    assert User.objects.get().username == "Root"


def test_twins_from_an_older_site_both_sign_in_and_can_be_edited(root):
    User.objects.create_user("pedro", password=PASSWORD)
    twin = User.objects.create_user("Pedro", password="his own password")
    assert (signed_in_as("pedro"), signed_in_as("Pedro", "his own password")) == ("pedro", "Pedro")
    assert signed_in_as("Pedro") == ""
    assert "For the account Pedro" in text_of(Client().get(reset_link(root, "Pedro"), follow=True))
    assert root.post(f"{USERS}{twin.pk}/change/", {"username": "Pedro"}).status_code == 302


def test_other_capitals_give_no_more_guesses(root):
    for name in ("root", "Root", "rOot", "roOt", "rooT", "ROOT"):
        signed_in_as(name, "a guess")
    assert signed_in_as("RooT") == ""


def test_the_reset_page_opens_on_the_account_that_it_came_from_or_on_none(root):
    user = User.objects.create_user("zoe+1")
    onward = re.search(r'/accounts/people/[^"]+', root.get(f"{USERS}{user.pk}/change/").content.decode())[0]
    assert re.findall(r'value="(.*)" selected', root.get(onward).content.decode()) == ["zoe+1"]
    assert " selected" not in root.get("/accounts/people/").content.decode()
    assert "Choose an account" in text_of(root.post("/accounts/people/", {"user": ""}))


def test_a_switched_off_account_gets_no_link_and_its_old_one_is_dead(root):
    User.objects.create_user("zoe", password=PASSWORD)
    phone = Client()
    form = phone.get(reset_link(root, "zoe")).url
    User.objects.filter(username="zoe").update(is_active=False)
    refusal = root.post("/accounts/people/", {"user": "zoe"}).content.decode()
    assert "zoe is switched off" in refusal
    assert "/accounts/reset/" not in refusal
    assert "switched off" in text_of(phone.post(form, NEW_PASSWORD))
    assert User.objects.get(username="zoe").check_password(PASSWORD)


def test_a_sole_administrator_resets_his_own_password_from_the_shell(root):
    with patch("getpass.getpass", return_value="another long one"):
        call_command("changepassword", "root")
    assert signed_in_as("root", "another long one") == "root"


def test_accounts_and_campaigns_are_listed_as_people_expect(root):
    names = ["de_Vries", "Éloïse", "Trooper2", "Trooper10", "Zhou"]
    for name in reversed(names):
        User.objects.create(username=name)
        campaigns.found(Campaign(name=name, slug="c"), root.user)
    for page in ("/", "/accounts/people/", USERS):
        assert sorted(names, key=text_of(root.get(page)).index) == names


def test_a_rename_reaches_open_pages(root, invitation):
    before = Campaign.objects.get().stamp
    root.post(f"{USERS}{root.user.pk}/change/", {"username": "renamed"})
    assert Campaign.objects.get().stamp != before


def test_a_second_tap_on_join_signs_him_in_though_the_first_reply_was_dropped(invitation):
    Client().post(invitation, sign_up("zoe"))
    phone = Client()
    assert phone.post(invitation, sign_up("zoe")).url == "/c/docks/"
    assert get_user(phone).username == "zoe"


@pytest.mark.parametrize(("rival", "password", "status"), [("zoe", PASSWORD, 302), ("Zoe", "some other words", 422)])
def test_a_name_that_is_taken_while_the_password_is_being_hashed(invitation, rival, password, status):
    save = SignUpForm.save

    def overtaken(form, commit):
        User.objects.create_user(rival, password=password)
        return save(form, commit)

    with patch.object(SignUpForm, "save", overtaken):
        assert Client().post(invitation, sign_up("zoe")).status_code == status
    assert User.objects.count() == 2


def test_join_is_no_way_to_guess_a_password_and_stores_none(invitation):
    for _ in range(6):
        Client().post(invitation, sign_up("root", "a wrong guess"))
    assert Client().post(invitation, sign_up("root")).status_code == 429
    assert "guess" not in AccessAttempt.objects.get().post_data


def test_a_taken_name_is_only_refused_once_the_moment_has_passed(invitation):
    User.objects.update(last_login=timezone.now() - timedelta(minutes=5))
    assert Client().post(invitation, sign_up("root")).status_code == 422
    assert not AccessAttempt.objects.exists()


def test_a_second_tap_that_has_the_new_cookies_and_the_old_form(invitation):
    phone = Client(enforce_csrf_checks=True)
    form = sign_up("zoe") | {"csrfmiddlewaretoken": str(phone.get(invitation).context["csrf_token"])}
    phone.post(invitation, form)
    assert phone.post(invitation, form, follow=True).redirect_chain[-1] == ("/c/docks/", 302)


def test_a_second_tap_on_set_up_makes_nothing_more_and_signs_him_in(db):
    link, form = f"/setup/{accounts.setup_token()}/", sign_up("zoe") | {"sample": "on"}
    Client().post(link, form)
    laptop = Client()
    assert laptop.post(link, form).url == "/"
    assert get_user(laptop).is_superuser
    assert (User.objects.count(), Campaign.objects.count()) == (1, 1)
    assert Client().post(link, sign_up("zoe", "some other words")).status_code == 404


def test_a_second_tap_on_a_reset_signs_him_in_but_sets_no_other_password(root):
    User.objects.create_user("zoe")
    first, second, third = Client(), Client(), Client()
    link = reset_link(root, "zoe")
    (form,) = {client.get(link).url for client in (first, second, third)}
    assert [client.post(form, NEW_PASSWORD).url for client in (first, second)] == ["/", "/"]
    assert [get_user(client).username for client in (first, second)] == ["zoe", "zoe"]
    assert "expired or been used" in text_of(third.post(form, dict.fromkeys(NEW_PASSWORD, "some other words")))


def test_signing_in_after_a_second_tap_on_sign_out_leads_home(root):
    root.post("/accounts/logout/")
    login = root.post("/accounts/logout/").url
    assert root.post(login, {"username": "root", "password": PASSWORD}).url == "/"
