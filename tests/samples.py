"""Slow tests with several cases, of which the usual run takes one."""

import pytest


def long_after_first(cases):
    first, *others = cases
    return [first, *(pytest.param(case, marks=pytest.mark.long) for case in others)]
