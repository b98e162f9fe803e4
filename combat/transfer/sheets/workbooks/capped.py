"""Runs the reader in a subprocess with limits on memory and time: a few kilobytes can describe millions of cells."""

import pickle
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock

import psutil

import combat
from combat.transfer.limits import MAX_WORKBOOK_MEMORY, MAX_WORKBOOK_SECONDS, UnusableError, size
from combat.transfer.sheets.grid import Grid

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
COPY_THE_CELLS = "Copy the filled cells into a new workbook."

_READER = "combat.transfer.sheets.workbooks.reader"
_POLL_SECONDS = 0.02
# One at a time, so that the cap on memory holds for all of them together.
_reading = Lock()


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, COMPOUND_FILE))


def _process_tree(pid: int) -> list[psutil.Process]:
    """The process and its children. On Windows, a virtual environment's Python only launches the real one."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [process, *(process.children() if psutil.WINDOWS else ())]
    return []


def _memory(pid: int) -> int:
    with suppress(psutil.Error):
        return sum(process.memory_info().rss for process in _process_tree(pid))
    return 0


def _output(reader: "subprocess.Popen[bytes]") -> bytes:
    """Polls, because Windows has no setrlimit and macOS does not enforce it for memory."""
    deadline = time.monotonic() + MAX_WORKBOOK_SECONDS
    while True:
        with suppress(subprocess.TimeoutExpired):
            return reader.communicate(timeout=_POLL_SECONDS)[0]
        if _memory(reader.pid) > MAX_WORKBOOK_MEMORY:
            excess = f"{size(MAX_WORKBOOK_MEMORY)} of memory"
        elif time.monotonic() > deadline:
            excess = f"{MAX_WORKBOOK_SECONDS} seconds"
        else:
            continue
        for process in _process_tree(reader.pid):
            with suppress(psutil.Error):
                process.kill()
        raise UnusableError(f"The workbook takes more than the limit of {excess} to read. {COPY_THE_CELLS}")


def grids(data: bytes, sheet: str = "") -> list[Grid]:
    """A grid for each visible sheet, or for the named one."""
    with TemporaryFile() as request, _reading:
        pickle.dump((data, sheet), request)
        request.seek(0)
        with subprocess.Popen(
            [sys.executable, "-m", _READER],
            cwd=Path(combat.__file__).parent.parent,
            stdin=request,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as reader:
            output = _output(reader)
    if reader.returncode:
        raise UnusableError(f"The server ran out of memory in reading the workbook. {COPY_THE_CELLS}")
    answer: list[Grid] | str = pickle.loads(output)
    if isinstance(answer, str):
        raise UnusableError(answer)
    return answer
