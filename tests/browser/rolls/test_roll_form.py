"""What the roll form's script adds to blasts, offers and lists."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import choose, newest, opened, spot, token, unfold, up


@pytest.mark.long
def test_a_blast_is_aimed_at_a_hex_or_a_figure_and_corrected_by_a_click(server, window):
    server.demo().start()
    page = opened(window("gm"))
    page.keyboard.press("w")
    expect(up(page)).to_have_text("Okafor")

    page.locator("#f-actor").select_option(label="Lindqvist")
    choose(page, "Blast")
    target, place = page.locator("#f-target"), page.locator("#f-place")
    page.mouse.click(*spot(page, 6, 5))
    expect(target).to_have_value("")
    expect(page.locator(".exposed.spare", has_text="Lindqvist")).to_be_visible()
    token(page, "Guard 2").click()
    expect(place).to_have_value("")
    expect(page.locator(".exposed", has_text="Guard 2").locator("summary")).to_contain_text("inner ring")
    page.get_by_role("button", name="Throw").click()
    expect(newest(page)).to_contain_text("Lindqvist throws at Guard 2")

    newest(page).get_by_role("button", name="Correct").click()
    expect(page.locator(".correcting")).to_be_visible()
    page.mouse.click(*spot(page, 6, 8))
    expect(place).to_have_value("6,8")
    page.get_by_role("button", name="Roll the rest").click()
    expect(newest(page)).to_contain_text("Lindqvist throws at a spot")


@pytest.mark.long
def test_the_lists_of_a_half_filled_form_follow_the_fight(server, window):
    server.demo().start()
    gm, other = opened(window("gm")), opened(window("gm"))
    gm.locator("#next").click()
    for page in (gm, other):
        expect(page.locator("#f-weapon")).to_contain_text("Service pistol")
        page.locator("#f-actor").select_option(label="Vasquez")
        expect(page.locator("#f-weapon")).to_contain_text("Assault rifle")
        page.get_by_label("Range (m)").fill("33")

    gm.locator("#state-1").click()
    unfold(gm, "Grip, rounds")
    gm.get_by_role("dialog").get_by_role("button", name="Jammed").first.click()
    for page in (gm, other):
        expect(page.locator("#f-weapon option:checked")).to_have_text("Assault rifle 60/60 jammed")
    gm.get_by_role("button", name="Close").click()

    gm.locator("#state-4").click()
    gm.get_by_role("dialog").get_by_label("Wound", exact=True).select_option("kill")
    gm.get_by_role("button", name="Add wound").click()
    for page in (gm, other):
        expect(page.locator("#f-target option:checked")).to_have_text("Guard 1 (dead)")
        expect(page.get_by_label("Range (m)")).to_have_value("33")
