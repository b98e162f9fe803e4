import pytest
from playwright.sync_api import expect

from tests.browser.screen import choose, held, keys, newest, opened, rolls, settled, type_dice, unfold, up


@pytest.fixture
def gm(server, window):
    server.demo().start()
    return opened(window("gm"))


@pytest.mark.long
def test_a_fight_of_several_turns_takes_one_click_an_attack(gm):
    roll, log = gm.get_by_role("button", name="Roll", exact=True), gm.locator("#log")
    expect(roll).to_be_in_viewport(ratio=1)
    expect(gm.locator(".chances")).to_be_in_viewport(ratio=1)

    # Skill 3 with a sound rifle can never jam, and the truck takes no wounds, so these dice are free to fall.
    gm.get_by_role("button", name="Truck", exact=True).click()
    roll.click()
    expect(newest(gm)).to_contain_text("Vasquez fires at Truck")
    roll.click()
    expect(rolls(gm)).to_have_count(2)
    roll.dblclick(delay=80)
    expect(up(gm)).to_have_text("Okafor")

    gm.get_by_role("button", name="Guard 1", exact=True).click()
    type_dice(gm, attack=9, location=7, wound=1)
    expect(rolls(gm)).to_have_count(4)
    gm.get_by_role("button", name="Next").click()
    expect(up(gm)).to_have_text("Guard 1")
    gm.get_by_role("button", name="Get up", exact=True).click()
    expect(up(gm)).to_have_text("Guard 2")

    gm.get_by_role("button", name="Lindqvist", exact=True).click()
    type_dice(gm, attack=1, fumble=10)
    expect(gm.locator("#state-5")).to_contain_text("jammed")
    while "Turn 3" not in gm.locator("#bar").inner_text():
        entries = newest(gm).inner_text()
        if gm.get_by_role("button", name="Unjam", exact=True).count() == 2:
            type_dice(gm, unjam=8)
        else:
            gm.get_by_role("button", name="Next").click()
        expect(newest(gm)).not_to_have_text(entries, use_inner_text=True)
    expect(gm.locator("#state-5")).not_to_contain_text("jammed")

    gm.get_by_label("Show the log of").select_option(label="Guard 1")
    expect(log).not_to_contain_text("Guard 2")
    gm.get_by_role("button", name="Correct").click()
    gm.locator("#die-location-0").fill("8")
    expect(gm.locator(".difference")).to_contain_text("light wound to the leg")
    gm.get_by_role("button", name="Apply correction").click()
    expect(newest(gm)).to_contain_text("Corrects entry 6. Flagged for you to check: 8")
    gm.get_by_role("button", name="Older").click()
    expect(log).to_contain_text("Guard 1 is not knocked down.")

    gm.get_by_role("button", name="Scene").click()
    gm.get_by_role("dialog").get_by_role("button", name="End the fight").click()
    expect(gm.get_by_role("row", name="Okafor")).to_have_text("Okafor 1 0 1 1 0")


def test_a_fight_can_be_run_by_keyboard_and_results_are_announced(gm):
    gm.keyboard.press("?")
    expect(gm.get_by_role("dialog", name="Keys")).to_be_visible()
    gm.keyboard.press("Escape")
    gm.keyboard.press("j")
    expect(gm.locator("#f-target option:checked")).to_have_text("Guard 2")
    gm.keyboard.press("3")
    expect(gm.locator("#odds")).to_contain_text("Block")
    gm.keyboard.press("d")
    expect(gm.locator("#handful")).to_be_focused()
    gm.keyboard.type("9\n")
    expect(gm.locator("#die-attack-0")).to_have_value("9")
    expect(gm.locator("#handful")).to_be_focused()
    gm.keyboard.press("r")
    expect(gm.locator("#spoken")).to_contain_text("Vasquez strikes at Guard 2 (Knife): hit.")
    for key, name in (("n", "Guard 1"), ("u", "Okafor"), ("u", "Vasquez"), ("y", "Okafor")):
        settled(gm)
        gm.keyboard.press(key)
        expect(up(gm)).to_have_text(name)
    gm.keyboard.press("e")
    gm.get_by_role("button", name="Kneeling", exact=True).press("Enter")
    expect(gm.get_by_role("button", name="Kneeling", pressed=True)).to_be_focused()
    gm.keyboard.press("Escape")
    expect(gm.locator("#state-2")).to_be_focused()


