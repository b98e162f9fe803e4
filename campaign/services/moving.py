"""Copies a SQLite backup into an empty PostgreSQL database."""

from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import DataError, connection, models, transaction

from campaign.models import Campaign, User
from campaign.services.backups import BackupError
from campaign.services.restoring import attached

_SOURCE = "backup"
_BATCH_ROWS = 200


def require_empty() -> None:
    """A site that has only been started holds nothing but the stock rulebook, and counts as empty."""
    tables = connection.introspection.table_names()
    if any(model._meta.db_table in tables and model._default_manager.exists() for model in (User, Campaign)):
        raise BackupError(
            "This PostgreSQL database has accounts or campaigns, so it is left alone. Make an empty one for the "
            "backup, as docs/backup.md shows."
        )


def _storable(value: Any) -> Any:
    """SQLite can hold a NUL in a text, but PostgreSQL cannot."""
    if isinstance(value, str):
        return value.replace("\0", "\ufffd")
    if isinstance(value, list):
        return [_storable(item) for item in value]
    if isinstance(value, dict):
        return {_storable(key): _storable(item) for key, item in value.items()}
    return value


def _copy(model: type[models.Model]) -> None:
    # Pictures take megabytes each.
    size = 1 if any(isinstance(field, models.BinaryField) for field in model._meta.fields) else _BATCH_ROWS
    rows = model._base_manager.using(_SOURCE).order_by("pk").values().iterator(chunk_size=size)
    while batch := [model(**_storable(row)) for row in islice(rows, size)]:
        try:
            model._base_manager.bulk_create(batch)
        except DataError as error:
            why = str(error).splitlines()[0]
            raise BackupError(
                f"PostgreSQL refuses a row of {model._meta.db_table}: {why}. Nothing was moved."
            ) from None


def move(backup: Path) -> None:
    """Both databases must be migrated. Rows keep their keys, and foreign keys are checked only at the commit."""
    stored = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    tables = [model._meta.db_table for model in stored]
    with attached(backup, _SOURCE), transaction.atomic(), connection.cursor() as cursor:
        # A running server must not create its administrator between the check and the copy.
        cursor.execute(f"LOCK TABLE {User._meta.db_table}")
        require_empty()
        for statement in connection.ops.sql_flush(no_style(), tables):
            cursor.execute(statement)
        for model in stored:
            _copy(model)
        for statement in connection.ops.sequence_reset_sql(no_style(), stored):
            cursor.execute(statement)
