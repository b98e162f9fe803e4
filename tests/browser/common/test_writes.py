"""Presses made while another is on its way, and replies that never come."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import gm_note, held, keys, newest, opened, rolls, settled, token, unfold, up


@pytest.fixture
def gm(server, window):
    server.demo().start()
    page = opened(window("gm", routed=True))
    # The truck takes no wounds and Vasquez's rifle cannot jam, so the dice are free to fall.
    page.get_by_role("button", name="Truck", exact=True).click()
    expect(page.locator("#f-target option:checked")).to_contain_text("Truck")
    return page


@pytest.mark.long
def test_a_roll_whose_reply_is_lost_is_made_once_however_often_it_is_pressed(gm):
    network = {"up": False}

    def lose_the_reply(route):
        reply = route.fetch()
        route.fulfill(response=reply) if network["up"] else route.abort()

    gm.route("**/roll/", lose_the_reply)
    gm.keyboard.press("r")
    expect(gm.locator("#toast")).to_contain_text("“Roll” has had no answer")
    gm.keyboard.press("r")
    gm_note(gm).press_sequentially("Rain\nThunder\n")
    network["up"] = True
    settled(gm)
    expect(rolls(gm)).to_have_count(1)
    expect(gm.locator("#log .said").nth(1)).to_contain_text("Rain")
    expect(newest(gm)).to_contain_text("Thunder")
    expect(newest(gm)).not_to_contain_text("Rain")
    expect(gm.locator("#toast")).to_be_empty()


@pytest.mark.long
def test_a_press_that_waited_does_what_was_meant_or_says_that_it_did_nothing(gm):
    # Vasquez has three shots. The fourth press would fire Okafor's.
    keys(gm, "rrrr")
    expect(rolls(gm)).to_have_count(3)
    expect(up(gm)).to_have_text("Okafor")
    expect(gm.locator("#toast")).to_contain_text("“Roll” was not done")
    keys(gm, "nuuy")
    expect(rolls(gm).and_(gm.locator(":not(.struck)"))).to_have_count(3)
    expect(up(gm)).to_have_text("Okafor")

    facing = int(token(gm, "Guard 1").get_attribute("data-facing"))
    token(gm, "Guard 1").locator(".piece").click(force=True)
    with held(gm, "do/face/"):
        gm.locator("[data-turn='1']").click(click_count=2)
        gm.locator("#state-1").click()
        expect(gm.locator("#toast")).to_contain_text("is waiting for the server")
    expect(token(gm, "Guard 1")).to_have_attribute("data-facing", str((facing + 2) % 6))

    with held(gm, "do/posture/"):
        gm.locator("#posture-kneeling").click()
        gm.locator("#posture-kneeling").click()
        gm.locator("#movement-running").click()
    for button in ("#posture-kneeling", "#movement-running"):
        expect(gm.locator(button)).to_have_attribute("aria-pressed", "true")
    unfold(gm, "Grip, rounds")
    gm.get_by_role("button", name="Raise DAM").first.evaluate("(button) => { button.click(); button.click(); }")
    expect(gm.locator("#state-1")).to_contain_text("DAM 2")
