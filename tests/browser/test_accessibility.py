"""The app's own pages and their states. A state that takes play to reach is audited by the test that plays it."""

from functools import partial

import pytest
from django.conf import settings
from django.template.loader import render_to_string
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.screen import FIGHT, choose, opened, type_dice

pytestmark = pytest.mark.long

SITE_PAGES = ("/", "/campaigns/new/", "/accounts/password/", "/accounts/people/", "/calculator/", "/no-such-page/")
CAMPAIGN_PAGES = (
    *("", "armoury/", "weapons/1/", "armour/1/", "deleted/", "carried/1/", "characters/5/", "characters/5/edit/"),
    *("encounters/new/", "encounters/2/"),
)
PLAYERS_PAGES = ("/c/demo/", "/c/demo/characters/5/", FIGHT)

# The GM runs the site, and his armoury has never had a sword, so that it is offered one.
STAGE = """
from campaign.models import Campaign, User, Weapon
User.objects.filter(username="gm").update(is_superuser=True)
Weapon.objects.filter(name="Sword").update(name="Sabre")
Campaign.objects.update(stock_settled=[], stamp="changed")
"""


def answer_with(html, route):
    route.fulfill(body=html, content_type="text/html")


def test_the_gms_screen_and_its_dialogs_meet_wcag_aa(server, window):
    server.demo().start()
    gm = opened(window("gm"))

    choose(gm, "Area")
    gm.locator("#more summary").click()
    audit(gm)
    choose(gm, "Fire")
    gm.get_by_role("button", name="Okafor", exact=True).click()
    type_dice(gm, attack=9, location=7)
    gm.get_by_label("Acting").select_option(label="Guard 1")
    expect(gm.locator("#odds")).to_contain_text("Out of turn")
    gm.get_by_role("button", name="Vasquez", exact=True).click()
    type_dice(gm, attack=9, location=8, wound=1)
    gm.get_by_role("button", name="Correct").first.click()
    expect(gm.locator(".difference")).to_be_visible()
    audit(gm)
    # A man, a vehicle, the groups, and the rest.
    for opener in ("#state-2", "#state-9", "[id^=group-]", "#scene", "#add", "#show-keys"):
        gm.locator(opener).first.click()
        expect(gm.get_by_role("dialog")).to_be_visible()
        gm.evaluate("document.querySelectorAll('dialog details').forEach((fold) => (fold.open = true))")
        audit(gm)
        gm.keyboard.press("Escape")


def test_the_pages_of_a_campaign_meet_wcag_aa(server, window):
    server.demo().manage("shell", "-c", STAGE)
    server.start()
    gm = window("gm")
    for path in CAMPAIGN_PAGES:
        assert gm.goto(f"/c/demo/{path}").ok
        audit(gm)

    gm.goto("/c/demo/armoury/")
    expect(gm.get_by_role("heading", name="New stock items")).to_be_visible()
    gm.goto("/c/demo/characters/new/?kind=vehicle")
    audit(gm)
    gm.get_by_label("Name", exact=True).fill("Jeep")
    gm.keyboard.press("Enter")
    expect(gm.get_by_role("heading", name="Jeep")).to_be_visible()
    audit(gm)


def test_the_pages_of_the_site_a_player_and_a_stranger_meet_wcag_aa(server, window):
    server.demo().manage("shell", "-c", STAGE)
    server.start()
    gm, player, stranger = window("gm"), window("player"), window()
    for path in SITE_PAGES:
        gm.goto(path)
        audit(gm)
    for path in PLAYERS_PAGES:
        assert player.goto(path).ok
        audit(player)

    gm.goto("/c/demo/members/")
    gm.get_by_role("button", name="Make an invitation").click()
    invitation = gm.get_by_role("link", name="/join/").inner_text()
    audit(gm)
    for path in ("/accounts/login/", invitation):
        stranger.goto(path)
        audit(stranger)

    gm.goto("/accounts/people/")
    gm.get_by_label("Account", exact=True).select_option("player")
    gm.get_by_role("button", name="Make a reset link").click()
    reset = gm.get_by_role("link", name="/reset/").inner_text()
    audit(gm)
    for path, words in ((reset, "For the account"), ("/accounts/reset/MQ/used/", "has expired")):
        stranger.goto(path)
        expect(stranger.get_by_text(words)).to_be_visible()
        audit(stranger)

    stranger.goto("/accounts/login/")
    for tries in range(1, settings.AXES_FAILURE_LIMIT + 1):
        stranger.get_by_label("User name").fill("player")
        stranger.get_by_label("Password").fill("forgotten")
        with stranger.expect_navigation():
            stranger.keyboard.press("Enter")
        if tries == 1:
            audit(stranger)
    expect(stranger.get_by_role("heading", name="Too many tries")).to_be_visible()
    audit(stranger)

    # No address gives these on a server that is well.
    for template in ("400.html", "403.html", "403_csrf.html", "500.html"):
        stranger.route(f"**/{template}", partial(answer_with, render_to_string(template)))
        stranger.goto(f"/{template}")
        expect(stranger.locator("main .card")).to_have_css("padding-top", "16px")
        audit(stranger)
