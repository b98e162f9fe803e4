"""Rows that are slow to make: built once per process, then copied into each test's transaction."""

from django.apps import apps
from django.db import connection

from campaign.models import Campaign
from campaign.models.campaign import new_token
from tests.seeded import seed_dice


def _read(cursor):
    """The rows of the project's own tables and of the sessions, by table."""
    tables = {}
    for app in ("campaign", "combat", "sessions"):
        for model in apps.get_app_config(app).get_models(include_auto_created=True):
            table = connection.ops.quote_name(model._meta.db_table)
            cursor.execute(f"SELECT * FROM {table} ORDER BY {connection.ops.quote_name(model._meta.pk.column)}")
            tables[table] = cursor.fetchall()
    return tables


class Snapshot:
    """Wraps a function that makes rows. It runs again only on a database that differs from the one it last saw."""

    def __init__(self, build):
        self._build = build
        self._before = self._after = None

    def load(self, *arguments):
        """The arguments are passed to the function. They must not affect which rows it makes."""
        with connection.cursor() as cursor:
            # Stamps are random, so they are left out of the comparison.
            Campaign.objects.update(stamp="")
            found = _read(cursor)
            if found == self._before:
                self._copy(cursor)
            else:
                Campaign.objects.update(stamp=new_token())
                self._build(*arguments)
                self._before, self._after = found, _read(cursor)
        # What an earlier test cached under the same stamp must not be believed.
        Campaign.objects.update(stamp=new_token())
        # The test gets the same dice whether or not the function ran.
        seed_dice()

    def _copy(self, cursor):
        for table, rows in self._after.items():
            if rows != self._before[table]:
                # Foreign keys are checked at the end of the transaction, so any order will do.
                cursor.execute(f"DELETE FROM {table}")
                if rows:
                    cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join('%s' for _ in rows[0])})", rows)
