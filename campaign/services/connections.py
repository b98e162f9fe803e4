"""The database connection: kept by a thread that outlives its request, and reading one moment."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, connection, transaction

_opened = threading.local()


def _file() -> tuple[int, int, bool] | None:
    """Tells the database from another that has taken its place."""
    try:
        found = os.stat(connection.settings_dict["NAME"])
    except OSError:
        return None
    return found.st_dev, found.st_ino, found.st_size > 0


@contextmanager
def borrowed_connection() -> Iterator[None]:
    """PostgreSQL's goes back to the pool. SQLite's is only an open file and is slow to open, so it is kept."""
    if connection.vendor != "sqlite":
        try:
            yield
        finally:
            connection.close()
        return
    # Whatever is written to a file that has been deleted or replaced is lost without a word.
    file = _file()
    if file != getattr(_opened, "file", file):
        connection.close()
    _opened.file = file
    yield


@contextmanager
def one_moment() -> Iterator[None]:
    """Reads the database as it stood at one moment, so that no roll is caught half made, and holds up no write."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # Not `atomic`, which is set to take the write lock. A savepoint starts without it, and can be nested.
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
    """Moves SQLite's write-ahead log into its file, so that a copy of the file alone lacks nothing."""
    if connection.vendor == "sqlite" and _file():
        with suppress(DatabaseError), connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        connection.close()
