"""Changes to the sample campaign from outside a fight, for the tests of what they reach."""

from campaign.models import Character, Weapon
from combat.engine.state.ledger import read
from combat.services import armoury
from tests.table import text_of

VASQUEZ = 5
SHEET = f"/c/demo/characters/{VASQUEZ}/"
HEAD = {"attack": [9], "location": [1]}
MISS = {"attack": [2]}


def delete(cast, row):
    return text_of(cast.gm.post(f"/c/demo/delete/{row.key.replace(':', '/')}/", follow=True))


def restore(cast, row):
    return text_of(cast.gm.post(f"/c/demo/restore/{row.key.replace(':', '/')}/", follow=True))


def vasquez():
    return Character.objects.get(number=VASQUEZ)


def rifle():
    return Weapon.objects.get(name="Assault rifle")


def amend(cast, item, **values):
    armoury.edit(cast.campaign, item, values, "gm")


def rename(cast, name):
    assert cast.gm.post(f"{SHEET}edit/", {"name": name}).status_code == 302


def click(cast, status=200, **what):
    reply = cast.gm.post(f"{SHEET}equipment/", what)
    assert reply.status_code == status, text_of(reply)
    return text_of(reply)


def state(*tables):
    rows = [row for table in tables for row in table.fight.entities().values()]
    return {row.key: [read(row, field) for field in ("removed", *row.TRACKED)] for row in rows}


def place(table, label, column, row):
    table.do("place", fighter=label, place=f"{column},{row}")
