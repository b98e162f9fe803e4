"""A view reads the fight and validates its form first. The service that it then calls gets plain values."""

import sys
from contextlib import contextmanager

import pytest

from campaign.models import Character
from combat.services import commands, rolls
from combat.web.encounter.action import action
from combat.web.encounter.commands import COMMANDS
from tests.phone import Phone, answer, request_keys, set_campaign
from tests.server import form_values
from tests.table import Table, text_of


def package_of(frame):
    return ".".join(frame.f_globals.get("__name__", "").split(".")[:2])


@contextmanager
def callbacks():
    """Collects the functions of combat.web that run inside a service."""
    found, services = set(), []

    def watch(frame, event, _):
        if event == "call":
            if package_of(frame) == "combat.services":
                services.append(frame)
            elif services and package_of(frame) == "combat.web":
                found.add(frame.f_code.co_qualname)
        elif event == "return" and services and services[-1] is frame:
            services.pop()

    sys.setprofile(watch)
    try:
        yield found
    finally:
        sys.setprofile(None)


def test_the_watch_finds_a_callback(table, monkeypatch):
    monkeypatch.setitem(COMMANDS, "party", COMMANDS["party"]._replace(run=action))
    with callbacks() as found:
        table.do("party")
    assert "action" in found


def test_no_command_runs_a_function_of_a_view():
    assert {spec.run.__module__.split(".")[1] for spec in COMMANDS.values()} == {"engine", "services"}


@pytest.mark.long
def test_no_view_runs_inside_a_service_of_the_gms(cast, mapped):
    with callbacks() as found:
        mapped.take("Vasquez", "Wait")
        mapped.do("undo")
        mapped.do("place", fighter="Vasquez", place="3,5", throw="typed")
        mapped.do("copies", template="none", status=422)
        mapped.roll(actor="Guard 1", target="Okafor", dice={"attack": [2]})
        mapped.roll(entry=mapped.last.number, dice={"attack": [1]})
        mapped.do("call", fighter="Guard 2")
        mapped.post("play/", {"one": "on"})
        mapped.post("edit/", {"name": "Another name", "range_m": 10}, 302)
        mapped.post("duplicate/", {}, 302)
        mapped.post("forecast/apply/", {"kind": "Guard", "count": 4}, 302)
        rehearsal = mapped.post("forecast/rehearse/", {"run": 3}, 302)["Location"].split("/")[-2]
        Table(cast.gm, number=rehearsal).post("forecast/step/", {"run": 3})
    assert found == set()


def test_no_view_runs_inside_a_service_of_a_players(cast, mapped):
    set_campaign(players_act="approved")
    phone, shot = Phone(cast.player), {"target": "Guard 1", "die0": "2"}
    with callbacks() as found:
        phone.act("move", place="3,5")
        phone.post("withdraw/")
        phone.act("move", place="3,5")
        answer(mapped, decline="on")
        phone.act("move", place="3,5")
        answer(mapped, throw="typed")
        phone.act("fire-1", **shot)
        edited = cast.gm.get(mapped.url + "requests/edit/", {"request": request_keys(mapped)[0]})
        mapped.post("roll/", {**form_values(edited.text), "mode": "roll"})
        phone.post("block/", 422)
    assert found == set()


@pytest.fixture
def meanwhile(monkeypatch):
    """Makes something happen after a view has validated its form, and before the service takes the lock."""

    def before(module, name, happen):
        service = getattr(module, name)

        def late(*arguments):
            happen()
            return service(*arguments)

        monkeypatch.setattr(module, name, late)

    return before


def test_a_field_that_was_not_chosen_follows_a_move_made_just_before_the_lock(cast, mapped, meanwhile):
    shot = {"actor": "Guard 1", "target": "Vasquez"}
    before = mapped.form(**shot)["range_m"]
    meanwhile(rolls, "roll", lambda: Phone(cast.player).act("move", place="4,5"))
    mapped.roll(**shot, dice={"attack": [1]})
    after = mapped.form(**shot)["range_m"]
    assert before != after
    assert float(mapped.last.story.situation.range_m) == float(after[0])


def test_a_template_deleted_just_before_the_lock_is_not_copied(cast, table, meanwhile):
    template = Character.objects.filter(kind="template").earliest("number")
    present = len(table.fight.present)
    meanwhile(commands, "execute", lambda: cast.gm.post(f"/c/demo/delete/character/{template.number}/"))
    refused = table.do("copies", template=template.number, count=1, side="enemies", status=422)
    assert "has been deleted" in text_of(refused)
    assert len(table.fight.present) == present


def test_a_repeat_is_answered_as_done_though_its_form_no_longer_fits(table):
    sent = {"fighter": table["Guard 1"].number, "token": "once", "revision": table.encounter.revision}
    table.post("do/remove/", sent)
    revision = table.encounter.revision
    table.post("do/remove/", sent)
    assert table.encounter.revision == revision


def test_a_stale_page_hears_of_that_before_an_error_in_its_form(table):
    roll, revision = table.form(actor="Guard 2", target="Guard 1"), table.encounter.revision
    gone = table["Guard 1"].number
    table.do("remove", fighter=gone)
    table.post("roll/", roll, 409)
    table.do("knock_down", fighter=gone, revision=revision, status=409)
    table.post("forecast/step/", {"run": "x", "revision": revision}, 409)
    table.do("knock_down", fighter=gone, status=422)
