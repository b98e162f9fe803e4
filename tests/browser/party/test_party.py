"""An evening's aftermath on the Party tab, with a player watching his sheet."""

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.conftest import PHONE

AFTERMATH = """
from campaign.models import Campaign, CarriedWeapon, Character, Wound
from campaign.services.campaigns import add
from combat.models import Encounter

campaign = Campaign.objects.get()
Encounter.objects.update(status="ended")
CarriedWeapon.objects.filter(character__name="Vasquez", weapon__name="Assault rifle").update(rounds=12)
for number, level, location, shock in [(5, "serious", "leg", 3), (5, "light", "hand", 1), (6, "light", "foot", 1)]:
    add(campaign, Wound(character=Character.objects.get(number=number), level=level, location=location, shock=shock))
"""


@pytest.mark.long
def test_first_aid_spare_rounds_and_a_rest_for_some(server, window):
    server.demo().manage("shell", "-c", AFTERMATH)
    server.start()
    gm, player = window("gm"), window("player", PHONE)
    player.goto("/c/demo/characters/5/")
    gm.goto("/c/demo/party/")

    gm.get_by_role("link", name="First aid: Vasquez's serious wound").click()
    audit(gm)
    gm.get_by_label("Real d10").fill("4")
    with gm.expect_navigation():
        gm.get_by_role("button", name="Roll").click()
    expect(player.locator("#sheet-body")).to_contain_text("treated")
    gm.get_by_label("Spare magazines").fill("2")
    gm.keyboard.press("Enter")
    expect(gm.locator("#members")).to_contain_text("30 spare")
    expect(gm.locator("main > .notice")).to_have_count(0)
    gm.get_by_role("link", name="Set: Vasquez's Assault rifle").click()
    gm.get_by_role("textbox", name="Spare rounds").fill("90")
    gm.get_by_role("button", name="Save").click()

    gm.get_by_role("checkbox", name="Okafor").uncheck()
    gm.get_by_role("button", name="Restock").click()
    expect(gm.locator("#report")).to_contain_text("Restocked: Vasquez.")
    gm.get_by_label("Days").fill("6")
    gm.keyboard.press("Enter")
    expect(gm.locator("#report")).to_contain_text("Rested 6 days: Vasquez.")
    expect(gm.get_by_role("checkbox", name="Okafor")).not_to_be_checked()
    expect(player.locator("#sheet-downtime")).to_contain_text("No longer unconscious.")
    audit(gm)

    gm.reload()
    gm.get_by_role("button", name="Undo: Rested 6 days").click()
    expect(player.locator("#sheet-head")).to_contain_text("unconscious")
