"""Makes the database ready for any command."""

import psycopg
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from combat.services.rulebooks import install_stock


def require_database() -> None:
    try:
        if connection.vendor == "postgresql":
            # Directly, because the pool would hide the cause behind a timeout.
            psycopg.connect(**connection.get_connection_params()).close()
        connection.introspection.table_names()
    except (DatabaseError, psycopg.Error) as error:
        cause = str(error).strip().splitlines()[0]
        raise CommandError(f"Cannot reach the database: {cause}") from None


def prepare() -> None:
    require_database()
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0)
    install_stock()
