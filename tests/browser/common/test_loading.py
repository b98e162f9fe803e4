"""A page on a slow network, pressed as soon as it can be seen."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import FIGHT, up


@pytest.mark.long
def test_the_first_press_counts_though_the_scripts_come_late(server, window):
    server.demo().start()
    gm, late = window("gm"), []

    def as_firefox(route):
        page = route.fetch()
        route.fulfill(response=page, body=page.text().replace('blocking="render"', ""))

    gm.route(FIGHT, as_firefox)
    gm.route("**/js/encounter*.js*", lambda route: late.append(route))
    gm.goto(FIGHT, wait_until="commit")
    gm.get_by_role("button", name="Next ›").click()
    gm.keyboard.press("n")
    late[0].continue_()
    expect(up(gm)).to_have_text("Guard 1")
