"""The GM screen and the rulings."""

import re

from campaign.models import Campaign
from combat.models import Rulebook
from combat.rulebook.stock import STOCK
from combat.rulebook.store import rulebook_for
from combat.rules.odds import odds
from tests.rulebook.editor import filled
from tests.rulebook.probes import SITUATIONS
from tests.table import text_of


def test_players_read_the_campaigns_tables_with_changes_marked_and_anyone_the_sites(editor, cast):
    editor.save("numbers", {"Tackle speed: Value": 16})
    editor.save("range_bands", {"Long: Difficulty": "difficult"})
    editor.save("fire_modifiers", {"Wrong hand: In use": False}, [{"label": "Smoke", "value": -2}])
    editor.save("collision_columns", {"Remove CR 26": True})
    response = cast.player.get("/c/demo/rules/")
    for expected in (
        "5 rows differ from stock",
        "16 was 14 house",
        "Long 2 house Difficult was Formidable house 1 house 0 text",
        "Extreme 4 house Impossible base",
        "Wrong hand switched off",
        "Smoke added",
        "Removed: CR 26",
    ):
        assert expected in text_of(response)
    assert b"/admin/" not in response.content
    assert cast.outsider.get("/c/demo/rules/").status_code == 404
    assert "Stands in for a tackler's speed. 14 text" in text_of(cast.anonymous.get("/rules/"))


def test_every_modifier_in_a_breakdown_has_a_row_to_link_to(cast):
    anchors = set(re.findall(r' id="([^"]+)"', cast.anonymous.get("/rules/").content.decode()))
    plans = [odds(situation, STOCK) for situation in SITUATIONS]
    links = {item.row for plan in plans for roll in (*plan.checks, *plan.impacts) for item in roll.modifiers}
    assert len(links) > 50
    assert links - anchors == {""}


def test_the_settings_show_what_each_ruling_does_to_the_odds(cast):
    settings = text_of(cast.gm.get("/c/demo/settings/"))
    for expected in (
        "The lower column stock knocked down 81% The higher column knocked down 91% Interpolate knocked down 86%",
        "stray 7%, jam 2%, broken 1% Always a stray hit stray 10%",
        "Full scores stock lands 90% Scores divided by 4 lands 63%",
        "Skill helps stock clears 70% Literal reading clears 30%",
        "House rules",
    ):
        assert expected in settings


def test_changing_a_ruling_starts_house_rules_and_keeping_them_does_not(cast):
    page = cast.gm.get("/c/demo/rulings/")
    assert cast.gm.post("/c/demo/rulings/", filled(page)).status_code == 302
    assert Rulebook.objects.count() == 1
    cast.gm.post("/c/demo/rulings/", filled(page, {"fumble_rule": "simple"}))
    # From the same page, which is now out of date.
    cast.gm.post("/c/demo/rulings/", filled(page, {"between_columns": "up"}))
    assert cast.gm.post("/c/demo/rulings/", filled(page, {"between_columns": "interpolate"})).status_code == 409
    assert rulebook_for(cast.campaign) == STOCK.with_rulings({"fumble_rule": "simple", "between_columns": "up"})
    assert rulebook_for(None) == STOCK


def test_save_on_settings_keeps_the_name_and_a_ruling_or_neither(cast):
    url, typed = "/c/demo/settings/", {"name": "Renamed", "fumble_rule": "simple"}
    page = cast.gm.get(url)
    refused = cast.gm.post(url, filled(page, typed | {"name": ""}))
    assert (refused.status_code, filled(refused)["fumble_rule"]) == (422, "simple")
    refused = cast.gm.post(url, filled(page, typed | {"between_columns": "sideways"}))
    assert (refused.status_code, filled(refused)["name"]) == (422, "Renamed")
    assert Campaign.objects.get().name != "Renamed"
    assert rulebook_for(cast.campaign) == STOCK

    assert cast.gm.post(url, {"name": "By a script"}).status_code == 302
    assert Rulebook.objects.count() == 1
    assert cast.gm.post(url, filled(cast.gm.get(url), typed)).status_code == 302
    assert (Campaign.objects.get().name, rulebook_for(cast.campaign).ruling("fumble_rule")) == ("Renamed", "simple")


def test_the_rules_that_no_table_spells_out_have_the_campaigns_numbers(editor, cast):
    stock = text_of(cast.anonymous.get("/rules/"))
    for expected in (
        "Throwing and blasts house Throw Aimed fire at a spot. A thrown weapon's range is 10 m + Strength.",
        "To 50% of the radius. Hit on 2 or more, for 2 × DPV.",
        "On the ground Strike and block, for someone lying. −2 house",
        "strikes and blocks with −2",
        "a d10 reaches 11 less",
        "d10 + Medical, against Routine (6)",
        "in 6 days",
    ):
        assert expected in stock
    editor.save("numbers", {"Losses that shake a group: Value": "0.25", "Days to heal a point: Value": 1})
    editor.save("melee_modifiers", {"On the ground: In use": False})
    editor.save("difficulties", {"Difficult: Target": 9})
    own = text_of(cast.player.get("/c/demo/rules/"))
    for expected in ("When 25% of a group", "Coolness, against Difficult (9)", "in 1 day.", "blocks with no modifier"):
        assert expected in own
