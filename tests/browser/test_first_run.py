import re

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.screen import choose, newest, type_dice, up
from tests.server import PASSWORD


def make_character(page, name, weapon, **scores):
    page.get_by_role("link", name="New character").click()
    page.get_by_label("Name").fill(name)
    expect(page.get_by_role("button", name="Create character")).to_be_in_viewport(ratio=1)
    for label, score in scores.items():
        page.get_by_label(label, exact=True).fill(str(score))
    page.get_by_role("button", name="Create character").click()
    page.get_by_label("From the armoury").select_option(label=weapon)
    page.get_by_role("button", name="Give").click()
    expect(page.get_by_role("heading", name=weapon)).to_be_visible()


@pytest.mark.long
def test_from_an_empty_data_folder_to_a_collision_a_shot_and_a_block_that_survive_a_restart(server, window):
    page = window()
    page.goto(re.search(r"http\S+/setup/\S+", server.start().output)[0])
    audit(page)
    page.get_by_label("User name").fill("admin")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_label("Add the sample campaign").uncheck()
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("link", name="New campaign")).to_be_visible()
    audit(page)

    page.get_by_role("link", name="New campaign").click()
    page.get_by_label("Name").fill("Back door")
    page.get_by_role("button", name="Create campaign").click()
    make_character(page, "Jimmy", "Service pistol", Strength=11, Balance=2, Coolness=6)
    make_character(page, "Gill", "Knife", Strength=9, Balance=3, Melee=2)

    page.get_by_role("banner").get_by_role("link", name="Back door").click()
    page.get_by_role("link", name="New encounter").click()
    page.get_by_role("button", name="Create encounter").click()
    expect(page.locator("#live")).to_have_text("live")
    page.get_by_role("button", name="Add the party").click()
    expect(page.locator("#tracker")).to_contain_text("Jimmy")
    page.get_by_role("button", name="Start the fight").click()
    expect(up(page)).to_have_text("Jimmy")

    choose(page, "Collide")
    page.get_by_label("Running").check()
    expect(page.get_by_label("Speed", exact=True)).to_have_value("12")
    page.get_by_label("Target's speed").fill("0")
    expect(page.locator("#odds")).to_contain_text(
        re.compile(r"Jimmy\s+81% knocked down\s+CR 20.*Gill.*CR 17", re.DOTALL)
    )
    type_dice(page, collision=[93, 56], recovery=2)

    page.get_by_label("Range (m)").fill("-4")
    expect(page.locator("#e-range_m")).to_contain_text("Enter a number from 0")
    page.get_by_label("Range (m)").fill("10")
    expect(page.locator("#odds")).to_contain_text("Target lying −2")
    type_dice(page, attack=10, location=10, wound=9)

    choose(page, "Strike")
    expect(page.locator("#odds")).to_contain_text(re.compile(r"On the ground\s+−2"))
    page.locator("#more summary").click()
    page.get_by_label("Defender on the ground").uncheck()
    expect(page.locator("#odds")).not_to_contain_text("On the ground")
    type_dice(page, attack=9, block=10)
    expect(newest(page)).to_contain_text("blocked")

    server.stop()
    server.start()
    page.reload()
    for told in (
        "Jimmy collides with Gill. Jimmy is knocked back. Gill is knocked down, and needs 2 phases to get up.",
        "Jimmy rolls 93 against CR 17, column 16: KD 80, KB 99",
        "Jimmy fires at Gill (Service pistol, 10 m, close range): hit. Gill takes a graze to the foot (1 stun).",
        "Jimmy strikes at Gill (bare hands): blocked.",
    ):
        expect(page.locator("#log")).to_contain_text(told)
