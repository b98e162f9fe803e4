"""Edits made at the same moment, and by another process."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from tests.rulebook.editor import filled
from tests.server import Visitor

TACKLE_AT_33 = """
from decimal import Decimal
from combat.models import Rulebook
from combat.rulebook.store import in_force
from combat.services.rulebooks import save_rulebook
from tests.rulebook.editor import with_row
record = Rulebook.objects.get(campaign__slug="demo")
save_rulebook(record, with_row(in_force(record).book, "numbers", "tackle_speed", value=Decimal(33)), "gm", "Faster")
"""


def test_simultaneous_edits_all_land_and_one_from_another_process_counts_at_once(server):
    gm = Visitor(server.demo().start()).sign_in("gm")
    reply = gm.twin().open("POST", "/c/demo/house-rules/", {"go": 1})
    url = reply.headers["Location"].removesuffix("change/") + "tables/fire_modifiers/"
    page = SimpleNamespace(content=gm.get(url)[1].encode())
    forms = [filled(page, add=[{"label": f"Smoke {depth}", "value": -depth}]) for depth in range(1, 5)]
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(lambda form: gm.twin().post(url, **form)[0], forms)) == {302}
    form = gm.get("/c/demo/encounters/1/form/")[1]
    assert all(f"Smoke {depth} −{depth}" in form for depth in range(1, 5))

    collide = "/c/demo/encounters/1/form/?kind=collision"
    assert "speed 14" in gm.get(collide)[1]
    server.manage("shell", "-c", TACKLE_AT_33)
    assert "speed 33" in gm.get(collide)[1]
