"""Puts a backup in the place of the SQLite database."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.utils import ConnectionHandler

from campaign.services.backups import BackupError, copy_to, database, dated, is_live, require_writable
from campaign.services.sqlite_files import (
    CONTENT,
    SIDE_FILES,
    cause,
    copy_bytes,
    create_private,
    draft_in,
    has_bytes,
    is_damage,
    is_ours,
    is_sqlite,
    opened,
    require_readable,
    require_sound,
    require_whole,
)


@contextmanager
def checked(source: Path) -> Iterator[Path]:
    """A private copy of a backup, known to be a whole Knockdown database. The original may be on a read-only disk."""
    if is_live(source):
        raise BackupError(f"{source} is the database itself, not a backup of it.")
    try:
        if not is_sqlite(source):
            others = "A campaign archive goes to import_campaign, and a PostgreSQL dump to pg_restore."
            raise BackupError(f"{source} is not a Knockdown backup. {others}")
    except OSError as error:
        raise BackupError(f"Cannot read {source}: {cause(error)}.") from None
    require_writable()
    with draft_in(database().parent) as draft:
        try:
            copy_bytes(source, draft)
            require_whole(draft)
            with opened(draft) as copy:
                require_sound(copy)
                if not is_ours(copy):
                    raise BackupError(f"{source} is a database, but not Knockdown's.")
                require_readable(copy)
                # Matches the live database's mode, in case `_patch` copies these bytes over it.
                copy.execute("PRAGMA journal_mode=WAL")
        except (OSError, sqlite3.Error) as error:
            if is_damage(error):
                raise BackupError(f"{source} is damaged: {error}. Nothing was changed.") from None
            raise BackupError(f"Cannot copy {source} to {draft.parent}: {cause(error)}.") from None
        yield draft


def migrations_in(backup: Path) -> set[tuple[str, str]]:
    with opened(backup) as copy:
        return set(copy.execute("SELECT app, name FROM django_migrations"))


@contextmanager
def attached(backup: Path, alias: str) -> Iterator[None]:
    """Points Django's connection `alias` at the backup, in this thread only."""
    usual = connections[alias] if alias == DEFAULT_DB_ALIAS else None
    sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": backup}
    connections[alias] = ConnectionHandler({DEFAULT_DB_ALIAS: {}, alias: sqlite})[alias]
    try:
        yield
    finally:
        connections[alias].close()
        del connections[alias]
        if usual:
            connections[alias] = usual


def upgrade(backup: Path) -> None:
    """Migrates a `checked` copy, so that a running server never meets an older schema."""
    # As the default database, which is the one that a migration's own queries use.
    with attached(backup, DEFAULT_DB_ALIAS):
        call_command("migrate", interactive=False, verbosity=0)


def _set_aside() -> Path | None:
    """Saves a copy of the current database, which rotation never deletes."""
    if not any(has_bytes(Path(f"{database()}{side}")) for side in CONTENT):
        return None
    kept = dated("before-restore")
    try:
        copy_to(kept)
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
        kept = dated("damaged")
        create_private(kept)
        copy_bytes(database(), kept)
    return kept


def _overwrite(backup: Path) -> None:
    with opened(backup) as copy, opened(database()) as live:
        copy.backup(live)


def _patch(backup: Path) -> None:
    """Copies the backup's bytes over a missing or damaged database, so that SQLite can open it."""
    if not database().exists():
        # Leftover side files belong to the missing database.
        for side in SIDE_FILES:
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
        if not has_bytes(database()):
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
        raise BackupError(f"Cannot restore: {cause(error)}.") from None
    return kept
