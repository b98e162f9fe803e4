"""The table's screen, and the summary that players get."""

import re

import pytest

from campaign.models import Campaign, Character
from campaign.services import writing
from combat.store import tail
from combat.web.table.parts import table_parts
from tests.archives import dumps
from tests.knowledge.twins import HIT, MISS
from tests.streams import sent, streamed, watching
from tests.table import Table

LINK = "/c/demo/members/screen/"


def address():
    return f"/table/{Campaign.objects.get().screen_token}/"


@pytest.fixture
def screen(cast):
    cast.gm.post(LINK)
    return watching(cast.anonymous, address())


def second_fight(cast):
    cast.gm.post("/c/demo/encounters/new/", {"name": "Ambush"})
    other = Table(cast.gm, number=2)
    other.do("copies", template=Character.objects.get(name="Guard").number, count=2, side="enemies")
    return other


def scores(html):
    rows = re.findall(r'<th scope="row">([^<]*)(.*?)</tr>', html, re.DOTALL)
    return {name.strip(): [int(count) for count in re.findall(r"<td>(\d+)", rest)] for name, rest in rows}


def test_the_link_is_on_the_players_page_and_in_no_archive(cast, screen):
    url = address()
    cast.gm.post(LINK)
    assert address() == url
    assert url in streamed(cast.gm, "/c/demo/members/")["television"]
    assert screen.sign_in.token not in dumps(cast.campaign)


def test_it_shows_what_a_player_with_no_figure_sees_whoever_is_signed_in(cast, table, screen):
    writing.edit(cast.campaign, Character.objects.get(name="Vasquez"), {"owner": None})
    table.do("fog", fog="sight")
    table.roll(actor="Guard 1", kind="fire", target="Vasquez", dice=MISS)
    shown, players = sent(screen), streamed(cast.player, table.url)
    for part in ("map-picture", "map-ground", "map-fog", "map-tokens"):
        assert shown[part] == players[part] != ""
    page = cast.gm.get(address()).text
    assert page == cast.anonymous.get(address()).text
    assert "Guard 1 fires at Vasquez" in page
    assert not re.search("sniper|Guard 3|d10", page)
    tile = "tiles/0-0.jpg"
    assert cast.anonymous.get(address() + tile).content == cast.player.get(table.url + tile).content
    assert cast.gm.get(f"{address()}picture.webp").status_code == 404


def test_the_last_result_is_one_that_stands(table, screen):
    table.roll(actor="Vasquez", kind="fire", target="Guard 1", dice=MISS)
    table.roll(actor="Guard 2", kind="fire", target="Okafor", dice=MISS)
    table.do("undo")
    table.do("posture", fighter="Guard 1", posture="kneeling")
    results = sent(screen)["results"]
    assert "Vasquez fires at Guard 1" in results
    assert "Then: Guard 1" in results
    assert "Okafor" not in results


def test_a_revoked_link_stops_for_good(cast, screen):
    url = address()
    cast.gm.post(LINK, {"revoke": ""})
    assert sent(screen) is None
    cast.gm.post(LINK)
    assert sent(screen) is None
    for path in ("", "live/", "picture.webp", "tiles/0-0.jpg"):
        assert cast.anonymous.get(url + path).status_code == 404


def test_it_stops_while_the_campaign_is_deleted(cast, screen):
    cast.gm.post("/c/demo/delete/")
    assert sent(screen) is None
    assert cast.anonymous.get(address()).status_code == 404
    cast.gm.post("/c/demo/restore/")
    assert sent(screen)["fight"] == "Warehouse raid"


def test_it_follows_the_campaign_from_fight_to_fight(cast, table, screen):
    table.do("undo")
    assert {name for name, html in sent(screen).items() if html} == {"layout", "campaign"}
    assert cast.anonymous.get(f"{address()}picture.webp").status_code == 404
    table.do("start")
    table.do("end")
    ended = sent(screen)
    assert "Vasquez" in scores(ended["scores"])
    other = second_fight(cast)
    table.post("duplicate/", {"rehearse": "on"}, status=302)
    Table(cast.gm, number=3).do("start", status=None)
    assert sent(screen) == ended
    other.do("start")
    running = sent(screen)
    assert (running["fight"], running["scores"], running["map-ground"]) == ("Ambush", "", "")


