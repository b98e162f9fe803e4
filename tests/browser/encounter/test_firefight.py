"""The rest of a firefight, played with the mouse in the sample's warehouse."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.screen import MY_DICE_OFF, choose, drag, newest, opened, settled, spot, token, type_dice, unfold, up

DOORWAY = (9, 5)
HEAD = 1


def press(page, name):
    settled(page)
    page.get_by_role("button", name=name, exact=True).click()


def act_as(page, label, kind):
    with page.expect_response(re.compile("/form/")):
        page.locator("#f-actor").select_option(label=label)
    settled(page)
    choose(page, kind)


def put(page, label, start, end):
    drag(page, start, end)
    expect(token(page, label)).to_have_attribute("data-hex", "{},{}".format(*end))


def cover_the_doorway(gm, player):
    gm.mouse.click(*[(one + other) / 2 for one, other in zip(spot(gm, *DOORWAY), spot(gm, 10, 5), strict=True)])
    expect(newest(gm)).to_contain_text("A door opens.")
    choose(gm, "Area")
    gm.mouse.click(*spot(gm, *DOORWAY))
    expect(gm.locator("#map-overlay .area")).to_be_visible()
    press(gm, "Open fire")
    for page in (gm, player):
        expect(page.locator("#map-marks .zone.party")).to_have_text("Vasquez's fire")
    for label in ("Guard 1", "Guard 2", "Guard 3"):
        press(gm, "Next ›")
        expect(up(gm)).to_have_text(label)
    drag(gm, (13, 5), (8, 5))
    expect(gm.locator("#map-warning")).to_contain_text("Guard 3 would cross Vasquez's fire.")
    gm.locator("#map-warning").get_by_role("button", name="With my dice").click()
    expect(gm.locator("#drawn-dice [data-asked]")).to_be_focused()
    audit(gm)
    gm.keyboard.type("1\n")
    expect(player.locator("#log")).to_contain_text("Vasquez fires on Guard 3, who crosses the area")
    expect(gm.locator("#dialog-box")).to_be_hidden()
    press(gm, "Undo")
    expect(token(gm, "Guard 3")).to_have_attribute("data-hex", "13,5")


def wrestle_a_guard_down(gm, player):
    put(gm, "Okafor", (3, 2), (13, 6))
    act_as(gm, "Okafor", "Strike")
    gm.mouse.click(*spot(gm, 13, 5))
    gm.locator("#f-weapon").select_option("grapple")
    expect(gm.locator("#odds")).to_contain_text("hold")
    type_dice(gm, attack=10, block=2)
    expect(player.locator("#map-tokens .hold")).to_have_text("Okafor holds Guard 3")
    drag(gm, (13, 6), (13, 5))
    expect(gm.locator("#kind-collision")).to_have_attribute("aria-pressed", "true")
    expect(gm.locator("#f-attacker_tackling")).to_be_checked()
    expect(gm.locator("#odds")).to_contain_text("CR")
    type_dice(gm, collision=[99, 0], recovery=1)
    expect(newest(gm)).to_contain_text("Guard 3 is knocked down")


def hit_everyone_in_the_head(gm):
    """One die at a time, as the words under the line ask for it."""
    press(gm, "My dice")
    gm.keyboard.type("10\n")
    settled(gm)
    while gm.locator(".dice.entering").count():
        wanted = gm.locator("#handful-legend span").first.inner_text()
        gm.keyboard.type(f"{HEAD if 'location' in wanted else 10}\n")
        settled(gm)
    gm.evaluate(MY_DICE_OFF)


def break_the_group(gm, player):
    drag(gm, (8, 7), (8, 6))
    expect(gm.locator("#map-warning")).to_contain_text("Guard 2 would come under Vasquez's fire.")
    press(gm, "Only reposition")
    expect(token(gm, "Guard 2")).to_have_attribute("data-hex", "8,6")
    act_as(gm, "Lindqvist", "Blast")
    gm.mouse.click(*spot(gm, 8, 5))
    expect(gm.locator("#f-place")).to_have_value("8,5")
    expect(gm.locator("#map-overlay .area")).to_have_count(2)
    audit(gm)
    hit_everyone_in_the_head(gm)
    for page in (gm, player):
        expect(page.locator("#map-marks .burst")).to_be_visible()
    expect(gm.locator(".morale")).to_contain_text("Guard × 3")
    # A message such as "roll it or decline it first" must not lie over those buttons.
    assert gm.locator("#toast").bounding_box()["y"] <= gm.locator(".morale").bounding_box()["y"]
    audit(gm)
    gm.locator(".morale").get_by_role("button", name=re.compile("Guard 3 .* to stand")).click()
    expect(gm.locator("#kind-morale")).to_have_attribute("aria-pressed", "true")
    type_dice(gm, task=2)
    expect(player.locator("#log")).to_contain_text("Guard 3 surrenders")


@pytest.mark.long
def test_a_gm_covers_a_doorway_wrestles_a_guard_down_and_breaks_his_group_with_a_grenade(server, window):
    server.demo().start()
    gm, player = opened(window("gm")), opened(window("player"))
    press(gm, "Scene")
    unfold(gm, "Map and fog")
    press(gm, "Follows the map")
    expect(gm.get_by_role("button", name="Follows the map")).to_have_attribute("aria-pressed", "true")
    gm.keyboard.press("Escape")
    cover_the_doorway(gm, player)
    wrestle_a_guard_down(gm, player)
    break_the_group(gm, player)
    gm.reload()
    expect(gm.locator("#map-marks .burst")).to_be_visible()
