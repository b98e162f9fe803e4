"""Copies of the SQLite database. They go through SQLite's backup API, which is safe while the server writes."""

import logging
import os
import secrets
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

KEEP_NEWEST = 10
# Besides those, the last of each day: a server that restarts in a loop must not push out every good backup.
KEEP_DAYS = 14
DAY_SECONDS = 24 * 60 * 60

_MAGIC = b"SQLite format 3\0"
_DATED = "????-??-??-??????.???"
# A database is its file and its write-ahead log. The other files beside it are rebuilt when they are missing.
_CONTENT = ("", "-wal")
_SIDE_FILES = (*_CONTENT, "-shm", "-journal")
# These are the fault of the disk, the permissions or another program, and say nothing about the file's content.
_CIRCUMSTANCES = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}

logger = logging.getLogger(__name__)


class BackupError(Exception):
    pass


def possible() -> bool:
    return connection.vendor == "sqlite"


def database() -> Path:
    return Path(connection.settings_dict["NAME"])


def folder() -> Path:
    return Path(settings.DATA_FOLDER) / "backups"


def newest() -> Path | None:
    made = [path for path in folder().glob(f"{_DATED}-*.sqlite3") if not path.stem.endswith("-damaged")]
    return max(made, default=None)


def is_damage(error: BaseException | None) -> bool:
    if not isinstance(error, sqlite3.DatabaseError):
        return False
    # The low byte of an extended code is its kind.
    return getattr(error, "sqlite_errorcode", 0) & 0xFF not in _CIRCUMSTANCES


def advice() -> str:
    """What to do about a database that is lost or damaged."""
    if latest := newest():
        return f"`restore` a file from {folder()}, where the newest is {latest.name}."
    return "`restore` a file from `backup`."


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _open(path: Path) -> closing[sqlite3.Connection]:
    # Not as a URI, in which SQLite refuses the host of a Windows share.
    return closing(sqlite3.connect(path.absolute(), timeout=30))


