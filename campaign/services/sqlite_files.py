"""Opens and checks a SQLite file, whether the database or a copy of it."""

import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

_MAGIC = b"SQLite format 3\0"
_DRAFT_SECONDS = 60 * 60
# A database is its file and its write-ahead log. The other files beside it are rebuilt when they are missing.
CONTENT = ("", "-wal")
SIDE_FILES = (*CONTENT, "-shm", "-journal")
# Errors caused by the disk, permissions or another program, which do not mean that the file is damaged.
_NOT_DAMAGE = {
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


def is_damage(error: BaseException | None) -> bool:
    if not isinstance(error, sqlite3.DatabaseError):
        return False
    # The low byte of an extended code is its kind.
    return getattr(error, "sqlite_errorcode", 0) & 0xFF not in _NOT_DAMAGE


def cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def opened(path: Path) -> closing[sqlite3.Connection]:
    # Not as a URI, in which SQLite refuses the host of a Windows share.
    return closing(sqlite3.connect(path.absolute(), timeout=30))


def has_bytes(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def create_private(path: Path) -> None:
    path.touch(mode=0o600, exist_ok=False)


@contextmanager
def draft_in(place: Path) -> Iterator[Path]:
    # Not tempfile, which on Windows retries for hours in a folder that it may not write to.
    _clear_drafts(place)
    draft = place / f".unfinished-{secrets.token_hex(8)}"
    create_private(draft)
    try:
        yield draft
    finally:
        for side in SIDE_FILES:
            Path(f"{draft}{side}").unlink(missing_ok=True)


def _clear_drafts(place: Path) -> None:
    """Deletes drafts left by a killed process. A recent one may belong to a backup in progress."""
    for draft in place.glob(".unfinished-*"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _DRAFT_SECONDS:
                draft.unlink()


def tables(copy: sqlite3.Connection) -> set[str]:
    return {name for (name,) in copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def is_ours(copy: sqlite3.Connection) -> bool:
    return tables(copy) >= {"django_migrations", "campaign_campaign", "combat_entry"}


def require_sound(copy: sqlite3.Connection) -> None:
    """Runs the integrity check. The file must be writable, or SQLite skips the JSON columns' CHECK constraints."""
    (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])


def require_whole(path: Path) -> None:
    """Detects truncation. SQLite reads the missing end of a last page as zeros, and may not notice."""
    with opened(path) as copy:
        (pages,) = copy.execute("PRAGMA page_count").fetchone()
        (page_size,) = copy.execute("PRAGMA page_size").fetchone()
    if (missing := pages * page_size - path.stat().st_size) > 0:
        raise sqlite3.DatabaseError(f"it is cut short, by {missing} of its {pages * page_size} bytes")


def require_readable(copy: sqlite3.Connection) -> None:
    """The integrity check does not look at text, but fetching it decodes it."""
    for table in tables(copy):
        quoted = table.replace('"', '""')
        try:
            for _ in copy.execute(f'SELECT * FROM "{quoted}"'):
                pass
        except sqlite3.OperationalError as error:
            if not is_damage(error):
                raise
            # Its own message quotes the text, which may be private.
            raise sqlite3.DatabaseError(f"the table {table} cannot be read") from None


def is_sqlite(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def copy_bytes(source: Path, target: Path) -> None:
    for side in CONTENT:
        if has_bytes(part := Path(f"{source}{side}")):
            copy = Path(f"{target}{side}")
            copy.touch(mode=0o600)
            shutil.copyfile(part, copy)
