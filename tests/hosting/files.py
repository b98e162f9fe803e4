"""Looks into a server's database files and backups."""

import sqlite3
from contextlib import closing


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def kept(server, reason):
    return sorted((server.folder / "data" / "backups").glob(f"*-{reason}.sqlite3"))
