"""Holds a spreadsheet between its preview and its saving. On disk, so that any worker can finish the job."""

import secrets
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from campaign.access import Seat

TICKET = r"\A[0-9a-f]{32}\Z"
KEEP_SECONDS = 24 * 60 * 60
KEEP_PER_USER = 10


def _folder() -> Path:
    return Path(settings.DATA_FOLDER) / "uploads"


def _path(seat: Seat, ticket: str) -> Path:
    return _folder() / f"{seat.user.pk}-{seat.campaign.pk}-{ticket}"


def clear_leftovers() -> None:
    for path in _folder().glob("*"):
        # Another request may be clearing it too.
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - KEEP_SECONDS:
                path.unlink()


def _sweep(seat: Seat) -> None:
    clear_leftovers()
    with suppress(FileNotFoundError):
        newest_first = sorted(_folder().glob(f"{seat.user.pk}-*"), key=lambda path: -path.stat().st_mtime)
        for path in newest_first[KEEP_PER_USER - 1 :]:
            path.unlink()


def hold(seat: Seat, data: bytes) -> str:
    _folder().mkdir(mode=0o700, exist_ok=True)
    _sweep(seat)
    ticket = secrets.token_hex(16)
    _path(seat, ticket).write_bytes(data)
    return ticket


def held(seat: Seat, ticket: str) -> bytes | None:
    try:
        return _path(seat, ticket).read_bytes()
    except FileNotFoundError:
        return None
