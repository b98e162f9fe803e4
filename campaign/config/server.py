"""Starts uvicorn."""

import asyncio
import gc
import hashlib
import os
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from types import FrameType

import uvicorn
from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import CommandError, call_command

from campaign.services import connections
from combat.live import relay
from combat.live.hub import hub
from combat.services.forecasts import close_pools

APPLICATION = "campaign.config.asgi:application"
STOP_SECONDS = 1.5
# While one request computes for seconds, another waits this long for the GIL after each query or socket call. Python's
# default of 5 ms makes a roll several times slower.
SWITCH_SECONDS = 0.0001
# New objects between garbage collections, as in Python 3.13. At 3.11's 700, every roll stops for one.
# More would cost tens of megabytes, since the figures of old fights wait for a full collection.
GC_THRESHOLD = 2000


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        cause = (getattr(error, "strerror", None) or str(error)).split(" (")[0]
        raise CommandError(f"Cannot listen on {host}:{port}: {cause}. Choose another with --port or --host.") from None
    # Accepted connections inherit this. Only uvloop sets it itself, and without it Nagle's algorithm delays replies.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def collect_static() -> None:
    """Copies and compresses the static files, unless they are as they were at the last start."""
    files = (Path(storage.path(name)) for finder in get_finders() for name, storage in finder.list([]))
    listing = sorted(f"{path} {path.stat().st_mtime_ns}" for path in files)
    fingerprint = hashlib.sha256("\n".join(listing).encode()).hexdigest()
    marker = settings.DATA_FOLDER / "static.sha256"
    if not (Path(settings.STATIC_ROOT).is_dir() and marker.exists() and marker.read_text() == fingerprint):
        call_command("collectstatic", interactive=False, clear=True, verbosity=0)
        marker.write_text(fingerprint)


class Server(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # What is loaded by now is never freed, so the garbage collector can skip it.
        gc.freeze()
        gc.set_threshold(GC_THRESHOLD)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn waits for open connections, and a stream never ends by itself.
        hub.close()
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Python would wait for a thread that is stuck on the database. Its transaction is simply rolled back.
        deadline = threading.Timer(STOP_SECONDS, os._exit, [0])
        deadline.daemon = True
        deadline.start()
        await super().shutdown(sockets)
        await asyncio.to_thread(connections.settle)
        # Last, because it blocks. If the deadline comes first, the pools' processes exit with this one.
        await asyncio.to_thread(close_pools)


def run(listener: socket.socket, application: str = APPLICATION) -> None:
    config = uvicorn.Config(
        application,
        loop="campaign.config.accepting:WindowsLoop" if sys.platform == "win32" else "auto",
        # On Windows, uvicorn must know that other processes have the socket too.
        workers=settings.WORKERS,
        lifespan="off",
        ws="none",
        access_log=False,
        log_level="warning",
        timeout_graceful_shutdown=1,
        # The settings decide whether a proxy's headers are believed.
        proxy_headers=False,
    )
    sys.setswitchinterval(SWITCH_SECONDS)
    relay.start(hub.wake, hub.wake_all)
    with suppress(KeyboardInterrupt):
        Server(config).run(sockets=[listener])
