"""Runs several server processes on one socket.

uvicorn's supervisor is not used, because it cannot be given our Server, which ends the streams on shutdown. It also
outlives a closed terminal, leaves its workers holding the port when it is killed, and cannot stop them on Windows
without a console.

A new process imports this module before Django is set up, so it imports no models.
"""

import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

import django

GRACE_SECONDS = 1.5
# Keeps a worker that cannot start from being restarted in a tight loop.
RESTART_SECONDS = 1


def _stop_with_parent() -> None:
    """A killed parent must not leave workers holding the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _work(listener: socket.socket, application: str) -> None:
    with suppress(KeyboardInterrupt):
        threading.Thread(target=_stop_with_parent, daemon=True).start()
        django.setup()
        from campaign.config import server

        server.run(listener, application)


def _stop(workers: list[BaseProcess]) -> None:
    for worker in workers:
        worker.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for worker in workers:
        worker.join(max(0, deadline - time.monotonic()))
        worker.kill()


def supervise(listener: socket.socket, application: str, count: int) -> None:
    """Keeps `count` workers alive until SIGINT or SIGTERM."""
    # Not fork: threads and database connections do not survive it.
    context = multiprocessing.get_context("spawn")
    workers: list[BaseProcess] = []
    stops = (signal.SIGINT, signal.SIGTERM)
    for stop in stops:
        signal.signal(stop, signal.default_int_handler)
    try:
        while True:
            while len(workers) < count:
                # Not a daemon, since a daemon process cannot start the forecasts' process pool.
                worker = context.Process(target=_work, args=(listener, application))
                worker.start()
                workers.append(worker)
            # With a timeout, since Windows does not interrupt this wait.
            if wait([worker.sentinel for worker in workers], timeout=0.25):
                time.sleep(RESTART_SECONDS)
                workers = [worker for worker in workers if worker.is_alive()]
                print("A worker stopped. Starting another.", file=sys.stderr)
    except KeyboardInterrupt:
        pass
    finally:
        for stop in stops:
            signal.signal(stop, signal.SIG_IGN)
        _stop(workers)
