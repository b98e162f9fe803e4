import json
from pathlib import Path

import pytest

from combat.rulebook.stock import STOCK
from combat.rules.script import answer

CASES = {
    f"{path.stem}-{number}": line
    for path in sorted((Path(__file__).parent / "cases").glob("*.jsonl"))
    for number, line in enumerate(path.read_text().splitlines(), 1)
}


@pytest.mark.parametrize("line", CASES.values(), ids=CASES)
def test_the_case_gets_its_answer_from_the_given_dice_alone(line):
    expected, got = json.loads(line)["expect"], answer(line, STOCK, rng=None)
    if "refused" in expected:
        assert got["refused"].startswith(expected["refused"])
    else:
        assert {key: got[key] for key in expected} == expected
