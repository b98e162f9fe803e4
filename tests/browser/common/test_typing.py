"""Real keystrokes: numbers are read as meant, and no accident takes what was typed."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.screen import gm_note, held, newest, opened, unfold
from tests.server import PASSWORD

SHEET = "/c/demo/characters/5/"
EDIT = SHEET + "edit/"


def retype(page, label, keys):
    box = page.get_by_label(label, exact=True)
    box.clear()
    box.press_sequentially(keys)
    return box


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def sign_in(page, user):
    page.get_by_label("User name").fill(user)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_label("Password", exact=True)).to_have_count(0)


def questions_of(page):
    """Agrees to leave whenever the browser asks, and lists each time that it did."""
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    return asked


@pytest.mark.long
def test_an_edit_form_reads_numbers_and_outlives_every_accident(server, window):
    server.demo().start()
    gm = window("gm")
    asked = questions_of(gm)
    gm.goto(EDIT)
    mass = retype(gm, "Mass (kg)", "82,5")
    melee = retype(gm, "Melee", "3+1")
    press(gm, "Save")
    expect(gm.locator("#id_skill_melee_error")).to_have_text("“3+1” is not a number.")
    expect(melee).to_have_value("3+1")
    retype(gm, "Melee", "4")
    assert asked == []

    gm.get_by_role("link", name="Knockdown").click()
    gm.wait_for_url("/")
    assert asked == ["beforeunload"]
    gm.go_back()
    expect(mass).to_have_value("82,5")

    # The sign-in lapses. Then the CSRF cookie goes too.
    gm.context.clear_cookies(name="sessionid")
    press(gm, "Save")
    expect(gm.get_by_text("will be back once you sign in")).to_be_visible()
    sign_in(gm, "gm")
    expect(gm.get_by_text("What you typed here earlier is back")).to_be_visible()
    gm.context.clear_cookies()
    press(gm, "Save")
    expect(gm.locator("#unsent")).to_contain_text("82,5")
    gm.get_by_role("link", name="Open the form again").click()
    sign_in(gm, "gm")
    expect(melee).to_have_value("4")

    # Another tab signs in afresh, changes another skill, and deletes him.
    other = gm.context.new_page()
    other.goto("/accounts/login/")
    sign_in(other, "gm")
    other.goto(EDIT)
    retype(other, "Balance", "7")
    press(other, "Save")
    other.wait_for_url(SHEET)
    other.goto(EDIT)
    press(other, "Delete")
    other.wait_for_url("/c/demo/")
    press(gm, "Save")
    press(gm, "Restore and save")
    gm.wait_for_url(SHEET)
    gm.goto(EDIT)
    for box, saved in ((mass, "82.5"), (melee, "4"), (gm.get_by_label("Balance"), "7")):
        expect(box).to_have_value(saved)
    expect(gm.locator(".put-back")).to_be_hidden()

    retype(gm, "Melee", "9")
    gm.get_by_role("link", name="Cancel").click()
    gm.wait_for_url(SHEET)
    gm.goto(EDIT)
    expect(melee).to_have_value("4")
    assert asked == ["beforeunload"]


@pytest.mark.long
def test_notes_and_dialogs_keep_what_is_typed_through_saves_and_updates(server, window):
    server.demo().start()
    gm, phone = opened(window("gm", routed=True), SHEET), opened(window("player", PHONE, routed=True), SHEET)
    asked = questions_of(phone)
    mine, his = phone.get_by_label("Shared between"), gm.get_by_label("Shared between")
    mine.clear()
    mine.press_sequentially("One")
    with held(phone, "notes/"):
        press(phone, "Save notes")
        mine.press("End")
        phone.keyboard.type(" two")
    phone.keyboard.type(" three")
    expect(his).to_have_value("One")
    expect(mine).to_have_value("One two three")

    phone.reload()
    assert asked == ["beforeunload"]
    expect(mine).to_have_value("One two three")
    for _ in range(2):
        with held(phone, "notes/"):
            mine.press_sequentially("x")
            mine.press("Backspace")
            press(phone, "Save notes")
    expect(his).to_have_value("One two three")
    his.fill("Four")
    press(gm, "Save notes")
    expect(mine).to_have_value("Four")

    # An update that had to wait arrives once he takes his own words back.
    mine.press_sequentially("!")
    his.fill("Five")
    with held(gm, "notes/"):
        press(gm, "Save notes")
    mine.press("Backspace")
    expect(mine).to_have_value("Five")

    opened(gm)
    note = gm_note(gm)
    with held(gm, "do/note/"):
        note.press_sequentially("Rain\nThunder")
    expect(newest(gm)).to_contain_text("Rain")
    expect(note).to_have_value("Thunder")

    gm.context.clear_cookies()
    note.press("Enter")
    with gm.context.expect_page() as tab:
        gm.locator("#toast").get_by_role("link").click()
    sign_in(tab.value, "gm")
    tab.value.close()
    note.press("Enter")
    expect(newest(gm)).to_contain_text("Thunder")

    opened(gm).locator("#state-1").click()
    unfold(gm, "Grip, rounds")
    rounds = retype(gm.locator("#dialog .weapon").first, "Rounds", "1/2")
    with held(gm, "do/*/"):
        gm.locator("#dialog").get_by_role("button", name="Running").click()
    expect(rounds).to_have_value("1/2")
    rounds.press("Enter")
    expect(gm.locator("#dialog")).to_contain_text("“1/2” is not a number.")
