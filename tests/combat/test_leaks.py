"""Two fights that differ only in secrets send a player the same bytes."""

from difflib import unified_diff

import pytest

from tests.combat import twins


def differences(plain, secretive):
    found = {}
    for where in {**plain, **secretive}:
        one, other = plain.get(where, ""), secretive.get(where, "")
        if one != other:
            found[where] = "\n".join(list(unified_diff(one.splitlines(), other.splitlines(), n=0))[2:12])
    return found


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_secrets_change_no_byte_that_a_player_is_sent(cast, seed):
    plain, secretive = twins.both_runs(cast, seed)
    assert "Vasquez collides with Guard 1." in plain["/c/demo/encounters/1/log.md {}"]
    found = differences(plain, secretive)
    assert not found, "\n\n".join(f"{where}\n{diff}" for where, diff in found.items())


def test_the_comparison_notices_what_is_no_secret(cast):
    found = differences(*twins.both_runs(cast, 1, public=[twins.pass_on], secrets=[twins.take_back]))
    assert {"/c/demo/encounters/1/log.csv {}", "at the end: encounters/1/live/ log"} <= set(found)
