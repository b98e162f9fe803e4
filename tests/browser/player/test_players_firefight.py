"""A phone covers a hex, waits, throws a grenade and gives first aid."""

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.conftest import PHONE
from tests.browser.screen import FIGHT, button, opened, spot, with_my_die

STAGE = """
from campaign.models import Campaign, Character, Weapon, Wound
from campaign.services import campaigns
from combat.models import Encounter
from combat.services import characters
campaign, vasquez = Campaign.objects.get(), Character.objects.get(name="Vasquez")
characters.change_sheet(campaign, vasquez, "gm", characters.equipping(Weapon.objects.get(name="Grenade")))
for location in ("leg", "foot"):
    campaigns.add(campaign, Wound(character=vasquez, location=location, level="light", shock=1))
Encounter.objects.update(movement_follows_map=True)
Character.objects.update(life=999, consciousness=999)
Campaign.objects.update(stamp="changed")
"""


@pytest.mark.long
def test_a_phone_covers_waits_throws_and_gives_first_aid(server, window):
    server.demo().manage("shell", "-c", STAGE)
    server.start()
    gm, phone = opened(window("gm")), window("player", PHONE, has_touch=True)
    latest = phone.locator("#latest")

    # He picks before the panel's script has arrived.
    held = []
    phone.route("**/play.js", lambda route: held.append(route), times=1)
    phone.goto(FIGHT, wait_until="domcontentloaded")
    expect(phone.locator("#live")).to_have_text("live")
    phone.get_by_label("Weapon").select_option("area_fire-1")
    held.pop().continue_()
    expect(phone.locator("#p-lists[data-at-a-spot]")).to_be_visible()

    def aim(means, column, row):
        phone.get_by_label("Weapon").select_option(means)
        expect(phone.locator("#p-lists[data-at-a-spot]")).to_be_visible()
        phone.touchscreen.tap(*spot(phone, column, row))
        expect(phone.get_by_label("Target")).to_contain_text("That hex")

    def take_back():
        expect(button(phone, "Not your turn")).to_be_visible()
        gm.locator("#undo").click()
        expect(button(phone, "End action")).to_be_visible()

    aim("area_fire-1", 5, 4)
    button(phone, "Fire").tap()
    expect(latest).to_contain_text("keeps an area under fire")
    take_back()

    button(phone, "More…").tap()
    button(phone, "First aid…").tap()
    expect(button(phone, "Vasquez: light wound to the foot")).to_be_visible()
    audit(phone)
    button(phone, "Vasquez: light wound to the foot").tap()
    with_my_die(phone, "10", "Roll")
    expect(latest).to_contain_text("treated")
    take_back()

    button(phone, "More…").tap()
    button(phone, "Wait").tap()
    expect(button(phone, "Act now")).to_be_visible()
    expect(gm.locator("#order .waiting")).to_be_visible()
    audit(gm)
    aim("blast-3", 5, 6)
    expect(phone.locator(".danger")).to_contain_text("Lindqvist")
    button(phone, "Act now").tap()
    expect(button(phone, "Move there")).to_be_visible()
    audit(phone)
    with_my_die(phone, "10", "Throw")
    expect(latest).to_contain_text("throws at a spot near Lindqvist")
