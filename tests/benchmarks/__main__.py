"""Starts the real server on each database and prints a Markdown table: `python -m tests.benchmarks`. Linux only."""

import asyncio
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from tests.benchmarks import engine, load
from tests.benchmarks.measures import measure
from tests.server import ROOT, Server, reserved_port


@contextmanager
def postgresql():
    """A scratch server with PostgreSQL's default settings, so commits really reach the disk."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        sys.exit("PostgreSQL is not installed. Run `python -m tests.benchmarks sqlite` for SQLite alone.")
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder, reserved_port() as reservation:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", folder, *arguments]
            subprocess.run(command, user=user, cwd="/", check=True, stdout=subprocess.DEVNULL)

        port = reservation.getsockname()[1]
        run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8")
        run("pg_ctl", "-w", "-l", f"{folder}/log", "-o", f"-p {port} -k {folder}", "start")
        try:
            yield f"postgres://postgres@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-m", "fast", "stop")


def run_on(database_url):
    with tempfile.TemporaryDirectory() as folder, closing(Server(folder, database_url)) as server:
        server.start().stop()
        script = "from tests.benchmarks.populate import main; main()"
        world = json.loads(server.manage("shell", "-v", "0", "-c", script, cwd=ROOT, timeout=900).stdout)
        server.start(program=Path(__file__).with_name("serve.py"))
        return asyncio.run(measure(server, world))


def ratio(name, against):
    return lambda got: f"{got[name]:.1f} ms, {got[name] / got[against]:.2f} ×"


ROWS = (
    ("bare view", "", lambda got: f"{got['bare']:.2f} ms"),
    ("odds preview", "8 × bare", ratio("preview", "bare")),
    ("a player's odds", "4 × bare", ratio("player's odds", "bare")),
    ("a roll, request to reply", "7 × bare", ratio("reply", "bare")),
    ("a roll, request to all six players", "9 × bare", ratio("arrival", "bare")),
    ("a move on uneven ground under fog, to all six players", "15 × bare", ratio("move", "bare, fog")),
    ("the same at night, with lights, smoke and sentries", "20 × bare", ratio("move, night", "bare, night")),
    ("odds preview on that ground", "4 × bare", ratio("preview, fog", "bare, fog")),
    ("a roll, 10,000 log entries against 100", "1.2 ×", ratio("roll, long log", "roll, short log")),
    ("encounter page, 10,000 log entries against 100", "1.2 ×", ratio("page, long log", "page, short log")),
    ("encounter page, 120 combatants against 12", "5 ×", ratio("page, crowd", "page, short log")),
    ("a simulated roll, 12 figures on a walled map", "0.05 × bare", ratio("simulated roll", "bare")),
    ("a roll during a forecast, against its idle time", "1.5 ×", ratio("reply, forecast", "reply")),
    (
        "a forecast's first figures",
        "1 s",
        lambda got: f"{got['first figures, warm']:.2f} s ({got['first figures, cold']:.2f} s with no process started)",
    ),
    ("1,000 streams: a roll against its idle time", "2 ×", ratio("reply, streams", "reply")),
    ("1,000 streams: the server's memory", "200 MB", lambda got: f"{got['memory']:.0f} MB"),
    (
        "1,000 streams: open database connections",
        "none a stream",
        lambda got: f"{got['connections, streams']} ({got['connections, idle']} with 7 streams)",
    ),
    ("the GM's page, cold, gzipped", "120 KB", lambda got: f"{got['weight']:.1f} KB"),
)


def main(wanted):
    os.environ.pop("DATABASE_URL", None)
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
    results = {}
    if "sqlite" in wanted:
        results["SQLite"] = run_on(None)
    if "postgresql" in wanted:
        with postgresql() as url:
            results["PostgreSQL"] = run_on(url)
    print(f"| what | at most | {' | '.join(results)} |\n|{' --- |' * (2 + len(results))}")
    for what, target, shown in ROWS:
        print(f"| {what} | {target} | {' | '.join(map(shown, results.values()))} |")


if __name__ == "__main__":
    main(sys.argv[1:] or ["sqlite", "postgresql"])
    if not sys.argv[1:]:
        print(f"\n{load.table(list(load.ROWS))}\n\n{engine.table(list(engine.ROWS))}")
