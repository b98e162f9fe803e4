import pytest

from campaign.models import Campaign, User
from campaign.services import campaigns
from combat.models import Entry, Rulebook
from combat.rulebook.stock import STOCK
from combat.rulebook.store import rulebook_for
from tests.conftest import signed_in
from tests.rulebook.editor import Editor
from tests.table import text_of

PAGES = (
    *("change/", "tables/numbers/", "tables/numbers/reset/", "reset/", "follow-site/", "download/", "load/"),
    *("history/", "history/2/revert/", "history/1/restore/"),
)
LOG, USERS = "/admin/combat/entry/", "/admin/campaign/user/"


@pytest.fixture
def rival(cast):
    """The GM of another campaign."""
    campaigns.create_campaign(Campaign(name="Elsewhere", slug="elsewhere"), cast.outsider.user)
    return cast.outsider


@pytest.fixture
def root(db):
    return signed_in("root", is_superuser=True)


def test_house_rules_are_hidden_from_all_but_their_gm_on_every_page(editor, cast, rival, root):
    editor.save("numbers", {"Tackle speed: Value": 16})
    attempt = editor.form("numbers", {"Tackle speed: Value": 99})
    for page in PAGES:
        editor.get(page)
        for client in (cast.player, rival, root):
            assert client.get(editor.url + page).status_code == 404
            assert client.post(editor.url + page, attempt).status_code == 404
    assert editor.book.whole("tackle_speed") == 16
    assert "Trouble at the docks" not in text_of(rival.get("/admin/"))


def test_a_player_has_no_admin_and_a_stranger_is_sent_to_the_apps_login(cast):
    assert cast.player.get("/admin/").status_code == 404
    last, _ = cast.anonymous.get("/admin/", follow=True).redirect_chain[-1]
    assert last == "/accounts/login/?next=/admin/"
    for client in (cast.player, cast.outsider):
        assert client.post("/c/demo/house-rules/").status_code == 404
        assert client.get("/c/demo/rulings/").status_code == 404
    assert cast.gm.get("/c/demo/house-rules/").status_code == 405
    assert Rulebook.objects.count() == 1


def test_only_an_administrator_edits_the_site_and_campaigns_follow_it_until_they_have_house_rules(cast, root, table):
    site = Editor(root, None)
    assert {cast.gm.get(site.url + page).status_code for page in PAGES} == {404}
    assert "Tackle +14" in table.preview(kind="collision", attacker_tackling=True)
    site.save("numbers", {"Tackle speed: Value": 15})
    assert "Tackle +15" in table.preview(kind="collision", attacker_tackling=True)
    own = Editor(cast.gm)
    own.save("numbers")
    site.save("numbers", {"Tackle speed: Value": 17})
    assert "Tackle +17" in table.preview(kind="collision", attacker_tackling=True)
    own.save("numbers", {"Crowd chance: Value": 30})
    site.save("numbers", {"Tackle speed: Value": 20})
    assert rulebook_for(cast.campaign).whole("tackle_speed") == 17
    own.confirm("follow-site/")
    site.save("numbers", {"Tackle speed: Value": 21})
    assert "Tackle +21" in table.preview(kind="collision", attacker_tackling=True)
    own.post("leave-site/", {})
    site.save("numbers", {"Tackle speed: Value": 22})
    assert rulebook_for(cast.campaign).whole("tackle_speed") == 21
    assert root.get(site.url + "follow-site/").status_code == root.post(site.url + "leave-site/").status_code == 404
    assert cast.player.post(own.url + "leave-site/").status_code == 404


def test_house_rules_touch_no_other_campaign(editor, rival):
    editor.save("numbers", {"Tackle speed: Value": 16})
    assert rulebook_for(Campaign.objects.get(slug="elsewhere")) == rulebook_for(None) == STOCK


def test_a_rulebook_has_no_page_that_writes_around_validation(editor):
    for url in (f"{editor.url}delete/", "/admin/combat/rulebook/add/", "/admin/r/1/1/", f"{editor.url}tables/nope/"):
        assert editor.client.post(url).status_code == 404
    for version in (0, 1, 2, 10**30):
        assert editor.client.get(f"{editor.url}history/{version}/revert/").status_code == 404


def test_the_log_is_read_only_and_only_for_its_gm(cast, table, rival, root):
    table.roll(target="Guard 2", dice={"attack": [9], "location": [8]})
    entry = f"{LOG}{table.last.pk}/"
    assert "Vasquez fires at Guard 2" in text_of(cast.gm.get(LOG, {"campaign": "demo"}))
    assert "d10 9 +3 Skill = 12 against Routine 6" in text_of(cast.gm.get(entry + "change/"))
    count = Entry.objects.count()
    for url in (entry + "change/", entry + "delete/", LOG + "add/"):
        assert cast.gm.post(url, {"post": "yes", "author": "nobody"}).status_code == 403
    cast.gm.post(LOG, {"action": "delete_selected", "_selected_action": table.last.pk, "post": "yes"})
    assert Entry.objects.count() == count
    for client in (rival, root):
        assert "Vasquez" not in text_of(client.get(LOG, {"campaign": "demo"}, follow=True))
        assert {client.get(entry + page).status_code for page in ("change/", "history/", "delete/")} == {404}


def test_only_an_administrator_manages_users_and_cannot_lock_himself_out(cast, root):
    gm = f"{USERS}{cast.gm.user.pk}/"
    for url in (USERS, USERS + "add/", gm + "change/", gm + "history/"):
        assert cast.gm.get(url).status_code in (403, 404)
        assert root.get(url).status_code == 200
    root.post(USERS + "add/", {"username": "new", "password1": "a long phrase", "password2": "a long phrase"})
    assert User.objects.get(username="new").check_password("a long phrase")
    assert root.post(f"{USERS}{root.user.pk}/change/", {"username": "root"}).status_code == 302
    assert User.objects.filter(username="root", is_superuser=True, is_active=True).exists()
    assert root.post(gm + "delete/", {"post": "yes"}).status_code == 403


@pytest.mark.parametrize("bad", ["", "9" * 400, "-1", "ten", "\0"], ids=lambda bad: ascii(bad[:8]))
def test_djangos_own_pages_survive_bad_values(editor, bad):
    User.objects.filter(username="gm").update(is_superuser=True)
    for url in (LOG, USERS):
        for name in ("q", "p", "o", "campaign", "username", "id"):
            assert editor.client.get(url, {name: bad}).status_code < 500
        assert editor.client.get(f"{url}{bad}/change/").status_code < 500
    for url in (USERS + "add/", f"{USERS}{editor.client.user.pk}/change/"):
        assert editor.client.post(url, dict.fromkeys(("username", "password1", "password2"), bad)).status_code < 500
