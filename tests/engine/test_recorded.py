"""The engine plays 200 seeded fights as it did when they were recorded."""

import json
import os
from pathlib import Path

import pytest

from tests.engine.recorded import AT_THE_TABLE, ON_TACTICS, at_the_table, digest, on_tactics
from tests.samples import long_after_first

RECORD = Path(__file__).with_name("recorded.json")
PARTS = 4


def check(seed, outcome):
    digests = json.loads(RECORD.read_text())
    if os.environ.get("KNOCKDOWN_RECORD"):
        digests[str(seed)] = digest(outcome)
        RECORD.write_text(json.dumps(digests, indent=0) + "\n")
    assert digest(outcome) == digests[str(seed)], f"seed {seed}"


@pytest.mark.long
@pytest.mark.parametrize("part", range(PARTS))
def test_random_presses_and_corrections_come_to_the_same(armed, part):
    for seed in AT_THE_TABLE[part::PARTS]:
        check(seed, at_the_table(armed, seed))


@pytest.mark.parametrize("part", long_after_first(range(PARTS)))
def test_a_battle_on_tactics_comes_to_the_same_with_a_log_and_without(armed, part):
    for seed in ON_TACTICS[part::PARTS]:
        logged = on_tactics(armed, seed)
        check(seed, logged)
        assert on_tactics(armed, seed, keeps_log=False)["played"] == logged["played"], f"seed {seed}"
