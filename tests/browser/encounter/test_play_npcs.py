import pytest
from playwright.sync_api import expect

from tests.browser.screen import newest, opened, settled, unfold, up


def make_lindqvist_unkillable(gm):
    """So that the last guard still has a target, whatever the dice."""
    gm.get_by_title("Change Lindqvist's state").click()
    gm.locator("#cover-form summary").click()
    gm.locator("#cover-form").get_by_label("Armour value").fill("0.9")
    gm.locator("#cover-form").get_by_label("Head").check()
    gm.get_by_role("button", name="Set cover").click()
    expect(newest(gm)).to_contain_text("takes cover")
    gm.goto(gm.get_by_role("link", name="Sheet", exact=True).get_attribute("href") + "edit/")
    for level in ("Consciousness level", "Life level"):
        gm.get_by_label(level).fill("999")
    gm.get_by_label("Life level").press("Enter")
    expect(gm.get_by_label("Life level")).to_have_count(0)
    opened(gm)


@pytest.mark.long
def test_a_tactics_advice_outlasts_a_reload_and_goes_when_the_gm_chooses_otherwise(server, window):
    server.demo().start()
    gm = opened(window("gm"))
    for label in ("Okafor", "Guard 1"):
        gm.locator("#next").click()
        expect(up(gm)).to_have_text(label)
    with gm.expect_response("**/preview/**") as preview:
        gm.reload()
    preview.value.finished()
    settled(gm)
    expect(gm.locator("#tactic")).to_contain_text("his tactic, advance")
    gm.locator("#f-target").select_option(label="Truck")
    expect(gm.locator("#tactic")).to_have_count(0)


@pytest.mark.long
def test_twelve_guards_take_one_press(server, window):
    server.demo().start()
    gm = opened(window("gm"))
    gm.keyboard.press("a")
    copies = gm.locator("#dialog form:has([name=template])")
    copies.get_by_label("How many").fill("9")
    copies.get_by_label("Template").select_option(label="Guard")
    copies.get_by_role("button").click()
    expect(gm.locator("#tracker")).to_contain_text("Guard 12")
    make_lindqvist_unkillable(gm)
    expect(gm.locator("#play-npcs")).to_have_count(0)
    gm.locator("#f-target").select_option(label="Truck")
    gm.get_by_role("button", name="Roll", exact=True).focus()
    gm.keyboard.press("f")
    expect(newest(gm)).to_contain_text("Vasquez")
    while not up(gm).inner_text().startswith("Guard"):
        with gm.expect_response("**/do/next/"):
            gm.keyboard.press("n")
        settled(gm)
    first = up(gm).inner_text()
    expect(gm.locator("#tactic")).to_contain_text("his tactic, advance")

    gm.keyboard.press("p")
    expect(newest(gm)).to_contain_text("12 figures act")
    expect(gm.locator("#log .reason")).to_have_count(0)
    newest(gm).locator("summary").click()
    expect(gm.locator("#log .reason").first).to_be_visible()
    expect(newest(gm)).to_contain_text("Guard 12")
    gm.keyboard.press("u")
    expect(up(gm)).to_have_text(first)
    expect(gm.locator("#log .summary.struck")).to_have_count(1)

    gm.keyboard.press("e")
    unfold(gm, "Tactic")
    gm.locator("#tactic-by_hand").click()
    expect(gm.locator("#tactic-by_hand")).to_have_attribute("aria-pressed", "true")
    expect(gm.locator("#play-npcs")).to_have_count(0)


@pytest.mark.long
def test_a_long_press_shows_its_progress(server, window):
    server.demo().start()
    gm, presses = opened(window("gm")), []
    for label in ("Okafor", "Guard 1"):
        gm.locator("#next").click()
        expect(up(gm)).to_have_text(label)
    gm.route("**/play/", lambda route: presses.append(route))
    gm.route("**/progress/", lambda route: route.fulfill(json={"steps": 120}))
    gm.locator("#play-npcs").click()
    expect(gm.locator("#toast")).to_contain_text("120 steps so far")
    expect(gm.get_by_role("progressbar", name="Play NPCs")).to_be_visible()
    presses[0].continue_()
    expect(gm.locator("#toast")).to_be_empty()
