"""The encounter screen's layout, measured."""

from itertools import combinations
from math import dist

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import LAPTOP, PHONE
from tests.browser.screen import choose, newest, opened, token, type_dice, unfold, up

DESKTOP = {"width": 1920, "height": 1080}
TABLETS = [{"width": 1024, "height": 768}, {"width": 820, "height": 1180}]
PRESSED = ".order li, button, .button, select, .brand, .menu summary, .segments label, .chip"


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def view_box(page):
    return page.locator("#map-ground svg").first.get_attribute("viewBox")


def piece(page, label):
    return token(page, label).locator(".piece")


def zoom(page, way, times):
    for _ in range(times):
        page.get_by_role("button", name=f"Zoom {way}").click()


def assert_roll_in_sight(page):
    for part in ("#odds .verdict", "#odds .slices", "#buttons .primary", "#log .said"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")


def too_small_for_a_thumb(page):
    return page.locator(PRESSED).evaluate_all(
        """(all) => all
            .filter((control) => control.checkVisibility() && Math.min(control.offsetWidth, control.offsetHeight) < 44)
            .map((control) => control.outerHTML)"""
    )


@pytest.mark.long
def test_the_map_has_half_the_window_and_every_roll_stays_in_sight(server, window):
    server.demo().start()
    gm = opened(window("gm"))
    type_dice(gm, attack=9, location=8)

    for size in (*TABLETS, DESKTOP, LAPTOP):
        gm.set_viewport_size(size)
        assert_roll_in_sight(gm)
        if size not in TABLETS:
            figures, ground, form, log = (
                gm.locator(part).bounding_box() for part in (".figures", "#map-view", "#action", ".log")
            )
            assert ground["width"] * ground["height"] >= size["width"] * size["height"] / 2
            assert figures["x"] < ground["x"] < form["x"] == log["x"]
            assert form["y"] < log["y"]

    # A modifier's origin takes no room until it is pointed at or has the focus.
    skill = gm.locator(".modifiers li", has_text="Skill")
    source = "(modifier) => getComputedStyle(modifier, '::after').content.replaceAll('\"', '')"
    assert skill.evaluate(source) == "none"
    assert skill.locator("small").bounding_box()["width"] <= 1
    skill.hover()
    assert skill.evaluate(source) == "From the base game: Vasquez's level"
    gm.locator("h1").hover()
    skill.get_by_role("checkbox").focus()
    assert skill.evaluate(source) == "From the base game: Vasquez's level"

    for kind in ("Area", "Strike", "Collide", "Task", "Fire"):
        choose(gm, kind)
        assert_roll_in_sight(gm)
        if kind != "Task":
            gm.locator("#more summary").click()
        assert_roll_in_sight(gm)
        gm.locator("#my-dice").click()
        expect(gm.locator("#handful")).to_be_in_viewport(ratio=0.99)
        assert_roll_in_sight(gm)
        gm.locator("#my-dice").click()
        expect(gm.locator(".dice")).to_be_hidden()
    gm.get_by_role("button", name="Correct").click()
    expect(gm.locator(".correcting")).to_contain_text("Vasquez, fire")
    expect(gm.locator(".difference")).to_be_in_viewport(ratio=0.99)
    assert_roll_in_sight(gm)
    gm.get_by_role("button", name="Cancel").click()

    gm.get_by_role("button", name="Scene").click()
    unfold(gm, "Map and fog")
    gm.get_by_role("button", name="Put the map away").click()
    expect(gm.locator("#map")).to_be_hidden()
    gm.keyboard.press("Escape")
    form, log = gm.locator("#action").bounding_box(), gm.locator(".log").bounding_box()
    assert form["x"] < LAPTOP["width"] / 2 < form["x"] + form["width"] <= log["x"]
    assert_roll_in_sight(gm)


@pytest.mark.long
def test_tokens_stay_readable_and_the_view_keeps_its_place(server, window):
    server.demo().start()
    gm, phone = opened(window("gm")), opened(window("player", PHONE))
    expect(token(gm, "Guard 1").locator(".caption")).to_be_visible()
    expect(token(gm, "Rooftop sniper").locator("title")).to_have_text("Rooftop sniper, enemies, lying, hidden")

    # The phone opens close to its own figure. Everything on it takes a thumb.
    expect(piece(phone, "Vasquez")).to_be_in_viewport(ratio=0.99)
    expect(phone.get_by_text("You are up")).to_be_in_viewport(ratio=0.99)
    assert too_small_for_a_thumb(phone) == []
    opening = view_box(phone)
    phone.get_by_role("button", name="Fit").click()
    assert float(view_box(phone).split()[2]) > float(opening.split()[2])

    zoom(phone, "out", 3)
    pieces = phone.locator(".marker .piece").all()
    assert min(each.bounding_box()["width"] for each in pieces) >= 23
    assert min(dist(*pair) for pair in combinations(map(middle, pieces), 2)) >= 26

    # Whoever is up is in view, so nothing moves.
    zoom(gm, "out", 1)
    left_at = view_box(gm)
    gm.get_by_role("button", name="Next").click()
    expect(up(gm)).to_have_text("Okafor")
    assert view_box(gm) == left_at

    # Close in on a far figure: a roll and a reload leave the view there, and the next figure up brings it along.
    gm.mouse.click(*middle(piece(gm, "Guard 3")))
    zoom(gm, "in", 6)
    gm.get_by_role("button", name="Guard 1", exact=True).click()
    left_at = view_box(gm)
    type_dice(gm, attack=2)
    expect(newest(gm)).to_contain_text("Okafor fires")
    assert view_box(opened(gm)) == left_at
    expect(piece(gm, "Guard 1")).not_to_be_in_viewport()
    gm.get_by_role("button", name="Next").click()
    expect(piece(gm, "Guard 1")).to_be_in_viewport(ratio=0.99)

    gm.set_viewport_size(PHONE)
    assert too_small_for_a_thumb(gm) == []
    for part in ("#next", "#map-view", "#odds .verdict", "#go"):
        expect(gm.locator(part)).to_be_in_viewport(ratio=0.99)
    phone.goto("/c/demo/characters/5/")
    assert too_small_for_a_thumb(phone) == []
