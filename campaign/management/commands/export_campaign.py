from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from campaign.management import installation
from campaign.management.base import DataCommand, campaign_named
from campaign.models import Campaign
from combat.transfer.archive import export


def _save(campaign: Campaign, path: Path) -> None:
    """An export that fails leaves the last good one in place."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("wb") as file:
            export.write_file(campaign, file, compressed=path.suffix.lower() == ".gz")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class Command(DataCommand):
    help = "Writes a campaign's archive to standard output, or to a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="as in the campaign's address, /c/SLUG/")
        parser.add_argument("--output", metavar="FILE", help="compressed if it ends in .gz, such as demo.json.gz")

    def handle(self, *args: Any, slug: str, output: str | None, **options: Any) -> None:
        if output and Path(output).exists() and not Path(output).is_file():
            raise CommandError(f"{output} is not a file. Name one, such as {slug}.json.gz.")
        installation.prepare()
        campaign = campaign_named(slug)
        if output:
            _save(campaign, Path(output))
            self.stdout.write(f"Wrote {output}.")
        else:
            export.write(campaign, lambda text: self.stdout.write(text, ending=""))
            # Flushed here so that a full disk is reported as an error.
            self.stdout.flush()
