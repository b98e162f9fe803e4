"""Database connections for long-lived threads, and read-only snapshots."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, connection, transaction

_opened = threading.local()


def _file_identity() -> tuple[int, int, bool] | None:
    """Identifies the SQLite file, to detect that it has been replaced."""
    try:
        found = os.stat(connection.settings_dict["NAME"])
    except OSError:
        return None
    return found.st_dev, found.st_ino, found.st_size > 0


@contextmanager
def borrowed_connection() -> Iterator[None]:
    """For a long-lived thread. A PostgreSQL connection returns to the pool. SQLite's is slow to open, so it is kept."""
    if connection.vendor != "sqlite":
        try:
            yield
        finally:
            connection.close()
        return
    # Writes to a file that has been deleted or replaced would be lost silently.
    file = _file_identity()
    if file != getattr(_opened, "file", file):
        connection.close()
    _opened.file = file
    yield


@contextmanager
def one_moment() -> Iterator[None]:
    """A read-only snapshot of the database. It never sees half of a write, and blocks no writer."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # Not `atomic`, which is configured to take the write lock. A savepoint does not take it, and can be nested.
        with connection.cursor() as cursor:
            cursor.execute("SAVEPOINT one_moment")
            try:
                yield
            finally:
                cursor.execute("RELEASE one_moment")
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield


def settle() -> None:
    """Checkpoints SQLite's write-ahead log, so that the database file is complete by itself."""
    if connection.vendor == "sqlite" and _file_identity():
        with suppress(DatabaseError), connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        connection.close()
