"""The same dice every time, so that no test fails by bad luck.

Run as a script, it is the tests' manage.py: those dice, and passwords that are quick to check.
"""

import random
import sys
from pathlib import Path

from django.contrib.auth.hashers import PBKDF2PasswordHasher


def seed_dice():
    from combat.rules.dice import RNG

    # A SystemRandom ignores a seed, but makes every choice from these two.
    seeded = random.Random(1)
    RNG.random, RNG.getrandbits = seeded.random, seeded.getrandbits


def main():
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from campaign.config import cli

    seed_dice()
    # Each sign-in would otherwise take about a second.
    PBKDF2PasswordHasher.iterations = 1
    cli.main()


if __name__ == "__main__":
    main()
