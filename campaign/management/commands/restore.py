from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from campaign.management import installation
from campaign.management.base import DataCommand
from campaign.services import backups, moving, regaining, restoring
from combat.models import Map
from combat.services import pictures


class Command(DataCommand):
    help = "Puts a backup in the place of the SQLite database, which is kept, or into an empty PostgreSQL database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file from `backup`, or from the backups folder")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if not backups.possible():
            installation.require_database()
            moving.require_empty()
        kept = None
        with restoring.checked(file) as backup:
            installation.require_known(restoring.migrations_in(backup), str(file))
            restoring.upgrade(backup)
            present = regaining.access_in(backups.database())
            regained = regaining.make_safe(backup, present)
            if backups.possible():
                kept = restoring.restore(backup)
            else:
                installation.prepare()
                moving.move(backup)
        installation.prepare()
        pictures.cut_for(Map.objects.all())
        self.stdout.write(f"Restored {file}. What it replaced is kept in {kept}" if kept else f"Restored {file}")
        self.stdout.write("Invitations, links to the table's screen and password links no longer work. Make new ones.")
        if regained:
            who = "These get access back" if present else "With no database to compare, check everyone who has access"
            self.stdout.write("\n  ".join([f"{who}:", *regained]))
        else:
            self.stdout.write("Nobody gets access back.")
