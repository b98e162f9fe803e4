import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit, resize
from tests.browser.conftest import PHONE
from tests.browser.screen import opened, token, unfold

TELEVISIONS = [{"width": width, "height": width * 9 // 16} for width in (1280, 3840, 1920)]
OVERFLOW = """[document.documentElement, ...document.querySelectorAll('main, #turn, #results, #cast, #scores')]
    .map((box) => Math.max(box.scrollHeight - box.clientHeight, box.scrollWidth - box.clientWidth))"""


def without_has(route):
    """As on many televisions, which drop each rule that has a selector that they do not know."""
    route.fulfill(body=route.fetch().text().replace(":has(", ":unknown("), content_type="text/css")


def check(screen):
    """It passes the audit, and nothing scrolls or is cut off on a television."""
    audit(screen)
    for size in TELEVISIONS:
        resize(screen, size)
        assert max(screen.evaluate(OVERFLOW)) <= 1


@pytest.mark.long
def test_the_tables_screen_follows_a_fight_untouched_until_it_is_revoked(server, window):
    server.demo().start()
    gm = opened(window("gm"))
    gm.get_by_role("button", name="Scene").click()
    unfold(gm, "Name, groups")
    gm.get_by_role("link", name="Table's screen").click()
    gm.get_by_role("button", name="Make a link").click()
    screen = window(viewport=TELEVISIONS[-1])
    screen.route("**/css/*", without_has)
    screen.goto(gm.get_by_role("link", name="Open in a new tab").get_attribute("href"))
    expect(screen.locator("#turn h2")).to_have_text("Vasquez")
    expect(token(screen, "Vasquez")).to_be_in_viewport()

    server.stop()
    expect(screen.locator("#live")).to_have_text("disconnected")
    server.start()
    opened(gm).get_by_role("button", name="Roll", exact=True).click()
    expect(screen.locator("#results")).to_contain_text("Vasquez fires at")
    check(screen)

    gm.get_by_role("button", name="Scene").click()
    unfold(gm, "Map and fog")
    gm.locator("[hx-post='do/unmap/']").click()
    expect(screen.locator("#cast")).to_be_visible()
    expect(screen.locator("#map")).to_be_hidden()
    check(screen)

    gm.get_by_role("dialog").get_by_role("button", name="End the fight").click()
    expect(screen.get_by_role("rowheader", name="Vasquez")).to_be_visible()
    check(screen)
    player = opened(window("player", PHONE))
    expect(player.get_by_role("rowheader", name="Vasquez")).to_be_visible()
    audit(player)

    gm.goto("/c/demo/members/")
    audit(gm)
    gm.get_by_role("button", name="Revoke the link").click()
    expect(screen.get_by_role("heading", name="This link does not work")).to_be_visible()
    audit(screen)
