"""Django draws a missing attribute as nothing. On one of the engine's values that is a fault, so the test fails."""

import logging

import pytest


@pytest.fixture(autouse=True)
def _no_missing_attributes(monkeypatch):
    missing = set()

    def note(record):
        name, owner = (*getattr(record.exc_info[1], "params", ()), None, None)[:2]
        if type(owner).__module__.startswith(("combat.engine.state", "combat.rules")):
            missing.add(f"{record.args[1]}: {type(owner).__name__} has no {name}")
        # Dropped, or pytest would format a traceback and the whole context for every variable that is not set.
        return False

    logger = logging.getLogger("django.template")
    logger.setLevel(logging.DEBUG)
    monkeypatch.setattr(logger, "filters", [note])
    yield
    assert not missing
