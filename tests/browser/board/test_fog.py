import re

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.conftest import PHONE
from tests.browser.screen import drag, opened, settled, spot, token, unfold


def click_west_door(page):
    """It stands between columns 9 and 10."""
    settled(page)
    page.mouse.click(*spot(page, 9.5, 4.3))


@pytest.mark.long
def test_fog_doors_and_the_brush_reach_a_player(server, window):
    server.demo().start()
    gm, player = opened(window("gm")), opened(window("player", PHONE))
    expect(token(player, "Guard 3")).to_have_count(1)

    gm.get_by_role("button", name="Scene").click()
    unfold(gm, "Map and fog")
    gm.get_by_label("Fog", exact=True).select_option("sight")
    gm.get_by_role("button", name="Set fog").click()
    expect(token(player, "Guard 3")).to_have_count(0)
    gm.get_by_role("button", name="Close").click()
    expect(player.locator("#map-picture svg")).to_have_count(1)

    # The middle of hex 3,10 is off the picture, where nobody sees it, but the ground beside it is in view.
    dimmed = "(fog) => fog.isPointInFill(new DOMPoint(20 + 3 * 30, 10.6 * 20 * Math.sqrt(3)))"
    assert not player.locator("#map-fog .dim").first.evaluate(dimmed)

    eyes = opened(window("gm"))
    eyes.locator("#players-eyes").click()
    expect(eyes.get_by_text("You are up")).to_be_visible()
    expect(token(eyes, "Guard 3")).to_have_count(0)
    audit(eyes)
    for count in (1, 0):
        click_west_door(gm)
        for page in (player, eyes):
            expect(token(page, "Guard 3")).to_have_count(count)

    fog = player.locator("#map-fog .unknown")
    before = fog.get_attribute("d")
    assert before
    gm.get_by_role("radio", name="Reveal").check()
    drag(gm, (15, 3), (15, 8))
    expect(fog).not_to_have_attribute("d", before)
    gm.get_by_role("button", name="Undo").click()
    expect(fog).to_have_attribute("d", before)

    gm.get_by_role("link", name="Edit map").click()
    gm.get_by_role("link", name="Back to “Warehouse raid”").click()
    expect(token(gm, "Guard 3")).to_have_class(re.compile("fogged"))