@pytest.mark.long
def test_a_second_tab_follows_but_never_loses_what_is_being_typed(gm, window):
    other = opened(window("gm"))
    gm.get_by_role("button", name="Next").click()
    expect(other.locator("#f-actor option:checked")).to_have_text("Okafor")

    other.get_by_label("Range (m)").fill("33")
    gm.get_by_role("button", name="Next").click()
    expect(up(other)).to_have_text("Guard 1")
    expect(other.get_by_label("Range (m)")).to_be_focused()
    other.keyboard.press("Enter")
    expect(other.locator("#toast")).to_contain_text("changed in another tab")
    expect(other.get_by_label("Range (m)")).to_have_value("33")
    other.get_by_role("button", name="Roll", exact=True).click()
    expect(newest(gm)).to_contain_text("Service pistol, 33 m")


@pytest.mark.long
def test_the_gms_own_changes_keep_his_half_filled_form(gm):
    gm.get_by_label("Crowd").check()
    gm.locator("#state-4").click()
    gm.get_by_role("button", name="Lying", exact=True).click()
    gm.get_by_role("button", name="Close").click()
    expect(gm.locator("#odds")).to_contain_text("Target lying −2")
    expect(gm.locator("#odds")).to_contain_text("Into a crowd −1")
    type_dice(gm, attack=2)
    expect(gm.get_by_label("Crowd")).not_to_be_checked()

    gm.locator("#f-blind").check()
    expect(gm.locator("#f-weapon")).to_contain_text("59/60")
    gm.locator("#undo").click()
    expect(gm.locator("#f-weapon")).to_contain_text("60/60")
    expect(gm.locator("#f-blind")).to_be_checked()


@pytest.mark.long
def test_a_weapons_state_is_changed_in_its_fold(gm):
    gm.locator("#state-1").click()
    unfold(gm, "Grip, rounds")
    for button, shown in (("Raise DAM", "DAM 1/MQ 5"), ("Lower MQ", "DAM 1/MQ 4"), ("Jammed", "jammed DAM 1/MQ 4")):
        gm.get_by_role("dialog").get_by_role("button", name=button).first.click()
        expect(gm.locator("#state-1")).to_contain_text(shown)


@pytest.mark.long
def test_keys_and_quick_clicks_do_what_was_meant_and_no_more(server, window):
    server.demo().start()
    gm = opened(window("gm", routed=True))
    gm.get_by_role("button", name="Truck", exact=True).click()
    gm.get_by_label("Range (m)").fill("30")
    gm.keyboard.press("Enter")
    expect(rolls(gm)).to_have_count(1)
    settled(gm)
    gm.keyboard.press("2")
    expect(gm.get_by_role("button", name="Area", exact=True)).to_have_attribute("aria-pressed", "true")

    gm.get_by_role("checkbox", name="Secret").check()
    choose(gm, "Strike")
    expect(gm.get_by_role("checkbox", name="Secret")).to_be_checked()

    keys(gm, "nnn")
    expect(up(gm)).to_have_text("Guard 2")
    with held(gm, "do/undo/"):
        gm.locator("#undo").click(click_count=2)
    expect(up(gm)).to_have_text("Okafor")
    keys(gm, "yyyyy")
    expect(up(gm)).to_have_text("Guard 2")
    # No surplus Redo is left over to take this back.
    keys(gm, "u")
    expect(up(gm)).to_have_text("Guard 1")
