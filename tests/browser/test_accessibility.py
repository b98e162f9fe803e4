"""The app's own pages and their states. The admin and import pages are checked in their own tests."""

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.screen import FIGHT, choose, opened, type_dice

PAGES = [
    *("/", "/campaigns/new/", "/accounts/password/", "/accounts/people/", "/calculator/", "/no-such-page/"),
    *(f"/c/demo/{path}" for path in ("", "armoury/", "weapons/1/", "armour/1/", "deleted/", "members/", "carried/1/")),
    *(f"/c/demo/{path}" for path in ("characters/5/", "characters/5/edit/", "party/", "encounters/new/")),
]


@pytest.mark.long
def test_every_page_meets_wcag_aa_in_light_and_dark_and_fits_a_phone(server, window):
    stranger = window()
    promote = "from campaign.models import User; User.objects.filter(username='gm').update(is_superuser=True)"
    server.demo().manage("shell", "-c", promote)
    server.start()
    gm, player = opened(window("gm")), window("player")

    gm.get_by_role("button", name="Okafor", exact=True).click()
    type_dice(gm, attack=9, location=7)
    gm.get_by_label("Acting").select_option(label="Guard 1")
    expect(gm.locator("#odds")).to_contain_text("Out of turn")
    gm.get_by_role("button", name="Vasquez", exact=True).click()
    type_dice(gm, attack=9, location=8, wound=1)
    choose(gm, "Area")
    gm.locator("#more summary").click()
    audit(gm)
    gm.get_by_role("button", name="Correct").first.click()
    expect(gm.locator(".difference")).to_be_visible()
    audit(gm)
    for opener in ("#state-2", "#state-9", "#group-2", "#scene", "#add", "#show-keys"):
        gm.locator(opener).click()
        expect(gm.get_by_role("dialog")).to_be_visible()
        audit(gm)
        gm.keyboard.press("Escape")

    for path in ("/c/demo/", "/c/demo/characters/5/", FIGHT):
        player.goto(path)
        audit(player)

    gm.get_by_role("button", name="Scene").click()
    gm.get_by_role("button", name="End encounter").click()
    expect(gm.get_by_role("heading", name="Summary")).to_be_visible()
    audit(gm)
    gm.get_by_role("button", name="Scene").click()
    gm.get_by_role("button", name="Duplicate").click()
    expect(gm.get_by_role("heading", name="Set up")).to_be_visible()
    audit(gm)

    gm.goto("/c/demo/members/")
    gm.get_by_role("button", name="Make an invitation").click()
    for path in ("/accounts/login/", gm.get_by_role("link", name="/join/").inner_text()):
        stranger.goto(path)
        audit(stranger)
    for path in PAGES:
        gm.goto(path)
        audit(gm)
