import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.urls import reverse

from campaign.config import environment, server
from campaign.services import accounts, installation, network


class Command(BaseCommand):
    help = "Prepares the database and serves Knockdown."

    def add_arguments(self, parser: ArgumentParser) -> None:
        where = parser.add_mutually_exclusive_group()
        where.add_argument("--host", default="127.0.0.1", help="the address to listen on (default 127.0.0.1)")
        where.add_argument("--lan", action="store_true", help="listen on the local network too, for phones")
        parser.add_argument("--port", type=int, default=8000, help="the port to listen on (default 8000)")

    def handle(self, *args: Any, host: str, port: int, lan: bool, **options: Any) -> None:
        host = "0.0.0.0" if lan else host
        os.environ["KNOCKDOWN_LISTEN_HOST"] = settings.LISTEN_HOST = host
        settings.ALLOWED_HOSTS = environment.allowed_hosts(host)
        listener = server.listen(host, port)
        installation.prepare()
        server.collect_static()
        self._announce(listener.getsockname()[1])
        server.run(listener)

    def _announce(self, port: int) -> None:
        here = network.local_address(port)
        self.stdout.write(f"Knockdown is at {here}/ and keeps its data in {settings.DATA_FOLDER}")
        if phones := network.phone_address(port):
            self.stdout.write(f"Phones on this network: {phones}/")
        elif not network.loopback_only():
            self.stdout.write("This machine has no network address, so phones cannot connect yet.")
        if token := accounts.setup_token():
            self.stdout.write(
                f"Create the administrator with this one-time link: {here}{reverse('setup', args=[token])}"
            )
        self.stdout.flush()
