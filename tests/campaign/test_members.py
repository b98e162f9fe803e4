import re
from types import SimpleNamespace

import pytest
from django.test import Client
from django.utils import timezone

from campaign.models import Campaign, Character, Invitation, User
from campaign.services import accounts, network
from tests.conftest import signed_in
from tests.server import PASSWORD
from tests.table import text_of

NEWCOMER = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def link(cast):
    cast.gm.post("/c/demo/members/invitation/", {"hours": 24})
    return f"/join/{Invitation.objects.get().token}/"


def test_a_player_makes_an_account_from_the_invitation_and_is_given_a_character(cast, link):
    phone, okafor = Client(), Character.objects.get(name="Okafor").number
    assert phone.post(link, NEWCOMER).url == "/c/demo/"
    assert phone.get(f"/c/demo/characters/{okafor}/").status_code == 404
    cast.gm.post(f"/c/demo/characters/{okafor}/give/", {"owner": User.objects.get(username="newcomer").pk})
    assert phone.get(f"/c/demo/characters/{okafor}/").status_code == 200


def test_someone_with_an_account_joins_only_by_confirming_and_a_gm_stays_a_gm(cast, link):
    cast.outsider.get(link)
    assert cast.outsider.get("/c/demo/").status_code == 404
    for client in (cast.outsider, cast.gm):
        client.post(link)
    assert [client.get("/c/demo/armoury/").status_code for client in (cast.outsider, cast.gm)] == [404, 200]
    assert cast.outsider.get("/c/demo/").status_code == 200


@pytest.mark.parametrize("ending", ["expired", "revoked"])
def test_an_invitation_that_is_over_makes_no_account(cast, link, ending):
    if ending == "expired":
        Invitation.objects.update(expires_at=timezone.now())
    else:
        cast.gm.post("/c/demo/members/invitation/", {"revoke": ""})
    assert "no longer open" in text_of(cast.anonymous.post(link, NEWCOMER))
    assert not User.objects.filter(username="newcomer").exists()


def test_without_lan_the_page_says_why_phones_cannot_connect(cast, link):
    page = cast.gm.get("/c/demo/members/", headers={"host": "127.0.0.1:8000"}).content.decode()
    assert "serve --lan" in page
    assert 'class="qr"' not in page


def test_with_lan_the_links_and_qr_codes_use_the_current_network_address(cast, link, settings, monkeypatch):
    def adapter(name, address):
        return SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=address)])

    settings.LISTEN_HOST = "0.0.0.0"
    for address in ("10.1.2.3", "192.168.0.7"):
        adapters = [adapter("lo", "127.0.0.1"), adapter("docker0", "192.168.200.1"), adapter("wlan0", address)]
        monkeypatch.setattr(network.ifaddr, "get_adapters", adapters.copy)
        page = cast.gm.get("/c/demo/members/", headers={"host": "127.0.0.1:8000"}).content.decode()
        assert f"http://{address}:8000{link}" in page
        assert f'"http://{address}:8000/c/demo/"' in page
        assert page.count('class="qr"') == 2


def test_a_co_gm_can_run_the_fight_and_the_last_gm_cannot_step_down(cast, table):
    gm, player = (f"/c/demo/members/{client.user.pk}/" for client in (cast.gm, cast.player))
    assert "needs a GM" in text_of(cast.gm.post(gm, {"role": "player"}, follow=True))
    cast.gm.post(player, {"role": "gm"})
    assert cast.player.post(table.url + "do/next/", {"revision": table.encounter.revision}).status_code == 200


def test_a_removed_member_loses_the_campaign_his_characters_and_the_open_invitation(cast, link):
    cast.gm.post(f"/c/demo/members/{cast.player.user.pk}/", {"role": "none"})
    assert [cast.player.get(path).status_code for path in ("/c/demo/", link)] == [404, 404]
    assert Character.objects.get(name="Vasquez").owner is None


@pytest.mark.parametrize("how", ["removed", "switched off"])
def test_whoever_loses_access_loses_the_tables_link_too(cast, link, how):
    def screen():
        return f"/table/{Campaign.objects.get().screen_token}/"

    cast.gm.post("/c/demo/members/screen/")
    old, key = screen(), cast.player.user.pk
    if how == "removed":
        cast.gm.post(f"/c/demo/members/{key}/", {"role": "none"})
    else:
        signed_in("root", is_superuser=True).post(f"/admin/campaign/user/{key}/change/", {"username": "player"})
    assert [Client().get(path).status_code for path in (old, link, screen())] == [404, 404, 200]


def test_changing_a_password(cast):
    new = {"new_password1": "another long one", "new_password2": "another long one"}
    cast.player.post("/accounts/password/", {"old_password": PASSWORD, **new})
    assert Client().post("/accounts/login/", {"username": "player", "password": "another long one"}).status_code == 302


def test_only_the_site_administrator_issues_a_reset_link_and_it_works_once(cast):
    assert cast.gm.post("/accounts/people/", {"user": "player"}).status_code == 404
    page = signed_in("root", is_superuser=True).post("/accounts/people/", {"user": "player"}).content.decode()
    link = re.search(r'/accounts/reset/[^"]+', page)[0]
    new = {"new_password1": "another long one", "new_password2": "another long one"}
    assert cast.anonymous.post(cast.anonymous.get(link).url, new).url == "/"
    assert cast.anonymous.get("/c/demo/").status_code == 200
    assert "expired or been used" in text_of(Client().get(link))


def test_one_players_typos_lock_out_only_that_name(cast):
    def sign_in(name, password):
        return Client().post("/accounts/login/", {"username": name, "password": password}).status_code

    for _ in range(6):
        sign_in("player", "typo")
    assert (sign_in("player", PASSWORD), sign_in("gm", PASSWORD)) == (429, 302)


def test_the_setup_link_makes_one_administrator_and_then_dies(db):
    link = f"/setup/{accounts.setup_token()}/"
    assert Client().get("/setup/guessed/").status_code == 404
    assert Client().post(link, NEWCOMER | {"sample": "on"}).url == "/c/demo/"
    assert User.objects.get().is_superuser
    assert Client().post(link, NEWCOMER | {"username": "second"}).status_code == 404
