import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.screen import opened, type_dice, up

SHEET = "/c/demo/characters/5/"


@pytest.mark.long
def test_a_wound_arrives_on_the_phone_which_catches_up_after_a_restart(server, window):
    server.demo().start()
    gm, phone = opened(window("gm")), opened(window("player", PHONE, routed=True), SHEET)
    expect(phone.get_by_text("You are up")).to_be_visible()
    phone.get_by_label("Shared between").fill("Half a thought")

    gm.get_by_label("Acting").select_option(label="Rooftop sniper")
    expect(gm.locator("#odds")).to_contain_text("Out of turn")
    gm.get_by_role("checkbox", name="Secret").uncheck()
    gm.get_by_role("button", name="Vasquez", exact=True).click()
    gm.get_by_label("Set aside the cover").check()
    type_dice(gm, attack=10, location=8)
    expect(phone.get_by_role("row", name="Leg")).to_contain_text("light")
    expect(phone.locator("#sheet-history")).to_contain_text("Someone unseen fires at Vasquez: hit.")

    server.stop()
    expect(phone.locator("#live")).to_have_text("disconnected")
    # The phone stays cut off while the fight goes on, so it has something to catch up with.
    phone.route("**/live/", lambda route: route.abort())
    server.start()
    gm.get_by_role("button", name="Next").click()
    expect(up(gm)).to_have_text("Okafor")
    phone.unroute("**/live/")
    expect(phone.get_by_text("Okafor is up")).to_be_visible()
    expect(phone.locator("#live")).to_have_text("live")

    expect(phone.get_by_label("Shared between")).to_have_value("Half a thought")
    phone.get_by_role("button", name="Save notes").click()
    expect(opened(gm, SHEET).get_by_label("Shared between")).to_have_value("Half a thought")
    assert len(re.findall(rb"/Type /Page\b", phone.pdf(format="A4"))) == 1
