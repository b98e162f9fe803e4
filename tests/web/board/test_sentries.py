"""Sentries through the GM's page and the players' phones."""

import re

import pytest

from campaign.models import Character, PlayersAct
from campaign.services import members, writing
from combat.geometry.hexes import Hex
from tests.conftest import signed_in
from tests.phone import Phone, answer, give, set_campaign
from tests.snapshot import Snapshot
from tests.table import Table, text_of


def lay_out(table, guards):
    """On bare ground, the party stands in the south, and unaware guards at each (hex, facing)."""
    table.do("undo")
    for figure in table.fight.present:
        if not figure.is_players:
            table.do("remove", fighter=figure.number)
    table.do("map", columns=30, rows=24, hex_m=2)
    table.do("fog", fog="sight", sight_m=20)
    table.do("follow_map", on="on")
    for label, place in (("Vasquez", "5,20"), ("Okafor", "7,20"), ("Lindqvist", "9,22")):
        table.do("place", fighter=label, place=place)
    return post(table, guards)


def post(table, guards):
    template = Character.objects.get(name="Soldier").number
    table.do("copies", template=template, count=len(guards), side="enemies", unaware="on")
    added = [figure.number for figure in table.fight.present[-len(guards) :]]
    for number, (place, facing) in zip(added, guards, strict=True):
        table.do("place", fighter=number, place=place)
        table.do("face", fighter=number, facing=facing)
    return added


@Snapshot
def _outpost(table):
    _, far = lay_out(table, [("5,12", 3), ("25,2", 0)])
    table.do("patrol", fighters=far, route="25,2 15,2")
    table.do("start")


@pytest.fixture
def guard(table):
    """The number of a sentry who looks at the party. Another, far off, is out of its sight."""
    _outpost.load(table)
    return table.number_of("Soldier 1")


def last_notice(table):
    return next(entry for entry in table.encounter.entries.order_by("-number") if entry.story.situation)


def test_players_see_the_arcs_of_those_whom_they_see_and_no_route(cast, table, guard):
    gms, players = (client.get(table.url).text for client in (cast.gm, cast.player))
    assert (gms.count('class="gaze'), gms.count('class="patrol concealed"')) == (2, 1)
    assert (players.count('class="gaze'), players.count("patrol")) == (1, 0)
    assert "Advance patrols" in gms
    assert "Exploring" in players


def test_the_chance_is_shown_to_both_and_real_dice_decide_in_one_undo(cast, table, guard):
    chance = "90% chance of being noticed by Soldier 1."
    assert chance in Phone(cast.player).sees(place="5,18")
    preview = cast.gm.get(table.url + "path/", {"fighters": table["Vasquez"].number, "place": "5,18"}).json()
    assert (preview["warning"], preview["rolls"]) == (chance, True)

    move = {"fighter": "Vasquez", "place": "5,18", "throw": "typed"}
    assert "Soldier 1 may notice Vasquez. 90% to notice" in text_of(table.do("place", **move))
    table.do("place", **move, **{"fire1-die-task-0": "2"})
    assert (table["Vasquez"].hex, table.encounter.exploring) == (Hex(5, 19), False)
    assert "Soldier 1 notices Vasquez, and is alert." in table.log()
    assert "notice" not in table.log(cast.player)
    table.do("undo")
    assert (table["Vasquez"].hex, table.encounter.exploring, table["Soldier 1"].unaware) == (Hex(5, 20), True, True)


def test_a_notice_roll_is_corrected_like_any_other(cast, table, guard):
    table.do("place", fighter="Vasquez", place="5,16", throw="typed", **{"fire1-die-task-0": "1"})
    table.roll(entry=last_notice(table).number, dice={"task": [5]}, dim=True, mode="dice")
    assert table["Soldier 1"].unaware
    table.roll(entry=last_notice(table).number, dice={"task": [6]}, mode="dice")
    assert last_notice(table).secret
    table.do("replay")
    assert (table["Vasquez"].hex, table.up) == (Hex(5, 19), ("Vasquez", 6))
    assert "notice" not in table.log(cast.player)


