from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.db import transaction
from django.db.models import Q

from campaign.management import installation
from campaign.management.base import DataCommand
from campaign.models import Campaign, User
from combat.services.sample import SLUG, create_sample


class Command(DataCommand):
    help = "Makes the sample campaign, with the accounts gm and player."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--password", required=True, help="the password for both accounts")

    def handle(self, *args: Any, password: str, **options: Any) -> None:
        if not password:
            raise CommandError("The password cannot be empty.")
        installation.prepare()
        with transaction.atomic():
            if taken := User.objects.filter(Q(username__iexact="gm") | Q(username__iexact="player")).first():
                raise CommandError(f"The account “{taken}” already exists. Nothing was changed.")
            if Campaign.objects.filter(slug=SLUG).exists():
                raise CommandError(f"A campaign with the slug “{SLUG}” already exists. Nothing was changed.")
            gm, player = (User.objects.create_user(name, password=password) for name in ("gm", "player"))
            campaign = create_sample(gm, player)
        self.stdout.write(f"Made “{campaign}” at {campaign.get_absolute_url()}. Sign in as gm or player.")
