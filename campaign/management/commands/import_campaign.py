from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from campaign.management import installation
from campaign.management.base import DataCommand, read_file
from campaign.models import User
from combat.transfer.archive import importing
from combat.transfer.limits import MAX_ARCHIVE_BYTES, quoted


def _account(name: str) -> User:
    users = list(User.objects.all())
    exact = [user for user in users if user.username == name]
    found = exact or [user for user in users if user.username.casefold() == name.casefold()]
    if len(found) != 1:
        advice = "" if users else " Run `serve` and create the first one."
        raise CommandError(f"There is no account called {quoted(name)}.{advice}")
    return found[0]


class Command(DataCommand):
    help = "Makes a new campaign from an archive."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="the archive, or - for standard input")
        parser.add_argument("--gm", required=True, metavar="USER", help="the account that will run the campaign")
        parser.add_argument("--any-size", action="store_true", help="lift the limit on the file's size")

    def handle(self, *args: Any, file: str, gm: str, any_size: bool, **options: Any) -> None:
        contents = importing.read(read_file(file, None if any_size else MAX_ARCHIVE_BYTES))
        installation.prepare()
        campaign = importing.save(contents, _account(gm))
        self.stdout.write(f"Imported {quoted(campaign)} as {campaign.slug}, at {campaign.get_absolute_url()}")
