"""Loot in a fight and after it, and the recap on the clipboard."""

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.conftest import PHONE
from tests.browser.screen import opened

# As on plain HTTP.
NO_CLIPBOARD = "delete Navigator.prototype.clipboard"


def open_dialog(page, label):
    page.locator("#tracker .figure", has_text=label).locator(".state").click()
    expect(page.locator("#dialog-title")).to_have_text(label)
    return page.locator("#dialog")


def pasted(page):
    page.evaluate("document.body.append(Object.assign(document.createElement('textarea'), {id: 'pasted'}))")
    page.locator("#pasted").focus()
    page.keyboard.press("Control+V")
    return page.locator("#pasted").input_value()


@pytest.mark.long
def test_a_fallen_guard_is_looted_and_the_recap_is_copied_with_no_clipboard_api(server, window):
    server.demo().start()
    gm, player = window("gm"), window("player", PHONE)
    player.add_init_script(NO_CLIPBOARD)
    for page in (gm, player):
        opened(page)

    dialog = open_dialog(gm, "Guard 1")
    dialog.get_by_label("Wound", exact=True).select_option("kill")
    dialog.get_by_role("button", name="Add wound").click()
    dialog.get_by_label("Taken by").select_option(index=1)
    dialog.get_by_role("button", name="Take the Service pistol").click()
    expect(player.locator("#log")).to_contain_text("takes the Service pistol from Guard 1")
    dialog.get_by_role("button", name="Close").click()

    dialog = open_dialog(gm, "Vasquez")
    dialog.get_by_text("Give, drop or take").click()
    dialog.get_by_role("button", name="Drop the Knife").click()
    expect(dialog).to_contain_text("dropped by Vasquez")
    audit(gm)
    dialog.get_by_role("button", name="Close").click()
    gm.locator("#offers summary", has_text="Equipment").click()
    audit(gm)

    gm.get_by_role("button", name="Scene").click()
    gm.get_by_role("dialog").get_by_role("button", name="End the fight").click()
    expect(gm.locator("#recap")).to_be_visible()
    audit(gm)
    gm.get_by_role("button", name="Okafor takes the Knife").click()
    expect(gm.locator("#log")).to_contain_text("Okafor picks up the Knife")

    player.get_by_role("button", name="Copy recap").click()
    expect(player.locator("#toast")).to_have_text("Copied.")
    assert pasted(player) == gm.locator("#recap").text_content()
    gm.goto("/c/demo/characters/5/")
    gm.locator("#hand-over").click()
    expect(gm.locator("#sheet-handing")).to_contain_text("handed over")
