from selenium.webdriver import ActionChains, Keys

from tests.hosting.play import ENCOUNTER, roll
from tests.other_browsers.window import LAPTOP, PHONE
from tests.server import Visitor

SHEET = "/c/demo/characters/5/"
NEWEST = "#log .entry"
UP = "#tracker [aria-current]"
DIAGRAM = "svg[aria-label^='Body diagram']"
# The player's pages, and a word from each title.
PAGES = {
    "/": "Campaigns",
    "/c/demo/": "Trouble at the docks",
    "/c/demo/rules/": "Rules",
    "/calculator/": "Calculator",
    SHEET: "Vasquez",
    ENCOUNTER: "Warehouse raid",
}

# How far the page scrolls sideways, and past the end of what it shows.
SPARE_SCROLL = """
const page = document.documentElement;
const end = Math.max(innerHeight, document.querySelector("main").getBoundingClientRect().bottom + scrollY);
return {sideways: page.scrollWidth - page.clientWidth, below: page.scrollHeight - end};
"""


def type_dice(window, handful):
    window.press("My dice")
    window.until(lambda: window.script("return document.activeElement.id") == "handful", "the line of dice")
    window.find("#handful").send_keys(handful, Keys.ENTER)


def selects_by_dragging_the_map(window):
    """From the map's edge, where there is no figure, out over the page's text."""
    view = window.find("#map-view")
    window.script("arguments[0].scrollIntoView({block: 'nearest'})", view)
    drag = ActionChains(window.driver).move_to_element_with_offset(view, 0, view.size["height"] // 2 - 8)
    drag.click_and_hold().move_by_offset(-30, -30).move_to_element(window.find("h1")).release().perform()
    return window.script("return getSelection().toString()")


def test_the_gm_plays_a_short_fight(window):
    window.sign_in("gm", LAPTOP)
    window.open(ENCOUNTER)
    window.is_live()
    window.shows("Vasquez", UP)
    type_dice(window, "9 8")
    window.shows("light wound to the leg", NEWEST)
    window.press("Next")
    window.shows("Okafor", UP)
    window.press("Undo")
    window.shows("Vasquez", UP)
    window.press("Next")
    window.shows("Okafor", UP)
    window.press("Roll")
    window.shows("Okafor fires", "#log")

    window.driver.refresh()
    window.shows("Okafor fires", "#log")
    assert selects_by_dragging_the_map(window) == ""


def test_the_player_follows_the_fight_and_keeps_a_note(window, server):
    window.sign_in("player", PHONE)
    window.open(ENCOUNTER)
    window.is_live()
    window.shows("You are up")
    roll(Visitor(server).sign_in("gm"))
    window.shows("light wound to the leg")
    assert "Rooftop sniper" not in window.driver.page_source

    window.open(SHEET)
    window.is_live()
    window.field("Shared between").send_keys("Owes Okafor 20")
    window.press("Save notes")
    window.until(lambda: "Owes Okafor 20" in Visitor(server).sign_in("gm").get(SHEET)[1], "the note")


def test_the_players_pages_fit_the_screen(window):
    window.sign_in("player", PHONE)
    for size in (PHONE, LAPTOP):
        window.resize(*size)
        for path, title in PAGES.items():
            window.open(path)
            assert title in window.driver.title
            spare = window.script(SPARE_SCROLL)
            assert spare["sideways"] <= 1, (path, size)
            assert spare["below"] <= 100, (path, size)

        window.open(SHEET)
        diagram, wounds = window.box(DIAGRAM), window.box(f"{DIAGRAM} ~ table")
        assert diagram["right"] <= wounds["left"]
        assert 100 < diagram["height"] < 400
