import pytest

from tests.web.encounter.test_encounters import copy_of


@pytest.fixture
def planned(table):
    return copy_of(table)
