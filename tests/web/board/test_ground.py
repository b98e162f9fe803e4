"""The sample raid as it is shipped: what the GM and a player are told of cover, climbs and falls."""

import pytest

from combat.engine.board.ground import Ground
from combat.engine.forecast import forecast
from combat.geometry.hexes import Hex
from combat.services import rolls, sample
from tests.engine.field import Always
from tests.flat import SHIPPED
from tests.phone import Phone
from tests.table import Table, text_of


@pytest.fixture
def raid(cast, monkeypatch):
    monkeypatch.setattr(sample, "RAID", SHIPPED)
    return Table(cast.gm, sample.create_raid(cast.gm.user, cast.player.user).slug)


@pytest.fixture
def phone(cast, raid):
    return Phone(cast.player, raid.url)


def test_the_sniper_has_a_shot_the_water_is_water_and_the_fight_ends(raid):
    fight = raid.fight
    sniper, party = fight.figure(raid["Rooftop sniper"].number), fight.present[:3]
    assert fight.site.layout.floor(sniper.hex) == 3
    assert all(Ground(fight).sees(sniper, figure) for figure in party)
    assert Ground(fight).has_no_floor(Hex(0, 4))
    assert forecast.play_runs(forecast.opening(fight), 1, range(20)).wins("draw") <= 1


def test_the_gm_sees_the_cover_sets_it_aside_and_the_log_tells_of_it(raid, cast):
    guard = raid["Guard 1"].number
    odds = raid.preview(target="Guard 1")
    assert "Low wall 2 : lower torso, leg, foot" in odds
    assert "Hits cover 36%" in odds
    assert "Hits cover" not in raid.preview(target="Guard 1", waived=f"{guard}:cover")
    raid.roll(target="Guard 1", dice={"attack": [9], "location": [8]})
    for client in (cast.gm, cast.player):
        assert "It hits the low wall in front of Guard 1's leg." in raid.log(client)
    entry = raid.last.number
    raid.roll(entry=entry, waived=f"{guard}:cover")
    assert [wound.location for wound in raid["Guard 1"].sheet.wounds] == ["leg"]


def test_a_hit_on_cover_is_not_counted_as_a_hit(raid, monkeypatch):
    monkeypatch.setattr(rolls, "RNG", Always(8))
    raid.roll(target="Guard 1", mode="all")
    assert "Vasquez acts: 3 shots, 0 hits." in raid.log()
    raid.roll(actor="Vasquez", kind="area_fire", target="Guard 1")
    assert "no hits" in raid.log()


def test_a_blast_says_what_each_figure_is_behind(raid):
    raid.do("place", fighter="Lindqvist", place="2,6", reposition="on")
    grenade = next(weapon for weapon in raid["Lindqvist"].weapons if weapon.item.blast_m)
    throw = {"actor": "Lindqvist", "kind": "blast", "weapon": grenade.number, "place": "7,5"}
    assert "Guard 1 inner ring · low wall" in raid.preview(**throw)
    assert "inner ring · low wall" not in raid.preview(**throw, waived=raid.uncovered("Guard 1"))


def test_a_roofs_edge_has_one_name_from_above_and_below(raid):
    raid.do("place", fighter="Vasquez", place="7,6", reposition="on")
    assert "Roof's edge" in raid.preview(actor="Vasquez", target="Rooftop sniper")
    assert "Roof's edge" in raid.preview(actor="Rooftop sniper", target="Vasquez")


def test_a_player_sees_what_is_covered_but_not_how_well(raid, phone):
    seen = phone.sees(target="Guard 1")
    assert "90% to hit · 54% clear of cover" in seen
    assert "Low wall: lower torso, leg, foot" in seen
    raid.do("cover", fighter="Guard 1", value=7, covers=["head"])
    strong = phone.panel(target="Guard 1").text
    raid.do("cover", fighter="Guard 1", value=3, covers=["head"])
    assert phone.panel(target="Guard 1").text == strong
    assert "Cover: head" in strong


def test_a_man_who_lies_down_behind_the_wall_is_gone_from_the_phone(raid, phone):
    raid.do("posture", fighter="Guard 1", posture="lying")
    assert "Guard 1" not in phone.sees()
    assert "The low wall hides Guard 1 from Vasquez." in raid.preview(target="Guard 1")


def test_a_move_shows_its_cost_and_who_could_fire_there(raid, phone):
    ahead = phone.sees(place="4,4")
    assert "A climb +5 m: 7 m in all. In the open to Guard 1, Guard 2" in ahead
    roof = phone.sees(place="8,3")
    assert "Higher ground is in the way." in roof
    assert "climbs +" not in roof
    assert "Rooftop" not in ahead
    assert "40% covered from Guard 1" in phone.sees(place="3,5")
    assert "deep water or a chasm is in the way" in phone.sees(place="0,4")
    dragged = raid.client.get(raid.url + "path/", {"fighters": raid["Vasquez"].number, "place": "6,5"}).json()
    assert dragged["detail"].startswith("Rough ground +4 m: 12 m in all. In the open to Guard 1")


def test_a_fall_is_warned_of_and_told(raid, cast):
    raid.do("place", fighter="Vasquez", place="9,2", reposition="on")
    raid.do("place", fighter="Guard 1", place="8,2", reposition="on")
    tackle = {"kind": "collision", "target": "Guard 1", "attacker_tackling": True}
    assert "Knocked back, Guard 1 would fall 3 m." in raid.preview(**tackle)
    raid.roll(**tackle, dice={"collision": [99, 0]})
    assert "Guard 1 is knocked off, and falls 3 m" in raid.log(cast.player)
    raid.do("end")
    assert "Guard 1" in text_of(cast.player.get(raid.url))
