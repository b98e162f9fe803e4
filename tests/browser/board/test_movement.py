import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.screen import drag, newest, opened, settled, spot, token, type_dice, unfold


def hold(page, start, end):
    settled(page)
    page.mouse.move(*spot(page, *start))
    page.mouse.down()
    page.mouse.move(*spot(page, *end), steps=4)


def new_fight(gm):
    """Jimmy and Gill of the collision text, and a new map with nobody on it."""
    for name, kind, strength, balance, coolness in (("Jimmy", "player", 11, 2, 6), ("Gill", "npc", 9, 3, 4)):
        gm.goto("/c/demo/characters/new/")
        gm.get_by_label("Name", exact=True).fill(name)
        gm.locator("[name=kind]").select_option(kind)
        gm.get_by_label("Strength").fill(str(strength))
        gm.get_by_label("Balance").fill(str(balance))
        gm.get_by_label("Coolness").fill(str(coolness))
        gm.get_by_label("Name", exact=True).press("Enter")
        expect(gm.get_by_role("heading", name=name)).to_be_visible()
    gm.goto("/c/demo/")
    gm.get_by_role("link", name="New encounter").click()
    gm.get_by_label("Name", exact=True).fill("Playground")
    gm.get_by_label("Name", exact=True).press("Enter")
    expect(gm.locator("#live")).to_have_text("live")
    for name in ("Jimmy", "Gill"):
        gm.locator("#action").get_by_label(name).check()
    gm.locator("#action form:has([name=characters]) button").click()
    expect(gm.locator("#tracker")).to_contain_text("Gill")
    gm.get_by_role("button", name="Add a map").click()


@pytest.mark.long
def test_dragging_jimmy_onto_gill_gives_20_and_17_and_moves_show_their_pace(server, window):
    server.demo().start()
    gm = window("gm", has_touch=True)
    new_fight(gm)
    gm.locator("#map-tray").get_by_role("button", name="Jimmy").click()
    gm.mouse.click(*spot(gm, 3, 6))
    expect(gm.locator("#map-status")).to_contain_text("Choose a hex for Gill")
    gm.mouse.click(*spot(gm, 9, 4))
    expect(token(gm, "Gill")).to_be_visible()
    gm.get_by_role("button", name="Start").first.click()
    expect(gm.locator("#roll")).to_be_visible()
    label = gm.locator("#route-label")

    hold(gm, (3, 6), (9, 4))
    expect(label).to_have_text("Charge Gill, 10 m")
    gm.mouse.up()
    expect(gm.locator("#odds")).to_contain_text("A charge of 10 m.")
    expect(gm.locator("#odds")).to_contain_text("CR 20")
    expect(gm.locator("#odds")).to_contain_text("CR 17")
    type_dice(gm, collision=[93, 56], recovery=1)
    expect(newest(gm)).to_contain_text("Gill is knocked down")
    gm.keyboard.press("u")
    expect(token(gm, "Jimmy")).to_have_attribute("data-hex", "3,6")

    hold(gm, (3, 6), (0, 6))
    expect(label).to_have_text("Walk 6 m")
    gm.mouse.move(*spot(gm, -2, 6))
    expect(label).to_be_empty()
    gm.mouse.up()
    expect(gm.locator("#map-status")).to_have_text("That is off the map, so nobody has moved.")

    hold(gm, (3, 6), (3, 2))
    expect(label).to_have_text("Walk 8 m")
    expect(gm.locator("#route-reach path")).to_have_count(2)
    gm.mouse.up()
    expect(newest(gm)).to_contain_text("Jimmy walks 8 m.")
    drag(gm, (3, 2), (17, 8))
    expect(gm.locator("#map-warning")).to_contain_text("Jimmy can run 30 m in an action, and this makes 36 m.")
    gm.keyboard.press("Escape")
    for key in ("Escape", *["ArrowLeft"] * 14, *["ArrowUp"] * 6, "Enter", "ArrowDown", "ArrowDown"):
        gm.keyboard.press(key)
    expect(label).to_have_text("Run 4 m (12 m in all)")
    gm.keyboard.press("Enter")
    expect(token(gm, "Jimmy")).to_have_attribute("data-hex", "3,4")
    gm.get_by_role("button", name="Kneel", exact=True).tap()
    expect(gm.get_by_role("button", name="Kneel", exact=True)).to_have_attribute("aria-pressed", "true")
    drag(gm, (3, 4), (3, 8))
    gm.get_by_role("button", name="Move anyway").click()
    expect(token(gm, "Jimmy")).to_have_attribute("data-hex", "3,8")

    gm.get_by_label("Select", exact=True).check()
    drag(gm, (1, 2), (11, 10))
    expect(gm.locator("#selected-name")).to_have_text("2 figures")
    drag(gm, (9, 4), (11, 4))
    gm.get_by_role("button", name="Only reposition").click()
    expect(newest(gm)).to_contain_text("Gill and Jimmy are moved.")
    expect(token(gm, "Jimmy")).to_have_attribute("data-hex", "5,8")
    gm.get_by_role("button", name="Off map").click()
    gm.locator("#map-tray").get_by_role("button", name="Jimmy").click()
    gm.locator("#map-tray").get_by_role("button", name="Gill").click(modifiers=["Shift"])
    gm.mouse.click(*spot(gm, 5, 5))
    expect(newest(gm)).to_contain_text("Jimmy and Gill are placed on the map.")


@pytest.mark.long
def test_a_finger_drags_a_token_on_a_phone(server, window):
    server.demo().start()
    gm = opened(window("gm", PHONE, has_touch=True))
    gm.keyboard.press("s")
    unfold(gm, "Map and fog")
    gm.get_by_role("button", name="Follows the map").tap()
    expect(gm.get_by_role("button", name="Follows the map")).to_have_attribute("aria-pressed", "true")
    gm.keyboard.press("Escape")
    gm.get_by_role("button", name="Fit").tap()
    finger = gm.context.new_cdp_session(gm)

    def touch(kind, *places):
        points = [dict(zip("xy", spot(gm, *place), strict=True)) for place in places]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", (2, 5))
    touch("touchMove", (5, 5))
    touch("touchMove", (9, 2))
    expect(gm.locator("#route-label")).to_have_text("Run 14 m")
    touch("touchMove", (13, 8))
    touch("touchEnd")
    expect(gm.locator("#map-warning")).to_contain_text("A wall is in the way.")
    gm.get_by_role("button", name="Move anyway").tap()
    expect(token(gm, "Vasquez")).to_have_attribute("data-hex", "13,8")
