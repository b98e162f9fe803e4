"""What the benchmark measures. Samples of things that are compared are taken in turn."""

import asyncio
import re
import uuid
from collections import defaultdict
from pathlib import Path
from statistics import median
from time import perf_counter
from urllib.parse import urlencode, urljoin

import psycopg

from tests.benchmarks.wire import Connection
from tests.server import form_values, revision_in

SAMPLES = 60
WARM_UP = 5
STREAMS = 1000


class Fight:
    """An encounter with the GM's page and six players' pages open."""

    def __init__(self, port, sessions, slug):
        self.port, self.sessions, self.url = port, sessions, f"/c/{slug}/encounters/1/"
        self.gm, self.player = Connection(port, sessions[0]), Connection(port, sessions[1])

    async def open(self):
        self.streams = [await Connection(self.port, session).listen(self.url) for session in self.sessions]
        return self

    async def form(self):
        return form_values(await self.gm.fetch(f"{self.url}form/?actor=1&kind=fire&target=4"))

    async def preview(self, range_m):
        await self.gm.fetch(
            f"{self.url}preview/?{urlencode(await self.form() | {'auto': '', 'range_m': range_m}, True)}"
        )
        return self.gm.took

    async def preview_by_map(self):
        """Of a line that is new, if the firer has just moved."""
        query = urlencode(await self.form() | {"target": 5}, True)
        assert "silhouette" in await self.gm.fetch(f"{self.url}preview/?{query}")
        return self.gm.took

    async def players_odds(self, count):
        """Vasquez is up, and picks another target and call each time."""
        picks = {"target": f"Guard {1 + count % 2}", "called": ("", "head", "leg")[count % 3]}
        assert "to hit" in await self.player.fetch(f"{self.url}turn/?{urlencode(picks)}")
        return self.player.took

    async def _write(self, path, values):
        arrivals = [asyncio.create_task(stream.arrival()) for stream in self.streams]
        reply = await self.gm.fetch(self.url + path, values | {"token": uuid.uuid4().hex})
        return reply, self.gm.took, max((await asyncio.gather(*arrivals))[1:]) - self.gm.started

    async def roll(self):
        """A shot with rolled dice, then an untimed undo, so that every sample meets the same fight."""
        reply, replied, arrived = await self._write("roll/", await self.form())
        await self._write("do/undo/", {"revision": revision_in(reply)})
        return replied, arrived

    async def move(self, count):
        """Vasquez goes where he has not stood before, so no sample finds his view in a cache."""
        place = f"{4 + count % 40 * 2},{35 + count // 40 * 14}"
        revision = (await self.form())["revision"]
        return (await self._write("do/place/", {"fighter": 1, "place": place, "revision": revision}))[2]

    async def page(self):
        await self.gm.fetch(self.url)
        return self.gm.took

    async def uncached_page(self):
        """With no stream open to redraw it, a write elsewhere in the campaign drops the cached fight."""
        await self.gm.fetch(self.url.replace("encounters/1/", "characters/5/notes/"), {"text": "", "seen": "x"})
        return await self.page()

    async def forecast(self, first_figures):
        """Asks as the forecast's page does, until cancelled. `first_figures` is given the seconds until those."""
        began = perf_counter()
        while True:
            reply = await self.gm.fetch(f"{self.url}forecast/")
            while tallies := re.search(r'data-tallies="([^"]*)"', reply)[1]:
                reply = await self.gm.fetch(f"{self.url}forecast/figures/?tallies={tallies}") or reply
                if "innerHTML:#wins" in reply and not first_figures.done():
                    first_figures.set_result(perf_counter() - began)
                await asyncio.sleep(0.5 if first_figures.done() else 0.1)

    def close(self):
        for stream in self.streams:
            stream.close()


