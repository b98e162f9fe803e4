"""The GM edits a player's request while the player can still take it back."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.screen import newest, opened

BY_APPROVAL = "from campaign.models import Campaign; Campaign.objects.update(players_act='approved')"


@pytest.mark.long
def test_the_edit_form_takes_the_cards_place_and_closes_when_the_request_is_taken_back(server, window):
    server.demo().manage("shell", "-c", BY_APPROVAL)
    server.start()
    gm, phone = opened(window("gm", {"width": 1280, "height": 800})), opened(window("player", PHONE))

    def ask_and_edit():
        phone.get_by_role("button", name="Ask to roll").click()
        expect(gm.locator(".request")).to_be_visible()
        assert gm.locator("#requests").bounding_box()["y"] >= gm.locator(".log").bounding_box()["y"]
        gm.locator("#requests").get_by_role("button", name="Edit").click()
        expect(gm.locator(".request")).to_be_hidden()
        gm.locator("#f-target").select_option(label="Guard 2")

    ask_and_edit()
    phone.get_by_role("button", name="Take it back").click()
    expect(gm.locator("#toast")).to_contain_text("taken back")
    expect(gm.get_by_role("button", name="Approve")).to_have_count(0)

    ask_and_edit()
    gm.keyboard.press("g")
    expect(newest(gm)).to_contain_text("Vasquez fires at Guard 2")
    expect(gm.get_by_role("button", name="Approve")).to_have_count(0)
