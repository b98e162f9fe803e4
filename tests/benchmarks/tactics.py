"""How well the tactics fight, in mirrored fights of four against four: `python -m tests.benchmarks.tactics`."""

import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from tests.server import ROOT


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--maps", type=Path, metavar="FOLDER", help="Universal VTT files to use besides the sample's")
    parser.add_argument("--only", default="", metavar="WORD", help="only the maps with this in their name")
    parser.add_argument("--placings", type=int, default=4, help="pairs of ends on each map")
    parser.add_argument("--runs", type=int, default=4, help="for each end and side; even, as the toss alternates")
    parser.add_argument("--light", choices=("day", "dusk", "night"), default="day", dest="time_of_day")
    options = vars(parser.parse_args())
    folder = options.pop("maps")
    options["map_files"] = sorted(str(path.resolve()) for path in folder.glob("*vtt")) if folder else []
    script = f"from tests.benchmarks.tactics_fights import main; main(**{options})"
    with tempfile.TemporaryDirectory() as data:
        env = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"} | {"KNOCKDOWN_DATA": data}
        command = [sys.executable, "-c", "from campaign.config.cli import main; main()", "shell", "-v0", "-c", script]
        subprocess.run(command, cwd=ROOT, env=env, check=True)


if __name__ == "__main__":
    main()
