import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.screen import opened
from tests.transfer.maps.files import drawn, encoded, points, universal_vtt

CONTENTS = "layers => layers.map(layer => layer.innerHTML)"


def spot(page, x, y):
    """Where a point of the map, in metres, is on the screen."""
    return page.evaluate(
        """([x, y]) => {
            const ground = document.querySelector("#map-ground svg");
            const units = 20 * Math.sqrt(3) / ground.dataset.metres;
            const point = new DOMPoint(x * units, y * units).matrixTransform(ground.getScreenCTM());
            return [point.x, point.y];
        }""",
        [x, y],
    )


def click(page, *points):
    for point in points:
        page.mouse.click(*spot(page, *point))


def stored(page):
    expect(page.locator("#map-saving")).to_have_text("Saved")
    return page.request.get(page.url + "drawing/").json()["map"]


def drag(page, start, end):
    page.mouse.move(*spot(page, *start))
    page.mouse.down()
    page.mouse.move(*spot(page, *end))
    page.mouse.up()


def upload(page, name, data, verb="Add the map"):
    page.locator("#map-file").set_input_files({"name": name, "mimeType": "image/png", "buffer": data})
    page.get_by_role("button", name=verb).click()


@pytest.mark.long
def test_a_picture_is_scaled_and_drawn_on_by_mouse_touch_and_keyboard_and_nothing_is_lost(server, window):
    server.demo().start()
    page = window("gm", routed=True, has_touch=True)
    page.goto("/c/demo/maps/")
    upload(page, "yard.png", encoded(drawn())[:-30])
    expect(page.locator("#upload-problem")).to_contain_text("cut short")
    audit(page)
    upload(page, "yard.png", encoded(drawn()))
    summary = page.locator("#map-summary")
    expect(summary).to_contain_text("30 × 20 m")

    page.get_by_role("button", name="Mark a known distance").click()
    click(page, (5, 5), (20, 5))
    expect(page.get_by_label("The marked line is")).to_be_focused()
    page.keyboard.type("30")
    expect(summary).to_contain_text("60 × 40 m")
    previewed = page.locator("#map-view svg:not([id])").evaluate_all(CONTENTS)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Apply")).to_be_hidden()
    assert round(float(stored(page)["grid"]["width_m"])) == 60
    page.reload()
    assert page.locator("#map-view svg:not([id])").evaluate_all(CONTENTS) == previewed

    # The last click is near the first corner, and closes the room there.
    page.get_by_label("Wall", exact=True).check()
    click(page, (10, 10), (30, 10.1), (30, 30), (10, 30), (10.3, 10.2))
    expect(summary).to_contain_text("4 walls")
    corners = page.locator("#map-ground [data-kind=wall] .ink").get_attribute("d")[1:].split("L")
    assert corners[4] == corners[0]
    assert corners[0].split()[1] == corners[1].split()[1]

    page.keyboard.press("d")
    page.touchscreen.tap(*spot(page, 16, 10.3))
    page.touchscreen.tap(*spot(page, 22, 9.8))
    expect(summary).to_contain_text("5 walls, 1 door")
    click(page, (19, 10))
    expect(page.locator(".thin-door.open")).to_have_count(1)

    click(page, (40, 30), (40, 30))
    expect(page.locator("#toast")).to_contain_text("A line needs some length")

    page.keyboard.press("l")
    click(page, (20, 30))
    expect(page.locator("#map-under")).to_have_text("low wall")

    # A stroke that is refused for its number is drawn once the number is corrected.
    page.keyboard.press("r")
    page.get_by_label("Height (m)").fill("1e9")
    drag(page, (40, 5), (50, 20))
    expect(page.locator("#toast")).to_contain_text("from −100 to 100")
    page.get_by_label("Height (m)").fill("4,5")
    page.keyboard.press("Enter")
    page.mouse.move(*spot(page, 43, 16))
    expect(page.locator("#map-under")).to_have_text("roof, 4.5 m")

    page.keyboard.press("e")
    click(page, (30, 20))
    expect(summary).to_contain_text("4 walls")
    page.keyboard.press("Control+z")
    expect(summary).to_contain_text("5 walls")
    page.get_by_role("button", name="Redo").click()
    expect(summary).to_contain_text("4 walls")

    # Drawn by keyboard while the server cannot be reached, and saved after a reload.
    page.route("**/drawing/", lambda route: route.abort())
    page.locator("#map-view").focus()
    for key in ("w", "Enter", "ArrowRight", "ArrowRight", "Enter", "Escape"):
        page.keyboard.press(key)
    expect(page.locator("#map-saving")).to_contain_text("Not saved yet")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    page.unroute("**/drawing/")
    expect(summary).to_contain_text("5 walls")
    audit(page)

    picture = page.locator("#map-picture image")
    by_day = picture.get_attribute("href")
    page.get_by_text("Replace the picture").click()
    upload(page, "night.png", encoded(drawn(240, 160)), "Replace")
    expect(picture).not_to_have_attribute("href", by_day)
    expect(summary).to_contain_text("5 walls")
    audit(page)
    page.get_by_role("button", name="Undo").click()
    expect(picture).to_have_attribute("href", by_day)


@pytest.mark.long
def test_the_odds_in_an_open_fight_follow_the_editor(server, window):
    server.demo().start()
    fight, editor = opened(window("gm")), window("gm")
    fight.locator("#f-target").select_option(label="Guard 1")
    editor.goto("/c/demo/maps/1/")
    editor.get_by_label("Low wall", exact=True).check()
    drag(editor, (12.4, 6), (12.4, 16))
    expect(fight.locator("#odds")).to_contain_text("Low wall")
    expect(fight.locator("#f-target option:checked")).to_have_text("Guard 1")
    editor.get_by_role("button", name="Undo").click()
    expect(fight.locator("#odds")).not_to_contain_text("Low wall")


@pytest.mark.long
def test_imported_windows_become_doors_or_are_kept(server, window):
    server.demo().start()
    page = window("gm")
    page.goto("/c/demo/maps/")
    upload(page, "hall.dd2vtt", universal_vtt(portals=[{"bounds": points((13, 21), (14, 21)), "closed": False}]))
    summary, notice = page.locator("#map-summary"), page.locator("#map-windows")
    notice.get_by_role("button", name="Turn them all into doors").click()
    expect(summary).to_contain_text("1 door")
    expect(notice).to_be_hidden()
    page.get_by_role("button", name="Undo").click()
    notice.get_by_role("button", name="Keep them").click()
    page.reload()
    expect(summary).to_contain_text("1 window")
    expect(notice).to_be_hidden()
