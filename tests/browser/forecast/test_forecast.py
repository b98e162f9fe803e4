"""From a running fight to its forecast, another count of guards, and a typical run."""

import signal
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.screen import opened, unfold
from tests.server import SEEDED, wait_until


def children_of(process):
    """Empty on a system with no /proc."""
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [Path("/proc", child) for listed in lists for child in listed.read_text().split()]


def has_ended(child):
    try:
        return "zombie" in (child / "status").read_text()
    except OSError:
        return True


@pytest.mark.long
def test_a_forecast_sharpens_stops_and_leads_to_a_rehearsal(server, window):
    server.demo().start(program=SEEDED)
    gm = opened(window("gm"))
    gm.get_by_role("button", name="Scene").click()
    unfold(gm, "Map and fog")
    # Where nobody can move, nearly every fight is a draw, and a typical win is long in coming.
    gm.get_by_role("button", name="Follows the map").click()
    expect(gm.get_by_role("button", name="Follows the map")).to_have_attribute("aria-pressed", "true")
    gm.get_by_role("link", name="Forecast").click()
    expect(gm.locator("#wins")).to_contain_text("Party", timeout=60_000)
    expect(gm.locator("#what-if-1")).to_contain_text("%", timeout=60_000)
    gm.get_by_role("button", name="Stop").click()
    audit(gm)
    stopped_at = gm.locator("#progress").inner_text()
    gm.get_by_role("button", name="Go on").click()
    expect(gm.locator("#progress")).not_to_have_text(stopped_at, timeout=60_000)

    gm.get_by_role("button", name="Apply 1 × Guard").click()
    expect(gm.get_by_role("status")).to_contain_text("now has 1 × Guard")
    gm.locator("button[name=run]").first.click(timeout=60_000)
    expect(gm.locator("#bar")).to_contain_text("rehearsal")
    version = gm.locator("#version").text_content()
    gm.get_by_role("button", name="Step").click()
    expect(gm.locator("#version")).not_to_have_text(version)
    audit(gm)

    children = children_of(server.process)
    server.stop(signal.SIGTERM)
    wait_until(lambda: all(map(has_ended, children)), "the pool to end")
    assert "Traceback" not in server.output
    assert "leaked" not in server.output