def _has_bytes(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _create_private(path: Path) -> None:
    path.touch(mode=0o600, exist_ok=False)


@contextmanager
def _draft(place: Path) -> Iterator[Path]:
    # Not tempfile, which on Windows retries for hours in a folder that it may not write to.
    draft = place / f".unfinished-{secrets.token_hex(8)}"
    _create_private(draft)
    try:
        yield draft
    finally:
        for side in _SIDE_FILES:
            Path(f"{draft}{side}").unlink(missing_ok=True)


def require_writable() -> None:
    """SQLite itself would say only that it cannot open the file, or wait for the first write to complain."""
    place = database().parent
    try:
        with _draft(place):
            pass
    except OSError as error:
        raise BackupError(f"Cannot write to the data folder {place}: {_cause(error)}.") from None
    if database().exists() and not os.access(database(), os.W_OK):
        raise BackupError(f"Cannot write to the database {database()}: it is read-only.")


def is_blank() -> bool:
    """Whether the database is missing or has no tables."""
    # Opening an empty file would delete the log beside it.
    if not _has_bytes(database()):
        return True
    try:
        with _open(database()) as live:
            return not _tables(live)
    except sqlite3.Error:
        return False


def _tables(copy: sqlite3.Connection) -> set[str]:
    return {name for (name,) in copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def _is_ours(copy: sqlite3.Connection) -> bool:
    return _tables(copy) >= {"django_migrations", "campaign_campaign", "combat_entry"}


def _require_sound(copy: sqlite3.Connection) -> None:
    """Give it a writable file: in any other, SQLite skips the CHECK constraints, which guard the JSON columns."""
    (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])


def _require_whole(path: Path) -> None:
    """SQLite reads the missing end of a last page as zeros, and may find nothing wrong with them."""
    with _open(path) as copy:
        (pages,) = copy.execute("PRAGMA page_count").fetchone()
        (page_size,) = copy.execute("PRAGMA page_size").fetchone()
    if (missing := pages * page_size - path.stat().st_size) > 0:
        raise sqlite3.DatabaseError(f"it is cut short, by {missing} of its {pages * page_size} bytes")


def _require_readable(copy: sqlite3.Connection) -> None:
    """The integrity check does not look at text, but fetching it decodes it."""
    for table in _tables(copy):
        quoted = table.replace('"', '""')
        try:
            for _ in copy.execute(f'SELECT * FROM "{quoted}"'):
                pass
        except sqlite3.OperationalError as error:
            if not is_damage(error):
                raise
            # Its own message quotes the text, which may be private.
            raise sqlite3.DatabaseError(f"the table {table} cannot be read") from None


def _is_sqlite(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def _replaceable(path: Path) -> bool:
    """Only an earlier backup is written over, or an empty file such as mktemp makes."""
    if not path.is_file():
        return not path.exists()
    if not _is_sqlite(path):
        return path.stat().st_size == 0
    try:
        with _open(path) as earlier:
            return _is_ours(earlier)
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
        return False


def _is_live(path: Path) -> bool:
    return any(path.resolve() == Path(f"{database().resolve()}{side}") for side in _SIDE_FILES)


def _copy_to(target: Path) -> None:
    """Written aside, checked and renamed, so that a failure never spoils an earlier backup."""
    if is_blank():
        raise sqlite3.DatabaseError("it is empty")
    with _draft(target.parent) as draft:
        with _open(database()) as live, _open(draft) as copy:
            live.backup(copy)
            # One self-contained file, readable even from a read-only disk.
            copy.execute("PRAGMA journal_mode=DELETE")
            _require_sound(copy)
            _require_readable(copy)
        draft.replace(target)


def write(target: Path) -> None:
    try:
        if _is_live(target):
            raise BackupError(f"{target} is the database itself. Choose another file.")
        if not _replaceable(target):
            raise BackupError(f"{target} exists and is not a backup, so it is left alone. Name another file.")
        _copy_to(target)
    except (OSError, sqlite3.Error) as error:
        if is_damage(error):
            raise BackupError(f"Cannot back up, because the database is damaged: {error}. {advice()}") from None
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
    made = sorted(folder().glob(f"{_DATED}-{reason}.sqlite3"))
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


def _copy_bytes(source: Path, target: Path) -> None:
    for side in _CONTENT:
        if _has_bytes(part := Path(f"{source}{side}")):
            copy = Path(f"{target}{side}")
            copy.touch(mode=0o600)
            shutil.copyfile(part, copy)


@contextmanager
def checked(source: Path) -> Iterator[Path]:
    """A private copy of a backup, known to be a whole Knockdown database. The original may be on a read-only disk."""
    if _is_live(source):
        raise BackupError(f"{source} is the database itself, not a backup of it.")
    try:
        if not _is_sqlite(source):
            raise BackupError(f"{source} is not a Knockdown backup. A campaign archive goes to import_campaign.")
    except OSError as error:
        raise BackupError(f"Cannot read {source}: {_cause(error)}.") from None
    require_writable()
    with _draft(database().parent) as draft:
        try:
            _copy_bytes(source, draft)
            _require_whole(draft)
            with _open(draft) as copy:
                _require_sound(copy)
                if not _is_ours(copy):
                    raise BackupError(f"{source} is a database, but not Knockdown's.")
                _require_readable(copy)
                # As the live database is, in case these very bytes must take its place.
                copy.execute("PRAGMA journal_mode=WAL")
        except (OSError, sqlite3.Error) as error:
            if is_damage(error):
                raise BackupError(f"{source} is damaged: {error}. Nothing was changed.") from None
            raise BackupError(f"Cannot copy {source} to {draft.parent}: {_cause(error)}.") from None
        yield draft


def migrations_in(backup: Path) -> set[tuple[str, str]]:
    with _open(backup) as copy:
        return set(copy.execute("SELECT app, name FROM django_migrations"))


def _set_aside() -> Path | None:
    """Keeps the present database, which is never rotated away."""
    if not any(_has_bytes(Path(f"{database()}{side}")) for side in _CONTENT):
        return None
    kept = _dated("before-restore")
    try:
        _copy_to(kept)
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
        kept = _dated("damaged")
        _create_private(kept)
        _copy_bytes(database(), kept)
    return kept


def _overwrite(backup: Path) -> None:
    with _open(backup) as copy, _open(database()) as live:
        copy.backup(live)


def _patch(backup: Path) -> None:
    """Gives the database file a shape that SQLite will write to."""
    if not database().exists():
        # They belong to the file that has gone.
        for side in _SIDE_FILES:
            Path(f"{database()}{side}").unlink(missing_ok=True)
        database().touch()
    with backup.open("rb") as good, database().open("r+b") as ruined:
        shutil.copyfileobj(good, ruined)


def restore(backup: Path) -> Path | None:
    """Takes a `checked` copy, and returns where the replaced database is kept.

    The file is written in place, never moved: a running server would go on reading the one that it has open.
    """
    connection.close()
    try:
        kept = _set_aside()
        if not _has_bytes(database()):
            _patch(backup)
        try:
            _overwrite(backup)
        except sqlite3.Error as error:
            # A ruined header may also claim that the file is read-only.
            if not is_damage(error) and error.sqlite_errorcode != sqlite3.SQLITE_READONLY:
                raise
            _patch(backup)
            _overwrite(backup)
    except (OSError, sqlite3.Error) as error:
        raise BackupError(f"Cannot restore: {_cause(error)}.") from None
    return kept
