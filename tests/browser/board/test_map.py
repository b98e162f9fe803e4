import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.screen import drag, newest, opened, spot, token, type_dice


@pytest.fixture
def gm(server, window):
    server.demo().start()
    return opened(window("gm", has_touch=True))


@pytest.mark.long
def test_dragging_into_a_figures_back_gives_plus_8_and_the_player_sees_the_knock_back(gm, window):
    phone = opened(window("player", PHONE))
    drag(gm, (2, 5), (8, 5))
    expect(token(phone, "Vasquez")).to_have_attribute("data-hex", "8,5")
    drag(gm, (8, 5), (7, 4))
    expect(gm.locator("#odds")).to_contain_text("Into the rear +8")
    type_dice(gm, collision=[99, 97])
    expect(token(phone, "Guard 1")).to_have_attribute("data-hex", "6,4")
    expect(newest(phone)).to_contain_text("Guard 1 is knocked back.")
    expect(token(phone, "Rooftop sniper")).to_have_count(0)


@pytest.mark.long
def test_the_map_is_worked_by_mouse_touch_and_keyboard(gm):
    gm.touchscreen.tap(*spot(gm, 8, 7))
    expect(gm.get_by_label("Range (m)")).to_have_value("12")
    gm.touchscreen.tap(*spot(gm, 3, 2))
    expect(gm.locator("#selected-name")).to_have_text("Okafor")
    expect(gm.locator("#f-target option:checked")).to_have_text("Guard 2")
    gm.touchscreen.tap(*spot(gm, 8, 7))
    gm.get_by_role("button", name="Turn right").tap()
    expect(token(gm, "Guard 2")).to_have_attribute("data-facing", "5")

    expect(gm.locator("#palette")).to_be_hidden()
    gm.get_by_label("Draw", exact=True).check()
    gm.get_by_role("radio", name="Solid").check()
    drag(gm, (6, 4), (6, 8))
    expect(gm.locator("#odds")).to_contain_text("wall")
    gm.get_by_text("Shoot blind").click()
    expect(gm.locator("#odds")).to_contain_text("Shooting blind −8")
    gm.get_by_label("Draw", exact=True).uncheck()
    door = gm.locator('#map-ground [data-door="1"]').bounding_box()
    gm.mouse.click(door["x"] + door["width"] / 2, door["y"] + door["height"] / 2)
    expect(newest(gm)).to_contain_text("A door opens.")

    gm.mouse.click(*spot(gm, 2, 4))
    for key in ("ArrowDown", "Enter", "ArrowLeft", "Enter"):
        gm.keyboard.press(key)
    expect(token(gm, "Vasquez")).to_have_attribute("data-hex", "1,5")
    gm.get_by_role("button", name="Off map").click()
    gm.locator("#map-tray").get_by_role("button", name="Vasquez").click()
    before = spot(gm, 0, 0)
    gm.get_by_role("button", name="Zoom in").click()
    assert spot(gm, 0, 0) != before
    gm.mouse.click(*spot(gm, 3, 5))
    expect(token(gm, "Vasquez")).to_have_attribute("data-hex", "3,5")

    drag(gm, (8, 7), (9, 5))
    gm.get_by_role("button", name="Close door").click()
    expect(newest(gm)).to_contain_text("A door closes.")
    expect(gm.get_by_role("button", name="Open door")).to_be_visible()
