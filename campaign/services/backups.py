"""Copies of the SQLite database. They go through SQLite's backup API, which is safe while the server writes."""

import logging
import os
import sqlite3
import threading
import time
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from campaign.services.sqlite_files import (
    SIDE_FILES,
    cause,
    draft_in,
    has_bytes,
    is_damage,
    is_ours,
    is_sqlite,
    opened,
    require_readable,
    require_sound,
    tables,
)

KEEP_NEWEST = 10
# Besides those, the last of each day: a server that restarts in a loop must not push out every good backup.
KEEP_DAYS = 14
DAY_SECONDS = 24 * 60 * 60
_DATED = "????-??-??-??????.???"


logger = logging.getLogger(__name__)


class BackupError(Exception):
    pass


def possible() -> bool:
    return connection.vendor == "sqlite"


def database() -> Path:
    """The SQLite file. On PostgreSQL, it is the file that the site may have moved from."""
    return Path(connection.settings_dict["NAME"]) if possible() else Path(settings.DATA_FOLDER) / "knockdown.sqlite3"


def folder() -> Path:
    return Path(settings.DATA_FOLDER) / "backups"


def newest() -> Path | None:
    made = [path for path in folder().glob(f"{_DATED}-*.sqlite3") if not path.stem.endswith("-damaged")]
    return max(made, default=None)


def advice() -> str:
    """What to do about a database that is lost or damaged."""
    if latest := newest():
        return f"`restore` a file from {folder()}, where the newest is {latest.name}."
    return "`restore` a file from `backup`."


def require_writable() -> None:
    """Checks early, since SQLite's own error is vague and may not come until the first write."""
    place = database().parent
    try:
        with draft_in(place):
            pass
    except OSError as error:
        raise BackupError(f"Cannot write to the data folder {place}: {cause(error)}.") from None
    if database().exists() and not os.access(database(), os.W_OK):
        raise BackupError(f"Cannot write to the database {database()}: it is read-only.")


def is_blank() -> bool:
    """Whether the database is missing or has no tables."""
    # Opening an empty file would delete the write-ahead log beside it.
    if not has_bytes(database()):
        return True
    try:
        with opened(database()) as live:
            return not tables(live)
    except sqlite3.Error:
        return False


def _replaceable(path: Path) -> bool:
    """Only an earlier backup is written over, or an empty file such as mktemp makes."""
    if not path.is_file():
        return not path.exists()
    if not is_sqlite(path):
        return path.stat().st_size == 0
    try:
        with opened(path) as earlier:
            return is_ours(earlier)
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
        return False


def is_live(path: Path) -> bool:
    return possible() and any(path.resolve() == Path(f"{database().resolve()}{side}") for side in SIDE_FILES)


def copy_to(target: Path) -> None:
    """Writes to a temporary file, checks it and renames it, so that a failure never spoils an earlier backup."""
    if is_blank():
        raise sqlite3.DatabaseError("it is empty")
    with draft_in(target.parent) as draft:
        with opened(database()) as live, opened(draft) as copy:
            live.backup(copy)
            # One self-contained file, readable even from a read-only disk.
            copy.execute("PRAGMA journal_mode=DELETE")
            require_sound(copy)
            require_readable(copy)
        draft.replace(target)


def write(target: Path) -> None:
    try:
        if is_live(target):
            raise BackupError(f"{target} is the database itself. Choose another file.")
        if not _replaceable(target):
            raise BackupError(f"{target} exists and is not a backup, so it is left alone. Name another file.")
        copy_to(target)
    except (OSError, sqlite3.Error) as error:
        if is_damage(error):
            raise BackupError(f"Cannot back up, because the database is damaged: {error}. {advice()}") from None
        raise BackupError(f"Cannot back up to {target}: {cause(error)}.") from None


def dated(reason: str) -> Path:
    try:
        folder().mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise BackupError(f"Cannot back up to {folder()}: {cause(error)}.") from None
    moment = timezone.now()
    return folder() / f"{moment:%Y-%m-%d-%H%M%S}.{moment.microsecond // 1000:03d}-{reason}.sqlite3"


def rotate(reason: str) -> Path:
    """Makes an automatic backup, then drops the old ones that were made for the same reason."""
    target = dated(reason)
    write(target)
    made = sorted(folder().glob(f"{_DATED}-{reason}.sqlite3"))
    last_of_day = {path.name[:10]: path for path in made}
    for path in set(made) - {target, *made[-KEEP_NEWEST:], *list(last_of_day.values())[-KEEP_DAYS:]}:
        path.unlink(missing_ok=True)
    return target


def keep_daily() -> None:
    """Starts a thread that backs up daily, for a server that runs for weeks."""

    def forever() -> None:
        while True:
            time.sleep(DAY_SECONDS)
            try:
                rotate("daily")
            except BackupError as error:
                logger.error("%s", error)

    threading.Thread(target=forever, name="backups", daemon=True).start()
