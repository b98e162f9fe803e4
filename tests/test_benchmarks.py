"""The benchmarks are run by hand, so these notice when a change breaks them. No time is judged."""

import pkgutil
from importlib import import_module

import pytest

from tests import benchmarks
from tests.benchmarks import engine
from tests.server import ROOT


@pytest.mark.parametrize("name", [module.name for module in pkgutil.iter_modules(benchmarks.__path__)])
def test_a_benchmark_imports_and_says_what_it_is_for(name):
    assert import_module(f"tests.benchmarks.{name}").__doc__


@pytest.mark.long
def test_the_engines_benchmark_plays_a_round():
    with engine.started(ROOT) as measure:
        assert measure("six")["six, rolls"] > 0
