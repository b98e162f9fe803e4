"""A player makes a character on a phone, and the GM approves it."""

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.conftest import PHONE
from tests.web.characters.test_portraits import red_and_blue

MIDDLE_PIXEL = """(image) => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d");
    return image.decode().then(() => (pen.drawImage(image, -128, -128), [...pen.getImageData(0, 0, 1, 1).data]));
}"""


@pytest.mark.long
def test_a_player_makes_a_character_crops_its_picture_and_rolls_a_skill(server, window):
    server.demo().start()
    gm, player = window("gm"), window("player", PHONE)
    gm.goto("/c/demo/")
    player.goto("/c/demo/")
    player.get_by_role("link", name="Make a character").click()
    player.get_by_label("Name", exact=True).fill("Ines")
    audit(player)
    player.keyboard.press("Enter")

    player.get_by_role("link", name="Picture").click()
    chooser = player.get_by_label("Picture", exact=True)
    chooser.set_input_files({"name": "notes.png", "mimeType": "image/png", "buffer": b"words"})
    expect(player.locator("#portrait-problem")).to_contain_text("not a picture")
    chooser.set_input_files({"name": "face.png", "mimeType": "image/png", "buffer": red_and_blue()})
    player.locator("canvas").drag_to(player.locator("canvas"), target_position={"x": 5, "y": 160})
    audit(player)
    player.get_by_role("button", name="Save picture").click()
    red, _, blue, _ = player.locator("img.portrait").evaluate(MIDDLE_PIXEL)
    assert red < 20 < blue

    gm.get_by_role("link", name="Look at the sheet").click()
    gm.get_by_role("button", name="Approve").click()
    expect(player.get_by_role("heading", name="Waiting for the GM")).to_be_hidden()
    player.get_by_label("Item", exact=True).fill("Rope")
    player.keyboard.press("Enter")
    player.get_by_role("button", name="One more: Rope").click()
    expect(gm.get_by_role("row", name="Gear: Rope 0 2")).to_be_visible()
    audit(gm)
    player.get_by_role("button", name="Roll Melee").click()
    expect(player.locator("#toast")).to_contain_text("for Ines's Melee")
    audit(player)
