"""Makes the database ready for any command."""

import sys
from collections.abc import Iterable

from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from campaign.services import backups, sqlite_files
from combat.services.rulebooks import install_stock


def _unreachable(error: Exception) -> CommandError:
    cause = str(error).strip().splitlines()[0]
    return CommandError(f"Cannot reach the database: {cause}")


def _require_postgresql() -> None:
    # Imported here, since there are machines with no build of the driver, and SQLite must work on them.
    import psycopg

    try:
        # Directly, because the pool would hide the cause behind a timeout.
        psycopg.connect(**connection.get_connection_params()).close()
    except psycopg.Error as error:
        raise _unreachable(error) from None


def require_no_lost_site() -> None:
    """Refuses to start on a blank database that has backups: its new backups would rotate out the real ones."""
    if backups.newest() and backups.is_blank():
        raise CommandError(
            f"The database {backups.database()} is missing or empty, but it has backups: {backups.advice()} "
            "To start a new site instead, move that folder away."
        )


def require_database() -> None:
    if backups.possible():
        try:
            backups.require_writable()
        except backups.BackupError as error:
            raise CommandError(error) from None
        require_no_lost_site()
    else:
        _require_postgresql()
    try:
        connection.introspection.table_names()
    except DatabaseError as error:
        if sqlite_files.is_damage(error.__cause__):
            raise CommandError(f"The database is damaged: {error}. {backups.advice()}") from None
        raise _unreachable(error) from None


def require_known(applied: Iterable[tuple[str, str]], what: str) -> None:
    """Older code on a newer schema would lose or misread data."""
    on_disk = MigrationLoader(None).disk_migrations
    known = {*on_disk, *(replaced for migration in on_disk.values() for replaced in migration.replaces)}
    if any(app in ("campaign", "combat") and (app, name) not in known for app, name in applied):
        raise CommandError(f"{what} was written by a newer Knockdown. Upgrade this one first. Nothing was changed.")


def prepare() -> None:
    require_database()
    executor = MigrationExecutor(connection)
    applied = executor.loader.applied_migrations
    require_known(applied, "The database")
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        if applied and backups.possible():
            try:
                kept = backups.rotate("before-upgrade")
            except backups.BackupError as error:
                raise CommandError(f"{error} The database was not upgraded.") from None
            print(f"Upgrading the database. It is kept as it was in {kept}", file=sys.stderr)
        call_command("migrate", interactive=False, verbosity=0)
    install_stock()
