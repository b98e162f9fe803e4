"""Moving tokens through the page's routes."""

import re

from combat.engine.actions.move import Move
from combat.engine.play import play
from combat.geometry import hexsets
from combat.geometry.hexes import Hex
from combat.services.fights import Submission, perform
from combat.web.board.hexmap import border
from combat.web.encounter.tracker import tracker
from tests.engine.players import state_of
from tests.table import text_of


def asked(table, *labels, **query):
    fighters = " ".join(str(table[label].number) for label in labels)
    return table.client.get(table.url + "path/", {"fighters": fighters, **query}).json()


def together(table, *labels, **values):
    return table.do("place_group", fighters=" ".join(str(table[label].number) for label in labels), **values)


def test_the_path_says_what_a_drop_would_do(mapped):
    assert asked(mapped, "Vasquez", place="2,8")["label"] == "Walk 6 m"
    assert [ring["gait"] for ring in asked(mapped, "Vasquez")["reach"]] == ["walk", "run"]
    mapped.do("place", fighter="Vasquez", place="2,8")
    assert asked(mapped, "Vasquez", place="2,4")["label"] == "Run 8 m (14 m in all)"
    assert asked(mapped, "Vasquez", place="13,4")["warning"].startswith("A wall is in the way.")
    assert asked(mapped, "Vasquez", place="8,7")["label"] == "Charge Guard 2, 10 m"
    assert asked(mapped, "Vasquez", place="99,99")["kind"] == "refused"
    assert asked(mapped, "Okafor", place="3,4")["label"] == "Reposition 4 m"
    assert asked(mapped, "Okafor")["reach"] == []
    for bad in ({}, {"fighters": "999"}, {"fighters": "1 x"}, {"fighters": "1", "place": "1"}):
        assert mapped.client.get(mapped.url + "path/", bad).status_code == 422


def test_the_warning_tells_a_closed_door_from_a_wall(mapped):
    assert asked(mapped, "Vasquez", place="13,4")["warning"] == "A wall is in the way. Opening a door would give a way."
    mapped.paint_solid(" ".join(f"5,{row}" for row in range(mapped.encounter.rows)))
    assert asked(mapped, "Vasquez", place="13,4")["warning"] == "A wall is in the way."


def test_a_figure_is_offered_the_door_beside_him(mapped):
    assert asked(mapped, "Vasquez")["door"] is None
    mapped.paint_door("2,6")
    site = mapped.fight.site
    mapped.do("place", fighter="Okafor", place=next(iter(hexsets.members(site.beside(site.doors[1])))).name)
    for label, command in (("Vasquez", "door"), ("Okafor", "thin_door")):
        for is_open, said in ((False, "A door opens."), (True, "A door closes.")):
            door = asked(mapped, label)["door"]
            assert (door["open"], door["command"]) == (is_open, command)
            mapped.do(command, **door["values"])
            assert mapped.last.story.words == (said,)
    mapped.do("place", fighter="Okafor", place="8,4")
    assert asked(mapped, "Okafor")["door"]["values"] == {"door": 1}


def test_the_tracker_tags_only_unusual_movement(mapped):
    def tagged():
        tags = re.findall(r'class="tag[^"]*">\s*(\w+)', str(tracker(mapped.fight, mapped.fight.turn())))
        return [tag for tag in tags if tag in ("stationary", "walking", "running")]

    assert tagged() == []
    mapped.do("place", fighter="Vasquez", place="2,8")
    assert tagged() == ["walking"]
    mapped.do("place", fighter="Vasquez", place="2,4")
    assert tagged() == ["running"]
    # Off the map, walking is what is usual.
    mapped.do("place", fighter="Okafor")
    mapped.do("movement", fighter="Okafor", movement="stationary")
    assert tagged() == ["running", "stationary"]


def test_a_drag_needs_no_declaring_and_is_undone_whole(mapped, cast):
    before = state_of(mapped.fight)
    assert "Target stationary +4" in mapped.preview()
    mapped.do("place", fighter="Vasquez", place="8,3")
    assert "Firer running −1" in mapped.preview()
    assert "Firer running" not in mapped.preview(attacker_movement="walking")
    assert "Vasquez runs 12 m." in mapped.log(cast.player)
    mapped.do("undo")
    assert state_of(mapped.fight) == before
    mapped.do("place", fighter="Vasquez", place="8,3", reposition="true")
    assert "Firer running" not in mapped.preview()


def test_the_switch_is_under_scene(mapped):
    assert "Follows the map" in text_of(mapped.client.get(mapped.url + "dialog/scene/"))
    mapped.do("follow_map", on="false")
    assert "stationary" not in mapped.preview()
    mapped.do("undo")
    assert "Target stationary" in mapped.preview()


def test_several_figures_are_one_entry_and_one_undo_to_the_tray_and_from_it(mapped):
    guards = ("Guard 1", "Guard 2")
    together(mapped, *guards)
    assert [mapped[label].hex for label in guards] == [None, None]
    before, entries = state_of(mapped.fight), mapped.encounter.entries.count()
    together(mapped, *guards, place="4,3")
    assert all(mapped[label].hex for label in guards)
    assert mapped.encounter.entries.count() == entries + 1
    mapped.do("undo")
    assert state_of(mapped.fight) == before


def test_players_do_not_learn_who_stopped_a_move(mapped, cast):
    vasquez, guard = mapped["Vasquez"].number, mapped["Guard 1"].number
    mapped.do("hide", fighter="Guard 1", hidden="on")
    mapped.do("details", fighter="Guard 1", label="Lurker", side="enemies", size_m=2, speed_m=0)
    move = Move(actor=vasquez, place=Hex(7, 4), ignoring=[guard])
    perform(Submission(cast.campaign, 1, "player"), lambda fight: play(fight, move))
    assert "Vasquez is stopped by Lurker." in mapped.log()
    assert "Vasquez walks 8 m." in mapped.log(cast.player)
    assert "Lurker" not in mapped.log(cast.player)


def test_a_border_goes_round_the_rim_alone():
    assert border(hexsets.of([Hex(0, 0)])) == "M10 0 30 0 40 17 30 35 10 35 0 17z"
    assert border(hexsets.whole(20, 20)).count("M") == 1
