"""Django draws a missing attribute as nothing. On one of the engine's values that is a fault, so the test fails."""

import logging

import pytest


class _Missing(logging.Handler):
    def __init__(self):
        super().__init__()
        self.found = set()

    def emit(self, record):
        name, owner = (*getattr(record.exc_info[1], "params", ()), None, None)[:2]
        if type(owner).__module__.startswith(("combat.engine.state", "combat.rules")):
            self.found.add(f"{record.args[1]}: {type(owner).__name__} has no {name}")


@pytest.fixture(autouse=True)
def _no_missing_attributes(monkeypatch):
    logger, handler = logging.getLogger("django.template"), _Missing()
    logger.setLevel(logging.DEBUG)
    monkeypatch.setattr(logger, "handlers", [handler])
    monkeypatch.setattr(logger, "propagate", False)
    yield
    assert not handler.found
