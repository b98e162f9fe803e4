import pytest
from playwright.sync_api import expect

from tests.browser.screen import button, newest, opened, spot, unfold


@pytest.mark.long
def test_a_group_is_given_a_patrol_by_clicks(server, window):
    server.demo().start()
    gm = opened(window("gm"))
    button(gm, "Scene").click()
    unfold(gm, "Name, groups")
    button(gm, "Groups and reserves").click()
    button(gm, "Unaware").last.click()
    button(gm, "Draw a patrol").click()
    for place in ((7, 2), (4, 0)):
        gm.mouse.click(*spot(gm, *place))
    button(gm, "Step back").click()
    button(gm, "Set the patrol").click()
    expect(newest(gm)).to_contain_text("on a patrol of 2 waypoints")
    expect(gm.locator("#map-patrol")).to_be_hidden()
    expect(gm.locator("#map-marks .patrol circle")).to_have_count(2)
