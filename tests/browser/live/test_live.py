"""Pages that are left open while the GM works elsewhere."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.screen import FIGHT, opened
from tests.server import PASSWORD, Visitor, revision_in

OVERVIEW, PLAYERS, SHEET = "/c/demo/", "/c/demo/members/", "/c/demo/characters/5/"
AMBUSH = "/c/demo/encounters/4/"
PLAYER = 2


def do(gm, fight, command):
    assert gm.post(f"{fight}do/{command}/", revision=revision_in(gm.get(fight)[1]))[0] == 200


def follows_from_fight_to_fight(gm, phone, laptop):
    opened(phone, FIGHT)
    opened(laptop, OVERVIEW)
    do(gm, FIGHT, "end")
    gm.post("/c/demo/encounters/new/", name="Ambush")
    do(gm, AMBUSH, "party")
    expect(laptop.get_by_role("listitem").filter(has_text="Ambush")).to_contain_text("planned")
    do(gm, AMBUSH, "start")
    phone.get_by_role("link", name="Ambush is under way").click()
    expect(phone.get_by_text("You are up")).to_be_visible()

    do(gm, AMBUSH, "undo")
    expect(phone.get_by_role("heading", name="Nothing here just now")).to_be_visible()
    do(gm, AMBUSH, "start")
    for _ in ("Imani", "Vasquez", "Kessler"):
        do(gm, AMBUSH, "next")
    gm.post(AMBUSH + "edit/", name="The ambush")
    expect(phone).to_have_title("The ambush · Knockdown")
    expect(phone.get_by_text("Okafor is up")).to_be_visible()

    opened(laptop, AMBUSH)
    gm.post("/c/demo/delete/encounter/4/", sure="")
    expect(laptop.get_by_role("link", name="See what is deleted")).to_be_visible()
    phone.get_by_role("link", name="Go to the campaign").click()
    expect(phone.locator("#live")).to_have_text("live")
    gm.post("/c/demo/restore/encounter/4/", sure="")
    expect(laptop.get_by_role("button", name="Next")).to_be_visible()
    expect(phone.get_by_role("listitem").filter(has_text="The ambush")).to_contain_text("running")


def follows_a_change_of_role(gm, phone):
    gm.post(f"{PLAYERS}{PLAYER}/", role="gm")
    expect(phone.get_by_role("link", name="New encounter")).to_be_visible()
    gm.post(f"{PLAYERS}{PLAYER}/", role="player")
    expect(phone.get_by_role("heading", name="Your characters")).to_be_visible()


def keeps_an_open_list(server, laptop):
    opened(laptop, PLAYERS).get_by_role("button", name="Make an invitation").click()
    link = re.search(r"/join/.*", laptop.locator("#invitation a").first.inner_text())[0]
    expect(laptop.locator("#live")).to_have_text("live")
    laptop.get_by_label("Okafor").click()
    newcomer = Visitor(server)
    newcomer.get(link)
    newcomer.post(link, username="newcomer", password1=PASSWORD, password2=PASSWORD)
    expect(laptop.locator("#members")).to_contain_text("newcomer")
    expect(laptop.locator("select:open")).to_have_count(1)
    laptop.keyboard.press("Escape")
    expect(laptop.get_by_label("Okafor")).to_contain_text("newcomer")
    expect(laptop.get_by_label("Okafor")).to_be_focused()
    laptop.get_by_label("Okafor").select_option(label="newcomer")
    expect(laptop.locator("#toast")).to_contain_text("played by newcomer")


def keeps_typing_while_the_page_is_closed(gm, phone):
    note = opened(phone, SHEET).get_by_label("Shared between")
    note.fill("Half a thought")
    gm.post(SHEET + "give/", owner="")
    expect(phone.get_by_text("not open to you just now")).to_be_visible()
    expect(phone.get_by_role("heading", name="Vasquez")).to_be_hidden()
    expect(note).to_be_visible()
    gm.post(SHEET + "give/", owner=PLAYER)
    expect(phone.get_by_role("heading", name="Vasquez")).to_be_visible()
    expect(note).to_have_value("Half a thought")


def follows_the_armoury(gm, laptop):
    give = opened(laptop, SHEET).get_by_label("From the armoury")
    (chosen,) = give.select_option(label="Knife")
    gm.post("/c/demo/armour/new/", name="Oilskin", value=1, covers="head")
    expect(give).to_contain_text("Oilskin")
    expect(give).to_have_value(chosen)
    opened(laptop, "/c/demo/armoury/")
    gm.post("/c/demo/armour/new/", name="Tabard", value=1, covers="head")
    expect(laptop.get_by_role("link", name="Tabard")).to_be_visible()


def follows_the_list_of_campaigns(gm, phone):
    phone.goto("/")
    gm.post(f"{PLAYERS}{PLAYER}/", role="none")
    phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(phone.get_by_text("No campaigns yet")).to_be_visible()


def ends_with_the_sign_in(server, laptop):
    other_tab = Visitor(server, {cookie["name"]: cookie["value"] for cookie in laptop.context.cookies()})
    other_tab.post("/accounts/logout/", sure="")
    expect(laptop.get_by_role("heading", name="Sign in")).to_be_visible()


@pytest.mark.long
def test_open_pages_follow_the_campaign(server, window):
    server.demo().start()
    gm, phone, laptop = Visitor(server).sign_in("gm"), window("player", PHONE), window("gm")
    follows_from_fight_to_fight(gm, phone, laptop)
    follows_a_change_of_role(gm, phone)
    keeps_an_open_list(server, laptop)
    keeps_typing_while_the_page_is_closed(gm, phone)
    follows_the_armoury(gm, laptop)
    follows_the_list_of_campaigns(gm, phone)
    ends_with_the_sign_in(server, laptop)
