import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.urls import reverse

from campaign.config import environment, server
from campaign.config.workers import supervise
from campaign.management import installation
from campaign.management.base import DataCommand
from campaign.services import accounts, backups, network
from combat.transfer import uploads
from combat.transfer.archive import importing


class Command(DataCommand):
    help = "Prepares the database and serves Knockdown."

    def add_arguments(self, parser: ArgumentParser) -> None:
        where = parser.add_mutually_exclusive_group()
        where.add_argument("--host", default="127.0.0.1", help="the address to listen on (default 127.0.0.1)")
        where.add_argument("--lan", action="store_true", help="listen on the local network too, for phones")
        parser.add_argument("--port", type=int, default=8000, help="the port to listen on (default 8000)")
        parser.add_argument("--workers", type=int, default=1, help="server processes, on PostgreSQL (default 1)")
        parser.add_argument("--public-url", metavar="URL", help="the https:// address of a tunnel or proxy in front")

    def handle(
        self, *args: Any, host: str, port: int, lan: bool, workers: int, public_url: str | None, **options: Any
    ) -> None:
        if not 1 <= workers <= environment.MAX_WORKERS:
            raise CommandError(f"--workers must be from 1 to {environment.MAX_WORKERS}.")
        if workers > 1 and connection.vendor != "postgresql":
            raise CommandError("More than one worker needs PostgreSQL. Set DATABASE_URL, or leave out --workers.")
        if public_url is not None:
            # Workers read their settings afresh, from the environment.
            public = os.environ["KNOCKDOWN_PUBLIC_URL"] = environment.origin_of(public_url, "--public-url")
            for name, value in environment.https_settings(public).items():
                setattr(settings, name, value)
        if lan:
            host = "0.0.0.0"
        os.environ["KNOCKDOWN_LISTEN_HOST"] = settings.LISTEN_HOST = host
        settings.ALLOWED_HOSTS = environment.allowed_hosts(host)
        listener = server.listen(host, port)
        installation.prepare()
        importing.clear_leftovers()
        uploads.clear_leftovers()
        if backups.possible():
            self._back_up()
        server.collect_static()
        self._announce(listener.getsockname()[1])
        connection.close()
        if workers == 1:
            server.run(listener)
        else:
            connection.close_pool()  # type: ignore[attr-defined]
            os.environ["KNOCKDOWN_WORKER_COUNT"] = str(workers)
            supervise(listener, server.APPLICATION, workers)

    def _back_up(self) -> None:
        try:
            backups.rotate("start")
        except backups.BackupError as error:
            # A full disk should not also cancel the evening's game.
            self.stderr.write(f"Warning: {error} Serving without a fresh backup.")
        backups.keep_daily()

    def _announce(self, port: int) -> None:
        here = settings.PUBLIC_URL or network.local_address(port)
        self.stdout.write(f"Knockdown is at {here}/ and keeps its data in {settings.DATA_FOLDER}")
        if settings.PUBLIC_URL:
            self.stdout.write(f"Point the tunnel or proxy at {network.local_address(port)}/")
        elif addresses := network.phone_addresses(port):
            best, *others = addresses
            self.stdout.write(f"Phones on this network: {best.url}/")
            for other in others:
                self.stdout.write(f"  or, through {other.adapter}: {other.url}/")
        elif not network.loopback_only():
            self.stdout.write("This machine has no network address, so phones cannot connect yet.")
        if token := accounts.setup_token():
            self.stdout.write(
                f"Create the administrator with this one-time link: {here}{reverse('setup', args=[token])}"
            )
        self.stdout.flush()