def test_of_two_running_fights_it_shows_the_one_last_seen_to_move(cast, table, screen):
    second_fight(cast).do("start")
    table.do("note", text="They suspect nothing")
    table.do("posture", fighter="Rooftop sniper", posture="kneeling")
    table.roll(actor="Rooftop sniper", kind="task", secret=False, dice={"task": [5]})
    assert sent(screen)["fight"] == "Ambush"
    table.do("posture", fighter="Guard 1", posture="kneeling")
    assert sent(screen)["fight"] == "Warehouse raid"


def test_it_goes_to_the_fight_whose_ending_is_undone_or_redone(cast, table, screen):
    table.do("end")
    other = second_fight(cast)
    other.do("start")
    other.do("posture", fighter="Guard 1", posture="kneeling")
    other.do("end")
    table.do("undo")
    assert (sent(screen)["fight"], sent(screen)["scores"]) == ("Warehouse raid", "")
    other.do("undo")
    assert sent(screen)["fight"] == "Ambush"
    table.do("redo")
    assert sent(screen)["fight"] == "Warehouse raid"
    assert "Vasquez" in scores(sent(screen)["scores"])
    other.do("note", text="Nobody reads this")
    other.do("undo")
    assert sent(screen)["fight"] == "Warehouse raid"


def test_the_players_summary_counts_only_what_they_could_read(cast, table, screen):
    assert streamed(cast.player, table.url)["summary"] == ""
    table.roll(actor="Vasquez", kind="fire", target="Guard 1", dice=HIT)
    table.roll(actor="Guard 2", kind="fire", target="Okafor", dice=MISS, secret=True)
    shot = {"target": "Lindqvist", "range_m": "20", "waived": table.uncovered("Lindqvist")}
    table.roll(actor="Rooftop sniper", kind="fire", **shot, dice=HIT, secret=False)
    table.do("end")
    seen = scores(streamed(cast.player, table.url)["summary"])
    assert (seen["Vasquez"], seen["Guard 1"]) == ([1, 0, 1, 1, 0], [0, 0, 0, 0, 1])
    assert (seen["Guard 2"], seen["Lindqvist"]) == ([0, 0, 0, 0, 0], [0, 0, 0, 0, 1])
    assert "Rooftop sniper" not in seen
    assert scores(sent(screen)["scores"]) == seen
    assert scores(cast.gm.get(table.url).text)["Guard 2"] == [1, 0, 0, 0, 0]

    table.do("undo")
    assert streamed(cast.player, table.url)["summary"] == ""
    table.do("undo")
    table.do("end")
    assert scores(streamed(cast.player, table.url)["summary"])["Lindqvist"] == [0, 0, 0, 0, 0]


def test_the_players_summary_marks_the_fallen(cast, table):
    table.do("wound", fighter="Guard 1", level="kill", location="head")
    table.do("end")
    assert 'Guard 1 <span class="tag bad">' in streamed(cast.player, table.url)["summary"]


def test_the_screen_has_room_for_the_party_and_the_busiest_of_a_crowd(cast, table, screen):
    table.do("copies", template=Character.objects.get(name="Guard").number, count=10, side="enemies")
    last = table.fight.present[-1].label
    table.do("wound", fighter=last, level="light", location="leg")
    table.do("end")
    shown = sent(screen)["scores"]
    assert len(scores(shown)) == 12
    assert {"Vasquez", "Okafor", "Lindqvist", last} <= set(scores(shown))
    assert "and 4 more" in shown
    assert len(scores(streamed(cast.player, table.url)["summary"])) == 16


def test_the_last_result_is_found_behind_many_other_entries(table, screen, monkeypatch):
    monkeypatch.setattr(tail, "PUBLIC", 2)
    table.roll(actor="Vasquez", kind="fire", target="Guard 1", dice=MISS)
    for posture in ("kneeling", "lying", "standing"):
        table.do("posture", fighter="Guard 1", posture=posture)
    assert "Vasquez fires at Guard 1" in sent(screen)["results"]


def test_a_roll_costs_the_screen_few_queries(table, screen, django_assert_max_num_queries):
    sent(screen)
    table.roll(actor="Vasquez", kind="fire", target="Guard 1", dice=MISS)
    campaign = Campaign.objects.get()
    with django_assert_max_num_queries(2):
        assert "Vasquez fires" in table_parts(campaign)["results"]
