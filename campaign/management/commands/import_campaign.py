import shutil
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import ExitStack
from typing import Any

from django.core.management import CommandError

from campaign.management import installation
from campaign.management.base import DataCommand
from campaign.models import User
from campaign.names import same_name
from campaign.terms import quoted
from combat.transfer.archive import importing
from combat.transfer.archive.contents import Contents
from combat.transfer.limits import MAX_UNPACKED_ARCHIVE_BYTES


def _account(name: str) -> User:
    users = list(User.objects.all())
    exact = [user for user in users if user.username == name]
    found = exact or [user for user in users if same_name(user.username, name)]
    if len(found) != 1:
        advice = "" if users else " Run `serve` and create the first one."
        raise CommandError(f"There is no account called {quoted(name)}.{advice}")
    return found[0]


def _read(name: str, limit: int | None) -> Contents:
    with ExitStack() as stack:
        try:
            source = sys.stdin.buffer if name == "-" else stack.enter_context(open(name, "rb"))
        except OSError as error:
            raise CommandError(f"Cannot read {name}: {error.strerror}.") from None
        if name != "-" and source.seekable():
            return importing.read(source, limit)
        copy = stack.enter_context(tempfile.TemporaryFile())
        shutil.copyfileobj(source, copy)
        copy.seek(0)
        return importing.read(copy, limit)


class Command(DataCommand):
    help = "Makes a new campaign from an archive."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="the archive, plain or gzipped, or - for standard input")
        parser.add_argument("--gm", required=True, metavar="USER", help="the account that will run the campaign")
        parser.add_argument("--any-size", action="store_true", help="lift the limits on the file's size")

    def handle(self, *args: Any, file: str, gm: str, any_size: bool, **options: Any) -> None:
        contents = _read(file, None if any_size else MAX_UNPACKED_ARCHIVE_BYTES)
        installation.prepare()
        campaign = importing.save(contents, _account(gm))
        self.stdout.write(f"Imported {quoted(campaign)} as {campaign.slug}, at {campaign.get_absolute_url()}")
        if remark := importing.remark_on_rules(contents):
            self.stderr.write(remark)
