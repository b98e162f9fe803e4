import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.screen import button, drag, newest, opened, spot, token, unfold


@pytest.mark.long
def test_a_large_token_is_tapped_and_dragged_by_any_part(server, window):
    server.demo().start()
    gm, phone = opened(window("gm")), opened(window("player", PHONE, has_touch=True))
    gm.mouse.click(*spot(gm, 2, 9))
    expect(gm.locator("#selected-name")).to_have_text("Truck")
    drag(gm, (2, 9), (4, 9))
    expect(token(phone, "Truck")).to_have_attribute("data-hex", "3,9")

    gm.get_by_role("button", name="Scene").click()
    unfold(gm, "Map and fog")
    button(gm, "Follows the map").click()
    expect(button(gm, "Follows the map")).to_have_attribute("aria-pressed", "true")
    gm.keyboard.press("Escape")
    gm.get_by_role("button", name="Edit Vasquez").click()
    unfold(gm, "Label, side")
    gm.get_by_label("Width (m)").fill("4")
    gm.get_by_label("Width (m)").press("Enter")
    expect(token(phone, "Vasquez").locator(".hull")).to_be_visible()
    drag(phone, (2, 4), (2, 5))
    phone.locator("#p-walk").tap()
    expect(newest(gm)).to_contain_text("Vasquez walks 2 m.")
    expect(token(gm, "Vasquez")).to_have_attribute("data-hex", "2,6")
