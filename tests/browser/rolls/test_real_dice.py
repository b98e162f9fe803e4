import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.screen import button, opened, rolls, settled, up


@pytest.mark.long
def test_my_dice_stays_on_and_takes_one_enter_a_roll(server, window):
    server.demo().start()
    gm = opened(window("gm", {"width": 1280, "height": 800}))
    gm.keyboard.press("d")

    # A stray Escape does not throw away the dice of an action that has several rolls.
    button(gm, "All shots").click()
    expect(gm.locator("#drawn-dice [data-asked]")).to_be_focused()
    gm.keyboard.type("2 5 5\n")
    expect(gm.locator("#drawn-dice .drawn")).to_have_count(2)
    gm.once("dialog", lambda question: question.dismiss())
    with gm.expect_event("dialog"):
        gm.keyboard.press("Escape")
    expect(gm.locator("#drawn-dice")).to_be_visible()

    opened(gm).keyboard.type("0 88")
    expect(gm.locator("#handful-legend")).to_contain_text("this die shows 1 to 10, not 88")
    gm.keyboard.press("Enter")
    settled(gm)
    audit(gm)
    gm.keyboard.press("Backspace")
    gm.keyboard.press("Enter")
    for count in (1, 2, 3, 4):
        expect(rolls(gm)).to_have_count(count)
        settled(gm)
        gm.keyboard.type("8 8 4\n")
    expect(rolls(gm)).to_have_count(5)
    expect(up(gm)).to_have_text("Okafor")

    # An empty line lets the shortcuts through.
    settled(gm)
    gm.keyboard.press("d")
    expect(gm.locator("#handful")).to_be_hidden()
    expect(rolls(gm).nth(4)).to_be_in_viewport(ratio=0.99)