async def medians(sample):
    taken = defaultdict(list)
    for count in range(WARM_UP + SAMPLES):
        for name, seconds in (await sample(count)).items():
            taken[name].append(seconds * 1000)
    return {name: median(times[WARM_UP:]) for name, times in taken.items()}


async def weight(gm, url):
    """Bytes of the page and everything that it loads, script imports included."""
    waiting, seen, total = [url], set(), 0
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            text = await gm.fetch(path)
            total += gm.size
            links = re.findall(r'(?:src|href)="(/static/[^"]+)"|(?:from |import[ (])"(\.\.?/[^"]+)"', text)
            waiting += [urljoin(path, first or second) for first, second in links]
    return total


def memory_mb(server, field="VmRSS"):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) / 1024


def connections(server):
    if url := server.env.get("DATABASE_URL"):
        with psycopg.connect(url) as own:
            query = "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()"
            return own.execute(query).fetchone()[0]
    # SQLite keeps a closed connection's main file open for reuse, but not its write-ahead log.
    return sum(str(link.resolve()).endswith("-wal") for link in Path(f"/proc/{server.process.pid}/fd").iterdir())


async def measure(server, world):
    sessions = world["sessions"]
    fights = {name: Fight(server.port, sessions, slug) for name, slug in world["shapes"].items()}
    usual, bare = fights["usual"], Connection(server.port, "")
    figures = {"weight": await weight(usual.gm, usual.url) / 1000}

    async def pages(count):
        return {f"page, {name}": await fights[name].uncached_page() for name in ("short log", "long log", "crowd")}

    async def logs(count):
        return {f"roll, {name}": (await fights[name].roll())[0] for name in ("short log", "long log")}

    async def play(count):
        # Twice: the first may overlap the end of the last sample, and a slow baseline would flatter the ratios.
        await bare.fetch("/bare")
        await bare.fetch("/bare")
        times = {"bare": bare.took, "preview": await usual.preview(10 + count)}
        times["player's odds"] = await usual.players_odds(count)
        times["reply"], times["arrival"] = await usual.roll()
        return times

    async def moves(count):
        await bare.fetch("/bare")
        await bare.fetch("/bare")
        times = {"bare, fog": bare.took, "move": await fights["fog"].move(count)}
        return times | {"preview, fog": await fights["fog"].preview_by_map()}

    async def night_moves(count):
        await bare.fetch("/bare")
        await bare.fetch("/bare")
        return {"bare, night": bare.took, "move, night": await fights["night"].move(count)}

    figures |= await medians(pages)
    for name, sample in (("fog", moves), ("night", night_moves)):
        await fights[name].open()
        figures |= await medians(sample)
        fights[name].close()
    for name in ("short log", "long log"):
        await fights[name].open()
    figures |= await medians(logs)
    for name in ("short log", "long log"):
        fights[name].close()
    await usual.open()
    figures |= await medians(play)

    figures["simulated roll"] = world["simulated roll"]
    for state in ("cold", "warm"):
        first_figures = asyncio.Future()
        forecasting = asyncio.create_task(
            Fight(server.port, sessions, world["shapes"]["forecast"]).forecast(first_figures)
        )
        figures[f"first figures, {state}"] = await first_figures
        if state == "warm":
            figures["reply, forecast"] = (await medians(play))["reply"]
        forecasting.cancel()
        # The queue runs out, and a write makes the server forget what it had played.
        await asyncio.sleep(3)
        await fights["forecast"].uncached_page()

    figures["connections, idle"] = connections(server)
    others = [f"/c/{slug}/encounters/1/" for slug in world["slugs"] if slug != world["shapes"]["usual"]]
    crowd = [
        await Connection(server.port, sessions[count // len(others)]).listen(others[count % len(others)])
        for count in range(STREAMS - len(usual.streams))
    ]
    figures["reply, streams"] = (await medians(play))["reply"]
    figures |= {"memory": memory_mb(server), "connections, streams": connections(server)}
    for stream in crowd:
        stream.close()
    return figures
