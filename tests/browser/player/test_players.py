"""Two phones and a GM."""

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.conftest import PHONE
from tests.browser.screen import button, choose, drag, newest, opened, spot, token, up, with_my_die
from tests.server import PASSWORD

SECOND_PLAYER = f"""
from campaign.models import Campaign, Character, User
from campaign.services import members
from combat.models import Encounter
user = User.objects.create_user("second", password="{PASSWORD}")
members.join(Campaign.objects.get(), user)
Character.objects.filter(name="Okafor").update(owner=user)
Encounter.objects.update(movement_follows_map=True)
# Nobody falls, whatever the dice.
Character.objects.update(life=999, consciousness=999)
Campaign.objects.update(stamp="changed")
"""


def players_act(settings, how):
    settings.goto("/c/demo/settings/")
    settings.get_by_label(how).check()
    settings.get_by_role("button", name="Save").click()
    settings.wait_for_url(lambda url: "settings" not in url)


@pytest.mark.long
def test_two_phones_and_a_gm_play_in_each_mode(server, window):
    server.demo().manage("shell", "-c", SECOND_PLAYER)
    server.start()
    gm = opened(window("gm"))
    vasquez, okafor = (opened(window(name, PHONE, has_touch=True)) for name in ("player", "second"))
    settings = gm.context.new_page()
    gm.bring_to_front()

    expect(token(vasquez, "Guard 3")).not_to_be_in_viewport()
    vasquez.get_by_label("Target", exact=True).select_option("Guard 3")
    for label in ("Guard 3", "Vasquez"):
        expect(token(vasquez, label)).to_be_in_viewport()
    vasquez.evaluate("sessionStorage.clear()")
    opened(vasquez)

    def take_back():
        gm.locator("#undo").click()
        expect(vasquez.locator("#p-deed")).to_contain_text("rifle 60/60")

    def pass_to(label, phone):
        while up(gm).inner_text() != label:
            before = gm.locator("#version").text_content()
            gm.locator("#next").click()
            expect(gm.locator("#version")).not_to_have_text(before)
        expect(button(phone, "End action")).to_be_visible()

    # Freely: one tap, or two with a new target.
    expect(button(vasquez, "Roll")).to_be_in_viewport(ratio=1)
    audit(vasquez)
    button(vasquez, "Roll").tap()
    expect(newest(gm)).to_contain_text("Vasquez fires at Guard 1")
    expect(newest(okafor)).to_contain_text("(by player)")
    take_back()
    token(vasquez, "Guard 2").locator(".piece").tap(force=True)
    expect(vasquez.locator("#p-target")).to_have_value("Guard 2")
    button(vasquez, "Roll").tap()
    expect(vasquez.locator("#latest")).to_contain_text("Vasquez fires at Guard 2")
    take_back()

    # The GM's half-filled form outlasts their moves, and he lets the player block.
    gm.get_by_label("Acting").select_option(label="Guard 1")
    choose(gm, "Strike")
    gm.locator("#f-target").select_option(label="Vasquez")
    drag(vasquez, (2, 5), (4, 5))
    expect(button(vasquez, "Walk 4 m")).to_be_visible()
    vasquez.touchscreen.tap(*spot(vasquez, 3, 5))
    button(vasquez, "Walk 2 m").tap()
    expect(token(okafor, "Vasquez")).to_have_attribute("data-hex", "3,5")
    button(vasquez, "End action").tap()
    with_my_die(okafor, "2", "Roll")
    expect(newest(gm)).to_contain_text("(by second, dice typed)")
    button(okafor, "End action").tap()
    expect(up(gm)).not_to_have_text("Okafor")
    button(gm, "My dice").click()
    gm.keyboard.type("0\n")
    button(gm, "Let the player block").click()
    button(gm, "My dice").click()
    expect(gm.locator("#requests")).to_contain_text("Vasquez may block Guard 1's blow")
    with_my_die(vasquez, "10", "Roll the block")
    expect(newest(gm)).to_contain_text("blocked")

    # With approval: a request takes neither the GM's focus nor his form, and survives a restart.
    players_act(settings, "Act once the GM approves")
    pass_to("Vasquez", vasquez)
    gm.get_by_label("Say or roll").focus()
    with_my_die(vasquez, "2", "Ask to roll")
    expect(gm.locator("#requests")).to_contain_text("Vasquez asks to fire at Guard")
    expect(gm.get_by_label("Say or roll")).to_be_focused()
    server.stop()
    server.start()
    expect(opened(vasquez).get_by_text("Waiting for the GM")).to_be_visible()
    audit(opened(gm))
    gm.keyboard.press("g")
    expect(vasquez.locator("#latest")).to_contain_text("Vasquez fires at Guard")
    button(vasquez, "More…").tap()
    audit(vasquez)
    button(vasquez, "Kneel").tap()
    button(gm, "Decline").click()
    expect(vasquez.get_by_text("The GM declined. Vasquez asked to kneel")).to_be_visible()
    pass_to("Okafor", okafor)
    button(okafor, "More…").tap()
    okafor.get_by_label("Task", exact=True).fill("Hot-wire the truck")
    button(okafor, "Ask the GM").tap()
    gm.locator("#requests").get_by_role("button", name="Difficult").click()
    expect(newest(vasquez)).to_contain_text("Hot-wire the truck")
    pass_to("Vasquez", vasquez)
    expect(gm.locator("#bar")).to_contain_text("Turn 2")
    with_my_die(vasquez, "2", "Ask to roll")
    expect(button(gm, "Decline")).to_be_visible()
    gm.locator("#next").click()
    expect(gm.locator("#requests")).to_be_empty()
    with_my_die(okafor, "2", "Ask to roll")
    gm.locator("#requests").get_by_role("button", name="Edit").click()
    expect(gm.locator("#die-attack-0")).to_have_value("2")
    gm.locator("#go").click()
    expect(newest(okafor)).to_contain_text("(by second, dice typed)")

    expect(vasquez.get_by_text("Lapsed")).to_be_visible()
    button(vasquez, "OK").tap()

    # Only watching.
    players_act(settings, "Only watch")
    for phone in (vasquez, okafor):
        expect(phone.locator("#play")).to_be_hidden()
    gm.locator("#go").click()
    expect(newest(vasquez)).not_to_contain_text("(by")
    expect(okafor.locator("#play")).to_be_hidden()
