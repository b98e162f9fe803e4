"""A player is sent the same bytes whether or not unseen sentries patrol, and roll to notice him."""

import pytest
from django.db import transaction

from tests.knowledge.twins import Run
from tests.web.board.test_sentries import lay_out, post

FAILS = {"throw": "typed", **{f"fire{roll}-die-task-0": "1" for roll in range(1, 9)}}


def sneak(run):
    table = run.table
    lay_out(table, [("5,12", 0)])
    if run.with_secrets:
        # One watches the party from hiding, and one walks beyond its sight.
        watcher, walker = post(table, [("12,16", 4), ("25,2", 0)])
        table.do("hide", fighter=watcher, hidden="on")
        table.do("condition", fighter=watcher, name="drowsy", modifier=-20, applies="rolls")
        table.do("patrol", fighters=walker, route="25,2 15,2")
    table.do("start")
    steps = [
        lambda: run.note_reply("explores", run.phone.act("move", place="5,16")),
        lambda: table.do("patrols", **FAILS),
        lambda: table.do("place", fighter="Okafor", place="9,15", **FAILS),
        lambda: table.do("undo"),
        lambda: table.do("start_count"),
        lambda: run.note_reply("moves", run.phone.act("move", place="5,14")),
        lambda: run.note_reply("ends", run.phone.act("end")),
        lambda: [table.do("next") for _ in range(5)],
    ]
    for number, step in enumerate(steps):
        step()
        run.hear_streams(number)
        run.received[f"{number}: a move"] = run.phone.panel(place="9,17").text
    run.visit_every_route()
    table.do("end")
    run.hear_streams("after the end")
    return table.log().count("does not notice") + table.log(page=2).count("does not notice")


@pytest.mark.long
def test_unseen_sentries_and_their_rolls_send_a_player_nothing(cast):
    received, rolls = [], []
    for with_secrets in (False, True):
        with transaction.atomic():
            run = Run(cast, with_secrets)
            rolls.append(sneak(run))
            received.append(run.received)
            transaction.set_rollback(True)
    assert rolls[0] == 0 < rolls[1]
    assert received[0] == received[1]
