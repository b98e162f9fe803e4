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


def _sweep(seat: Seat) -> None:
    # Another request may be sweeping too.
    with suppress(FileNotFoundError):
        newest_first = sorted(((path.stat().st_mtime, path) for path in _folder().iterdir()), reverse=True)
        own = [path for _, path in newest_first if path.name.startswith(f"{seat.user.pk}-")]
        old = [path for written, path in newest_first if written < time.time() - KEEP_SECONDS]
        for path in {*own[KEEP_PER_USER - 1 :], *old}:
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
