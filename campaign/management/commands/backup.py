from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from campaign.management import installation
from campaign.management.base import DataCommand, require_sqlite
from campaign.services import backups


class Command(DataCommand):
    help = "Copies the whole SQLite database to one file. The server can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the file to write; an earlier backup there is replaced")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        require_sqlite("pg_dump")
        # An existing database is copied as it is: an older version may still be serving from it.
        if backups.is_blank():
            installation.require_no_lost_site()
            if file.is_file() and file.stat().st_size:
                raise CommandError(f"There is no database at {backups.database()}, so {file} is left alone.")
            self.stderr.write(f"There was no database at {backups.database()}, so this backs up an empty one.")
            installation.prepare()
        backups.write(file)
        self.stdout.write(f"Backed up to {file}")
