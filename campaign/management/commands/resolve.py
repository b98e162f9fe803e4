import codecs
import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from io import BufferedReader
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaign.management import installation
from combat.rulebook.store import rulebook_for
from combat.rules.dice import RNG
from combat.rules.script import answer


def _lines(source: BufferedReader) -> Iterable[str | bytes]:
    # Windows PowerShell redirects output as UTF-16.
    if source.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return source.read().decode("utf-16", errors="replace").split("\n")
    return (line.removeprefix(codecs.BOM_UTF8) for chunk in source for line in chunk.splitlines())


class Command(BaseCommand):
    help = "Resolves one JSON situation a line with the site's rulebook, and prints one JSON answer a line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", default="-", help="a JSON Lines file (default: standard input)")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        try:
            source = open(sys.stdin.fileno() if file == "-" else file, "rb")  # noqa: SIM115
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        installation.prepare()
        book, refused = rulebook_for(None), False
        with source:
            for line in _lines(source):
                if line.strip():
                    reply = answer(line, book, RNG)
                    refused |= "refused" in reply
                    self.stdout.write(json.dumps(reply))
                    self.stdout.flush()
        if refused:
            sys.exit(1)
