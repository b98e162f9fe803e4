"""Typing outlives a live update, a visit to another page, and a tab that is closed without asking, as on iOS."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.screen import drag, opened, settled, token

EDIT = "/c/demo/characters/5/edit/"


def in_a_new_tab(page):
    """Playwright closes a page without `beforeunload`."""
    address, fresh = page.url, page.context.new_page()
    page.close()
    fresh.goto(address)
    return fresh


@pytest.mark.long
def test_a_task_a_roll_and_a_form_are_kept_until_they_are_sent(server, window):
    server.demo().start()
    gm, phone = opened(window("gm")), opened(window("player", PHONE))
    phone.get_by_role("button", name="More…").click()
    phone.get_by_label("Task").press_sequentially("Force the")
    moment = phone.locator("[name=moment]").input_value()
    column, row = map(int, token(gm, "Vasquez").get_attribute("data-hex").split(","))
    drag(gm, (column, row), (column, row + 1))
    expect(phone.locator("[name=moment]")).not_to_have_value(moment)
    phone.keyboard.type(" door")
    phone = in_a_new_tab(phone)
    expect(phone.get_by_label("Task")).to_have_value("Force the door")
    phone.get_by_role("button", name="Ask the GM").click()
    expect(gm.locator("#requests")).to_contain_text("Force the door")
    phone.get_by_role("button", name="Take it back").click()
    expect(phone.get_by_label("Task")).to_have_value("")

    gm.get_by_label("Range (m)").fill("77")
    gm.goto(EDIT)
    expect(opened(gm).get_by_label("Range (m)")).to_have_value("77")
    gm.get_by_role("button", name="Next ›").click()
    settled(gm)
    expect(opened(gm).get_by_label("Range (m)")).not_to_have_value("77")

    gm.goto(EDIT)
    gm.get_by_label("Mass (kg)").fill("91")
    gm = in_a_new_tab(gm)
    expect(gm.get_by_label("Mass (kg)")).to_have_value("91")
    gm.get_by_role("button", name="Discard it").click()
    expect(gm.get_by_label("Mass (kg)")).to_have_value("80")
    expect(in_a_new_tab(gm).get_by_label("Mass (kg)")).to_have_value("80")
