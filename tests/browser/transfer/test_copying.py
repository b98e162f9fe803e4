import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.screen import unfold

PAGES = ("/c/demo/armoury/", "/c/demo/weapons/1/", "/c/demo/characters/1/", "/c/demo/maps/1/")


@pytest.mark.long
def test_a_gm_with_a_second_campaign_copies_an_encounter_to_it(server, window):
    server.demo().start()
    page = window("gm")
    link = page.get_by_role("link", name="Copy to a campaign")
    for path in PAGES:
        page.goto(path)
        expect(link).to_be_hidden()

    page.goto("/campaigns/new/")
    page.get_by_label("Name").fill("Thursdays")
    page.get_by_label("Name").press("Enter")
    page.wait_for_url("/c/thursdays/")
    for path in PAGES:
        page.goto(path)
        expect(link).to_be_visible()

    page.goto("/c/demo/encounters/1/")
    page.get_by_role("button", name="Scene").click()
    unfold(page, "Name, groups")
    link.click()
    audit(page)
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("heading", name="Copied to “Thursdays”")).to_be_visible()
    audit(page)
    page.get_by_role("link", name="Open it there").click()
    page.wait_for_url("/c/thursdays/encounters/1/")
    expect(page.locator("#tracker")).to_contain_text("Guard 1")
