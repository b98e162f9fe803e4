"""Pages that cannot have a stream."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import FIGHT, opened, up
from tests.server import Visitor, revision_in


@pytest.mark.long
def test_a_page_whose_stream_is_held_back_says_so_and_polls(server, window):
    server.demo().start()
    page, gm = window("gm"), Visitor(server).sign_in("gm")
    held = []
    page.route("**/live/", lambda route: held.append(route))
    page.goto(FIGHT)
    expect(page.locator("#live")).to_have_text("slow updates")
    gm.post(FIGHT + "do/next/", revision=revision_in(gm.get(FIGHT)[1]))
    expect(up(page)).to_have_text("Okafor")
    page.unroute("**/live/")
    expect(page.locator("#live")).to_have_text("live")


@pytest.mark.long
def test_seven_pages_of_one_browser_all_follow_the_fight(server, window):
    server.demo().start()
    first = opened(window("gm"))
    others = [opened(first.context.new_page()) for _ in range(6)]
    expect(first.locator("#live")).to_have_text("slow updates")
    first.get_by_role("button", name="Next").click()
    for page in others:
        expect(up(page)).to_have_text("Okafor")
    # The page in use gets a stream back.
    expect(first.locator("#live")).to_have_text("live")
