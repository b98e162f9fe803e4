"""The benchmark's rows about a server under heavy work, on SQLite: `python -m tests.benchmarks.load`. Linux only."""

import asyncio
import json
import os
import re
import sqlite3
import tempfile
import uuid
from argparse import ArgumentParser
from contextlib import closing
from itertools import cycle, product
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

from tests.benchmarks import tomb
from tests.benchmarks.measures import Fight, medians, memory_mb
from tests.benchmarks.wire import Connection
from tests.server import ROOT, Server, revision_in


async def post(fight, path, **values):
    revision = revision_in(await fight.gm.fetch(fight.url))
    return await fight.gm.fetch(fight.url + path, values | {"revision": revision, "token": uuid.uuid4().hex})


async def explore(fight, map_file):
    """The GM uploads a map and lays it out under fog. Vasquez crosses it, and a player fetches each new tile."""
    campaign = fight.url.removesuffix("encounters/1/")
    address = json.loads(await fight.gm.upload(f"{campaign}maps/upload/", map_file.read_bytes()))["url"]
    await fight.gm.fetch(f"{address}fight/?encounter=1", {}, status=302)
    await post(fight, "do/fog/", fog="sight")
    await fight.open()
    page, fetched = await fight.gm.fetch(fight.url), set()
    columns, rows = (int(re.search(rf'data-{name}="(\d+)"', page)[1]) for name in ("columns", "rows"))
    for across, down in product((2, 4, 5, 6, 8), (2, 5, 7)):
        await post(fight, "do/place/", fighter=1, place=f"{columns * across // 10},{rows * down // 10}", reposition=1)
        tiles = set(re.findall(r'href="(tiles/[^"]+)"', await fight.player.fetch(fight.url)))
        for tile in tiles - fetched:
            await fight.player.fetch(fight.url + tile)
        fetched |= tiles
    assert fetched


async def memory(server, world):
    fights = [Fight(server.port, world["sessions"], slug) for slug in world["fogged"]]
    for fight, map_file in zip(fights, cycle(world["maps"])):
        await explore(fight, map_file)
    return f"{memory_mb(server):.0f} MB; {memory_mb(server, 'VmHWM'):.0f} MB"


async def _first_figures(server, world):
    """Then the queue runs out, and a write makes the server forget what it had played."""
    fight, seconds = Fight(server.port, world["sessions"], world["six"]), asyncio.Future()
    forecasting = asyncio.create_task(fight.forecast(seconds))
    await seconds
    forecasting.cancel()
    await asyncio.sleep(3)
    await Fight(server.port, world["sessions"], world["six"]).uncached_page()
    return seconds.result()


async def abandoned(server, world):
    # The first starts the process.
    _, *idle = [await _first_figures(server, world) for _ in range(4)]
    after = []
    for _ in idle:
        large = asyncio.create_task(Fight(server.port, world["sessions"], world["crowd"]).forecast(asyncio.Future()))
        await asyncio.sleep(5)
        large.cancel()
        after.append(await _first_figures(server, world))
    return f"{median(after):.2f} s against {median(idle):.2f} s"


def _longest_wait_for_the_lock(server, press):
    """Asks for SQLite's write lock again and again, as a write does, so that no moment of the press is missed."""
    longest = 0
    with closing(sqlite3.connect(server.folder / "data" / "knockdown.sqlite3", timeout=30)) as database:
        while not press.done():
            began = perf_counter()
            database.execute("BEGIN IMMEDIATE")
            longest = max(longest, perf_counter() - began)
            database.rollback()
            sleep(0.005)
    return longest * 1000


async def _rolls_during(server, world, slug, path, values):
    """Rolls in one campaign, one after another, for as long as a press in another takes."""
    usual, bare = await Fight(server.port, world["sessions"], world["usual"]).open(), Connection(server.port, "")

    async def idle(count):
        await bare.fetch("/bare")
        await bare.fetch("/bare")
        return {"bare": bare.took, "roll": (await usual.roll())[0]}

    quiet = await medians(idle)
    busy = Fight(server.port, world["sessions"], slug)
    press, waits = asyncio.create_task(post(busy, path, **values)), []
    while not press.done():
        waits.append((await usual.roll())[0] * 1000 - quiet["roll"])
    await press
    usual.close()
    took = busy.gm.took

    # A roll would seldom happen to meet the saving, so the press is made again for that.
    await post(busy, "do/undo/")
    press = asyncio.create_task(post(busy, path, **values))
    for_the_lock = await asyncio.to_thread(_longest_wait_for_the_lock, server, press)
    await press
    times = {"usually": median(waits), "the longest": max(waits), "for the lock, at most": for_the_lock}
    shown = "; ".join(f"{what} {ms:.0f} ms, {ms / quiet['bare']:.0f} ×" for what, ms in times.items())
    return f"{shown}; an idle roll takes {quiet['roll']:.0f} ms, and the press {took:.0f} s"


async def npcs(server, world):
    return await _rolls_during(server, world, world["crowd"], "play/", {})


async def correction(server, world):
    return await _rolls_during(server, world, world["long log"], "roll/", world["correction"])


ROWS = {
    "memory": ("the server's memory after twelve fogged fights; its peak", "200 MB; 300 MB", memory),
    "abandoned": ("a small forecast's first figures after a large one was abandoned", "as when idle", abandoned),
    "npcs": ("what a roll in another campaign waits during Play NPCs with 300 figures", "20 × bare", npcs),
    "correction": ("the same during a correction 1,000 rolls back", "20 × bare", correction),
}


def table(rows, map_files=None):
    os.environ.pop("DATABASE_URL", None)
    lines = ["| what | at most | SQLite |", "| --- | --- | --- |"]
    with tempfile.TemporaryDirectory() as folder, closing(Server(folder)) as server:
        server.start().stop()
        script = f"from tests.benchmarks.load_world import main; main({list(rows)})"
        world = json.loads(server.manage("shell", "-v", "0", "-c", script, cwd=ROOT, timeout=900).stdout)
        world["maps"] = map_files or [Path(folder) / "tomb.uvtt"]
        if not map_files:
            world["maps"][0].write_bytes(tomb.drawn())
        for what, target, measure in map(ROWS.get, rows):
            server.start(program=Path(__file__).with_name("serve.py"))
            lines.append(f"| {what} | {target} | {asyncio.run(measure(server, world))} |")
            server.stop()
    return "\n".join(lines)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; by default all")
    parser.add_argument("--maps", type=Path, nargs="+", metavar="FILE", help="map files in place of the drawn tomb")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}")
    print(table(options.rows or list(ROWS), options.maps))


if __name__ == "__main__":
    main()
