"""A pool of low-priority processes for work outside any request.

Django is not set up in them, so neither this module nor a task may import models.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

Answer = TypeVar("Answer")

# A request that must share a core gets three quarters of it. Any lower, and other programs would starve a forecast.
_NICENESS = 5
_WINDOWS_BELOW_NORMAL = 0x4000
_GRACE_SECONDS = 0.1
# The most that Python allows a pool on Windows.
MOST_PROCESSES = 61


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes

        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, _WINDOWS_BELOW_NORMAL)
    else:
        os.nice(_NICENESS)


def _exit_when_closed(lifeline: Any) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(0)


def collect_seldom() -> None:
    """A forecast keeps much and leaves few cycles, so the garbage collector's usual rounds would find nothing."""
    gc.set_threshold(50_000)


def _initialise(lifeline: Any) -> None:
    # Ctrl-C reaches every process of the terminal. Only the parent should handle it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_closed, args=[lifeline], daemon=True).start()
    _lower_priority()
    collect_seldom()


class Pool:
    """A ProcessPoolExecutor that starts lazily, and whose processes exit when it closes or the server dies.

    A plain executor would let a running task finish, which can take a minute.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self._executor: ProcessPoolExecutor | None = None
        self._unfinished: set[Future[Any]] = set()
        self._lock = threading.RLock()

    @property
    def is_open(self) -> bool:
        return self._executor is not None

    @property
    def busy(self) -> bool:
        return bool(self._unfinished)

    def _open(self) -> ProcessPoolExecutor:
        if self._executor is None:
            # Not fork: threads and database connections do not survive it.
            context = multiprocessing.get_context("spawn")
            # Nothing is sent on this pipe. The processes exit when our end closes.
            theirs, self._lifeline = context.Pipe(duplex=False)
            self._executor = ProcessPoolExecutor(self.size, context, _initialise, (theirs,))
        return self._executor

    def submit(self, task: Callable[..., Answer], *arguments: object) -> Future[Answer]:
        with self._lock:
            try:
                future = self._open().submit(task, *arguments)
            except BrokenExecutor:
                self.close()
                future = self._open().submit(task, *arguments)
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        return future

    def close(self) -> None:
        """Unfinished tasks are cancelled or fail with BrokenExecutor. The next task opens the pool again."""
        with self._lock:
            if self._executor:
                executor, self._executor = self._executor, None
                # Debian 12 has a Python before 3.11.5, which would wait for ever to send a task to a dead process.
                unsent = vars(executor)["_call_queue"] if sys.version_info < (3, 11, 5) else None
                closing = threading.Thread(target=executor.shutdown, kwargs={"cancel_futures": True})
                closing.start()
                # Let the executor drop its cancelled tasks first: Python 3.11 fails on them when a process exits
                # abruptly.
                closing.join(_GRACE_SECONDS)
                self._lifeline.close()
                if unsent:
                    unsent._reader.close()
                closing.join()
                self._unfinished.clear()
