"""Copies of the SQLite database. They go through SQLite's backup API, which is safe while the server writes."""

import logging
import os
import shutil
import sqlite3
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

KEEP_NEWEST = 10
# Besides those, the last of each day: a server that restarts in a loop must not push out every good backup.
KEEP_DAYS = 14
DAY_SECONDS = 24 * 60 * 60

_MAGIC = b"SQLite format 3\0"
_SIDE_FILES = ("", "-wal", "-shm")

logger = logging.getLogger(__name__)


class BackupError(Exception):
    pass


def possible() -> bool:
    return connection.vendor == "sqlite"


def database() -> Path:
    return Path(connection.settings_dict["NAME"])


def folder() -> Path:
    return Path(settings.DATA_FOLDER) / "backups"


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _open(path: Path, mode: str = "rw") -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}", uri=True, timeout=30))


def _require_sound(copy: sqlite3.Connection) -> None:
    (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])


def _is_sqlite(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def _is_ours(copy: sqlite3.Connection) -> bool:
    tables = {name for (name,) in copy.execute("SELECT name FROM sqlite_master")}
    return tables >= {"django_migrations", "campaign_campaign", "combat_entry"}


def _replaceable(path: Path) -> bool:
    """Only an earlier backup is written over, or an empty file such as mktemp makes."""
    if not path.is_file():
        return not path.exists()
    if not _is_sqlite(path):
        return path.stat().st_size == 0
    with _open(path, "ro") as earlier:
        return _is_ours(earlier)


def _is_live(path: Path) -> bool:
    return any(path.resolve() == Path(f"{database().resolve()}{side}") for side in _SIDE_FILES)


def _copy_to(target: Path) -> None:
    """Written aside, checked and renamed, so that a failure never spoils an earlier backup."""
    handle, name = tempfile.mkstemp(dir=target.parent, prefix=".unfinished-")
    os.close(handle)
    draft = Path(name)
    try:
        with _open(database()) as live, _open(draft) as copy:
            live.backup(copy)
            # One self-contained file, readable even from a read-only disk.
            copy.execute("PRAGMA journal_mode=DELETE")
            _require_sound(copy)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write(target: Path) -> None:
    try:
        if _is_live(target):
            raise BackupError(f"{target} is the database itself. Choose another file.")
        if not _replaceable(target):
            raise BackupError(f"{target} exists and is not a backup, so it is left alone. Name another file.")
        _copy_to(target)
    except (OSError, sqlite3.Error) as error:
        raise BackupError(f"Cannot back up to {target}: {_cause(error)}.") from None


def _dated(reason: str) -> Path:
    try:
        folder().mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise BackupError(f"Cannot back up to {folder()}: {_cause(error)}.") from None
    moment = timezone.now()
    return folder() / f"{moment:%Y-%m-%d-%H%M%S}.{moment.microsecond // 1000:03d}-{reason}.sqlite3"


def rotate(reason: str) -> Path:
    """Makes an automatic backup, then drops the old ones that were made for the same reason."""
    target = _dated(reason)
    write(target)
    made = sorted(folder().glob(f"????-??-??-??????.???-{reason}.sqlite3"))
    last_of_day = {path.name[:10]: path for path in made}
    for path in set(made) - {target, *made[-KEEP_NEWEST:], *list(last_of_day.values())[-KEEP_DAYS:]}:
        path.unlink(missing_ok=True)
    return target


def keep_daily() -> None:
    """For a server that runs for weeks between starts."""

    def forever() -> None:
        while True:
            time.sleep(DAY_SECONDS)
            try:
                rotate("daily")
            except BackupError as error:
                logger.error("%s", error)

    threading.Thread(target=forever, name="backups", daemon=True).start()


def migrations_in(source: Path) -> set[tuple[str, str]]:
    """Checks that a file is a whole Knockdown database, and says which version of the schema it has."""
    try:
        if _is_live(source):
            raise BackupError(f"{source} is the database itself, not a backup of it.")
        if not _is_sqlite(source):
            raise BackupError(f"{source} is not a Knockdown backup. A campaign archive goes to import_campaign.")
        with _open(source, "ro") as backup:
            _require_sound(backup)
            if not _is_ours(backup):
                raise BackupError(f"{source} is a database, but not Knockdown's.")
            return set(backup.execute("SELECT app, name FROM django_migrations"))
    except OSError as error:
        raise BackupError(f"Cannot read {source}: {_cause(error)}.") from None
    except sqlite3.Error as error:
        raise BackupError(f"{source} is damaged: {error}.") from None


def _set_aside() -> Path | None:
    """Keeps the present database, which is never rotated away."""
    if not database().exists():
        return None
    kept = _dated("before-restore")
    try:
        _copy_to(kept)
    except sqlite3.OperationalError:
        # Locked, or the disk is full: the database itself may be fine.
        raise
    except sqlite3.DatabaseError:
        # Too damaged for SQLite to copy or overwrite, so its files are moved as they are.
        kept = _dated("damaged")
        for side in _SIDE_FILES:
            if Path(f"{database()}{side}").exists():
                shutil.move(f"{database()}{side}", f"{kept}{side}")
    return kept


def restore(source: Path) -> Path | None:
    """Returns where the replaced database is kept. A running server sees the change as one transaction."""
    connection.close()
    try:
        kept = _set_aside()
        with _open(source, "ro") as backup, _open(database(), "rwc") as live:
            backup.backup(live)
    except (OSError, sqlite3.Error) as error:
        raise BackupError(f"Cannot restore {source}: {_cause(error)}.") from None
    return kept
