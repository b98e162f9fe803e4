"""The little that these tests do at the table, over real HTTP."""

import uuid

from tests.server import form_values, next_parts, revision_in

ENCOUNTER = "/c/demo/encounters/1/"


def _post(gm, path, values):
    stamp = {"token": uuid.uuid4().hex, "revision": revision_in(gm.get(ENCOUNTER)[1])}
    status, page = gm.post(ENCOUNTER + path, **values | stamp)
    assert status == 200, page
    return page


def note(gm, text):
    _post(gm, "do/note/", {"text": text})


def roll(gm):
    """Vasquez hits the nearest guard in the leg."""
    dice = {"mode": "dice", "die-attack-0": 9, "die-location-0": 8}
    return _post(gm, "roll/", form_values(gm.get(f"{ENCOUNTER}form/")[1]) | dice)


def hears(stream, text):
    while (parts := next_parts(stream)) is not None:
        if text in parts:
            return True
    return False
