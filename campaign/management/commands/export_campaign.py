from argparse import ArgumentParser
from typing import Any

from campaign.management import installation
from campaign.management.base import DataCommand, campaign_named
from combat.transfer.archive import export


class Command(DataCommand):
    help = "Writes a campaign's archive to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="as in the campaign's address, /c/SLUG/")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        installation.prepare()
        self.stdout.write(export.dumps(campaign_named(slug)))
        # Here, so that a full disk is reported rather than leaving half an archive in silence.
        self.stdout.flush()
