"""The benchmark's rows about the engine, in processor time: `python -m tests.benchmarks.engine`."""

import json
import os
import sys
import tempfile
from argparse import ArgumentParser
from collections import Counter
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path
from subprocess import PIPE, Popen

from tests.benchmarks import tomb
from tests.server import ROOT

FIGHTS = Path(__file__).with_name("engine_fights.py")
ROUNDS = 20


def _forecast(name):
    def shown(got, earlier=None):
        share = f", {got[name] / earlier[name]:.3f} ×" if earlier else ""
        return f"{got[name]:.1f} ms a run of {got[f'{name}, rolls']:.0f} rolls{share}"

    return shown


def _growth(name):
    def shown(got, earlier=None):
        large, small = got[f"{name}-120"], got[f"{name}-12"]
        return f"{large:,.1f} ms against {small:.1f}, {large / small:.1f} ×"

    return shown


def _decision(got, earlier=None):
    return f"{got['decision']:.1f} ms; the slowest of a fight, {got['decision, slowest']:.1f} ms"


ROWS = {
    "brawl": ("a forecast of the sample's brawl", "0.25 × the last release", _forecast("brawl")),
    "six": ("a forecast of six against six", "0.25 × the last release", _forecast("six")),
    "skirmish": ("the same, all skirmishing", "2 × the last release's, advancing", _forecast("skirmish")),
    "decision": ("a skirmisher's decision among 12 figures", "3 × a bare view", _decision),
    "press": ("one step of Play NPCs, 120 figures against 12", "1.5 ×", _growth("press")),
    "step": ("the same without saving", "", _growth("step")),
    "scattered": ("one run of a forecast, 120 scattered figures against 12", "50 ×", _growth("scattered")),
    "apart": ("the same with closed doors between the sides", "50 ×", _growth("apart")),
}


@contextmanager
def started(checkout, map_file=None, profile=None):
    """Yields a function that measures one round of a row, in a process that runs the checkout's code."""
    with tempfile.TemporaryDirectory() as folder:
        if map_file is None:
            map_file = Path(folder) / "tomb.uvtt"
            map_file.write_bytes(tomb.drawn(pixels=8))
        options = {"map_file": str(map_file.resolve()), "profile": profile and str(profile.resolve())}
        script = f"import runpy; runpy.run_path({str(FIGHTS)!r})['main'](**{options})"
        env = os.environ | {"KNOCKDOWN_DATA": folder, "PYTHONDONTWRITEBYTECODE": "1"}
        env.pop("DATABASE_URL", None)
        # Not through manage.py, which would install an earlier release's own dependencies.
        command = [sys.executable, "-c", "from campaign.config.cli import main; main()", "shell", "-v0", "-c", script]
        with Popen(command, cwd=checkout, env=env, stdin=PIPE, stdout=PIPE, text=True) as process:

            def measure(row):
                print(row, file=process.stdin, flush=True)
                return json.loads(process.stdout.readline())

            yield measure


def table(rows, against=None, rounds=ROUNDS, map_file=None, profile=None):
    """The checkouts take turns in short rounds, so that a host whose speed varies slows both alike."""
    got, earlier = Counter(), Counter()
    with ExitStack() as stack:
        checkouts = [(got, stack.enter_context(started(ROOT, map_file, profile)))]
        if against:
            checkouts.append((earlier, stack.enter_context(started(against, map_file))))
        for row, _, (means, measure) in product(rows, range(rounds), checkouts):
            means.update({name: amount / rounds for name, amount in measure(row).items()})
    lines = [["what", "at most", "now", *(["earlier"] if earlier else [])]]
    lines.append(["---"] * len(lines[0]))
    for what, target, shown in map(ROWS.get, rows):
        lines.append([what, target, shown(got, earlier), *([shown(earlier)] if earlier else [])])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; by default all")
    parser.add_argument("--against", type=Path, metavar="FOLDER", help="a checkout to compare with")
    parser.add_argument("--map", type=Path, dest="map_file", help="a Universal VTT file in place of the drawn tomb")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="how often to measure each row")
    parser.add_argument("--profile", type=Path, metavar="FOLDER", help="print profiles, and save them there")
    options = vars(parser.parse_args())
    if unknown := set(options["rows"]) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}")
    print(table(options.pop("rows") or list(ROWS), **options))


if __name__ == "__main__":
    main()