@pytest.mark.parametrize("players_act", [PlayersAct.APPROVED, None])
def test_players_explore_at_once_and_a_quiet_kill_lets_them_go_on(cast, table, guard, players_act):
    friend = signed_in("friend")
    members.join(cast.campaign, friend.user)
    give("Okafor", friend)
    table.do("face", fighter=guard, facing=0)
    if players_act:
        set_campaign(players_act=players_act)
    phones, revision = (Phone(cast.player), Phone(friend)), table.encounter.revision
    shown = [phone.fields() for phone in phones]
    for phone, fields, place in zip(phones, shown, ("5,13", "7,14"), strict=True):
        phone.post("act/", **fields, deed="move", place=place)
    for _ in phones if players_act else ():
        answer(table)
    assert [table[label].hex for label in ("Vasquez", "Okafor")] == [Hex(5, 13), Hex(7, 14)]
    if not players_act:
        table.do("patrols", revision=revision)

    assert "Surprise +5" in phones[0].sees(deed="melee-2", target="Soldier 1")
    assert "This is heard for 100 m." in phones[0].sees(deed="fire-1", target="Soldier 1")
    assert "End action" not in phones[0].sees()
    table.do("wound", fighter=guard, level="light", location="leg")
    table.roll(actor="Vasquez", kind="melee", target="Soldier 1", dice={"attack": [1], "fumble": [1]})
    assert "Soldier 1 is alerted by the attack." in table.log(friend)
    assert not table.encounter.exploring
    table.do("wound", fighter=guard, level="kill", location="head")
    assert table.encounter.exploring


def test_an_attack_with_real_dice_asks_for_those_of_a_sentry_who_sees_it(table, guard):
    task = {"actor": "Vasquez", "kind": "task", "dice": {"task": [5]}, "mode": "dice"}
    assert "Soldier 1 may notice Vasquez." in text_of(table.roll(**task))
    table.roll(**task, throw="typed", **{"fire1-die-task-0": "1"})
    assert [die.face for die in last_notice(table).story.result.dice] == [1]


def test_a_bad_route_is_refused_by_its_cause(table, guard):
    for route, why in (("5,12 99,2", "Waypoint 2 is no place"), ("1,1 2,2 " * 26, "at most 50 waypoints")):
        assert why in text_of(table.do("patrol", 422, fighters=guard, route=route.strip()))


def test_a_duplicate_has_the_sentries_as_they_were_at_the_start(cast, table, guard):
    table.do("awareness", fighters=guard)
    table.post("duplicate/", {}, status=302)
    copy = Table(cast.gm, number=table.campaign.counters["encounter"])
    table.do("end")
    copy.do("start")
    assert copy.encounter.exploring
    assert [figure.patrol for figure in copy.fight.present if figure.unaware] == [(), (Hex(25, 2), Hex(15, 2))]


def test_an_arc_does_not_tell_players_who_has_night_sight(cast, table, guard):
    def arcs():
        return [re.findall(r'class="watched" d="([^"]*)"', one.get(table.url).text) for one in (cast.gm, cast.player)]

    writing.edit(cast.campaign, table.character("Vasquez"), {"night_sight": True})
    table.do("time_of_day", time_of_day="night")
    gms, players = arcs()
    writing.edit(cast.campaign, table.character("Soldier 1"), {"night_sight": True})
    assert [now == before for now, before in zip(arcs(), (gms, players), strict=True)] == [False, True]


def test_with_no_map_the_gm_rolls_for_a_sentry_from_the_form(table, guard):
    table.do("unmap")
    choice = {"actor": "Soldier 1", "kind": "notice", "dim": True}
    assert "50% to notice" in table.preview(**choice)
    table.roll(**choice, dice={"task": [6]})
    assert (table["Soldier 1"].unaware, last_notice(table).secret) == (False, True)


def test_the_downloaded_log_tells_of_a_patrols_walk_once(table, guard):
    table.do("patrols")
    log = table.client.get(table.url + "log.md").content.decode()
    assert log.count("walks on.") == 1
    assert "no attacks" not in log


def test_undo_names_a_move_that_a_sentry_rolled_for(cast, table, guard):
    phone = Phone(cast.player)
    phone.post("act/", **phone.fields(), deed="move", place="5,19")
    assert "notice" in table.log()
    table.do("undo")
    assert re.search(r"Undid entries \d+ to \d+: Vasquez walks 2 m", table.log())
