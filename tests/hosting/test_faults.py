"""The real server under concurrent writers, a kill and a Ctrl-C."""

import json
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException

import pytest

from tests.server import Visitor, form_values, next_parts, revision_in, wait_until

FIGHT = "/c/demo/encounters/1/"
TRUCK = 9


@pytest.fixture
def gm(server):
    return Visitor(server.demo().start()).sign_in("gm")


def shot(gm, token):
    """A hit on the truck: it uses a round and logs an entry, and can be repeated without end."""
    form = form_values(gm.get(f"{FIGHT}form/?actor=1&kind=fire&target={TRUCK}")[1])
    return form | {"token": token, "die-attack-0": 9, "own_attacker_label": token, "own_attacker_value": 1}


def shots_and_rounds(gm):
    fired = re.findall(r"\+1 (shot-[\d-]+)", gm.get(FIGHT + "log.csv")[1])
    return fired, int(re.search(r"Edit Vasquez.*?Assault rifle (\d+)/60", gm.get(FIGHT)[1], re.DOTALL)[1])


@pytest.mark.long
@pytest.mark.postgresql
def test_eight_clients_with_repeated_tokens_lose_and_duplicate_nothing(gm, server):
    def client(number):
        visitor, statuses = gm.twin(), set()
        for count in range(4):
            # Each token is shared by two clients, and each of them sends it again after it is accepted.
            values = shot(visitor, f"shot-{number // 2}-{count}")
            while (reply := visitor.post(FIGHT + "roll/", **values))[0] == 409:
                values["revision"] = revision_in(reply[1])
            statuses |= {reply[0], visitor.post(FIGHT + "roll/", **values)[0]}
        return statuses

    with ThreadPoolExecutor(8) as pool:
        assert set().union(*pool.map(client, range(8))) == {200}
    fired, rounds = shots_and_rounds(gm)
    assert sorted(fired) == [f"shot-{pair}-{count}" for pair in range(4) for count in range(4)]
    assert rounds == 60 - 16
    assert "Traceback" not in server.output


@pytest.mark.long
@pytest.mark.postgresql
def test_a_kill_in_mid_fight_loses_no_acknowledged_roll_and_leaves_none_half_applied(gm, server):
    acknowledged = []

    def fire(visitor, wave):
        for count in range(25):
            try:
                if visitor.post(FIGHT + "roll/", **shot(visitor, f"shot-{wave}-{count}"))[0] == 200:
                    acknowledged.append(f"shot-{wave}-{count}")
            except (OSError, HTTPException):
                return

    for wave in (1, 2):
        firing = [threading.Thread(target=fire, args=(gm.twin(), f"{wave}{n}")) for n in range(2)]
        for thread in firing:
            thread.start()
        wait_until(lambda wave=wave: len(acknowledged) >= 5 * wave, "some rolls")
        server.stop(signal.SIGKILL)
        for thread in firing:
            thread.join()
        server.start()
        fired, rounds = shots_and_rounds(gm)
        assert set(acknowledged) <= set(fired)
        assert rounds == 60 - len(fired)


def test_streams_follow_the_fight_end_for_a_removed_member_and_do_not_hold_up_ctrl_c(gm, server):
    own, theirs = gm.stream(FIGHT), Visitor(server).sign_in("player").stream(FIGHT)
    assert "You are up" in next_parts(theirs)
    revision = int(json.loads(next_parts(own))["version"].split("-")[0])

    gm.post(FIGHT + "do/note/", text="A secret", revision=revision)
    assert "A secret" in next_parts(own)
    gm.post(FIGHT + "do/next/", revision=revision + 1)
    assert "Okafor is up" in next_parts(theirs), "the secret must not have sent an update of its own"

    gm.post("/c/demo/members/2/", role="none")
    assert next_parts(theirs) is None

    server.stop(signal.SIGINT)
    # A stream that was cut off, not closed, would raise here, and uvicorn would log its timeout.
    own.read()
    assert server.process.returncode == 0
    assert "ERROR" not in server.output
