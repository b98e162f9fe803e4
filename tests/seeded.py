"""The same dice every time, so that no test fails by bad luck. Run as a script, it is manage.py with those dice."""

import random
import sys
from pathlib import Path


def seed_dice():
    from combat.rules.dice import RNG

    # A SystemRandom ignores a seed, but makes every choice from these two.
    seeded = random.Random(1)
    RNG.random, RNG.getrandbits = seeded.random, seeded.getrandbits


def main():
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from campaign.config import cli

    seed_dice()
    cli.main()


if __name__ == "__main__":
    main()
