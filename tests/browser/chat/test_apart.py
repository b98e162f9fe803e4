"""A GM and a player who are not in one room."""

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.conftest import PHONE
from tests.browser.screen import FIGHT, button, drag, opened, settled, spot
from tests.server import Visitor

COUNT_BUZZES = "() => { window.buzzes = 0; navigator.vibrate = () => ++window.buzzes }"
HIDE_THE_TAB = """() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def say(page, text):
    page.get_by_label("Say or roll").fill(text)
    page.keyboard.press("Enter")
    settled(page)


def is_centred(page, column, row):
    view = page.locator("#map-view").bounding_box()
    middle = [view["x"] + view["width"] / 2, view["y"] + view["height"] / 2]
    return spot(page, column, row) == pytest.approx(middle, abs=2)


@pytest.mark.long
def test_messages_pings_the_ruler_and_the_alert(server, window):
    server.demo().start()
    gm, phone = opened(window("gm")), opened(window("player", PHONE))
    phone.evaluate(COUNT_BUZZES)

    # Talking keeps the player's choices, and takes its place among the entries.
    phone.get_by_label("Hasty").check()
    settled(phone)
    say(phone, "Cover me")
    expect(phone.get_by_label("Hasty")).to_be_checked()
    gm.get_by_label("Who reads it").select_option(label="GM note")
    say(gm, "Rain")
    say(gm, "/roll d6")
    expect(gm.locator("#log .said")).to_contain_text(["only you gm rolls", "GM note Rain", "player: Cover me"])
    expect(phone.locator("#log .message")).to_have_count(1)

    # A refused line stays as typed, and is still private after a reload.
    say(gm, "/roll 99999d99999")
    expect(gm.locator("#toast")).to_contain_text("1 to 100 dice")
    gm.on("dialog", lambda dialog: dialog.accept())
    expect(opened(gm).get_by_label("Say or roll")).to_have_value("/roll 99999d99999")
    expect(gm.get_by_label("Who reads it")).to_have_value("note")

    gm.mouse.move(*spot(gm, 14, 8))
    gm.mouse.down()
    expect(phone.locator("#map-pings > .ping")).to_have_text("gm")
    gm.mouse.up()
    button(gm, "Bring everyone here").click()
    expect(phone.locator("#pings [data-gathers]")).to_have_count(1)
    assert is_centred(phone, 14, 8)

    button(gm, "Fit").click()
    button(gm, "Measure").click()
    expect(button(gm, "Measure")).to_have_attribute("aria-pressed", "true")
    drag(gm, (3, 4), (8, 9))
    expect(gm.locator("#map-status")).to_have_text("14 m, or 7 hexes")

    phone.evaluate(HIDE_THE_TAB)
    gm.locator("#next").click()
    expect(phone.locator("#standing")).to_contain_text("Okafor is up")
    assert phone.evaluate("buzzes") == 0
    button(gm, "Undo").click()
    expect(phone.locator("#standing")).to_contain_text("You are up")
    assert phone.evaluate("buzzes") == 1
    phone.get_by_label("Chime when up").uncheck()
    expect(opened(phone).get_by_label("Chime when up")).not_to_be_checked()


@pytest.mark.long
def test_a_handout_opens_once_is_found_again_and_meets_wcag_aa(server, window):
    server.demo().start()
    gm, phone = opened(window("gm")), opened(window("player", PHONE))
    phone.get_by_label("Who reads it").select_option(label="To gm")
    say(phone, "/roll 2d6+3 to pick the lock")
    expect(gm.locator("#connected")).to_contain_text("is connected")
    button(gm, "Handouts").click()
    gm.get_by_role("link", name="New handout").click()
    gm.get_by_label("Title").fill("Ransom note")
    gm.get_by_label("Text").fill("Pay by dawn")
    gm.get_by_label("Picture").set_input_files("combat/services/sample_pictures/quay-small.webp")
    audit(gm)
    button(gm, "Save").click()
    expect(gm.get_by_role("dialog")).to_contain_text("not shown")
    audit(gm)
    button(gm, "Show").click()
    expect(phone.get_by_role("dialog")).to_contain_text("Pay by dawn")
    audit(phone)
    audit(gm)

    settled(opened(phone))
    expect(phone.get_by_role("dialog")).to_have_count(0)
    audit(phone)
    button(phone, "Handouts").click()
    phone.get_by_role("dialog").get_by_role("button", name="Ransom note").click()
    expect(phone.get_by_role("dialog")).to_contain_text("Pay by dawn")
    button(opened(gm, "/c/demo/"), "Handouts").click()
    button(gm, "Take back").click()
    expect(phone.get_by_role("dialog")).to_have_count(0)
    button(gm, "Close").click()
    audit(gm)
    button(gm, "All messages").click()
    expect(gm.get_by_role("dialog")).to_contain_text("to pick the lock")
    audit(gm)


@pytest.mark.long
def test_the_tables_screen_goes_where_the_gm_pings_and_shows_a_handout(server, window):
    link = "from campaign.models import Campaign; Campaign.objects.update(screen_token='screen')"
    server.demo().manage("shell", "-c", link)
    gm, television = Visitor(server.start()).sign_in("gm"), opened(window(), "/table/screen/")
    gm.post(f"{FIGHT}ping/", column=14, row=8, gathers="on")
    expect(television.locator("#map-pings > .ping")).to_have_text("gm")
    gm.post("/c/demo/handouts/new/", name="Ransom note", text="Pay by dawn. " * 200, also="")
    expect(television.locator("#handout p")).to_be_in_viewport(ratio=1)
    audit(television)
    gm.post("/c/demo/handouts/1/do/", do="put_away")
    expect(television.locator("#handout")).to_be_hidden()
    assert is_centred(television, 14, 8)
