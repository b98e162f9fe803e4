from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from campaign.management import installation
from campaign.management.base import DataCommand, require_sqlite
from campaign.services import restoring


class Command(DataCommand):
    help = "Replaces the whole SQLite database with a backup, and keeps the database that it replaces."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file from `backup`, or from the backups folder")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        require_sqlite("pg_restore")
        with restoring.checked(file) as backup:
            installation.require_known(restoring.migrations_in(backup), str(file))
            kept = restoring.restore(backup)
        installation.prepare()
        if kept:
            self.stdout.write(f"Restored {file}. What it replaced is kept in {kept}")
        else:
            self.stdout.write(f"Restored {file}")
