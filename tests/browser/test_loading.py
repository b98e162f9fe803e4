"""A page on a slow network, pressed as soon as it can be seen."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import FIGHT, up


@pytest.mark.long
def test_the_first_press_counts_though_the_scripts_come_late(server, window):
    server.demo().start()
    gm = window("gm")

    def come_late(route):
        gm.wait_for_timeout(2000)
        route.continue_()

    gm.route("**/js/encounter*.js*", come_late)
    gm.goto(FIGHT, wait_until="commit")
    expect(up(gm)).to_have_text("Vasquez")
    gm.get_by_role("button", name="Next ›").click()
    expect(up(gm)).to_have_text("Okafor")
