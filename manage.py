#!/usr/bin/env python3
"""Runs any Knockdown command from a clone, installing the dependencies first if they are missing."""

import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Knockdown needs Python 3.11 or newer.")

    from campaign.config.bootstrap import ensure_dependencies

    ensure_dependencies(Path(__file__).resolve().parent)

    from campaign.config.cli import main

    main()
