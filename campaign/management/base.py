"""What the commands that move data share."""

import sys
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from campaign.models import Campaign
from campaign.services import backups
from campaign.terms import quoted
from combat.transfer.limits import UnusableError, read_at_most


class DataCommand(BaseCommand):
    """Turns a refusal into a message and exit status 1."""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except UnusableError as error:
            raise CommandError(f"{error} Nothing was imported.") from None
        except backups.BackupError as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"Cannot read or write {error.filename or 'a file'}: {error.strerror}.") from None
        except DatabaseError as error:
            raise CommandError(f"The database failed: {str(error).strip().splitlines()[0]}") from None


def read_file(name: str, limit: int | None) -> bytes:
    try:
        if name == "-":
            return read_at_most(sys.stdin.buffer, limit)
        with open(name, "rb") as source:
            return read_at_most(source, limit)
    except OSError as error:
        raise CommandError(f"Cannot read {name}: {error.strerror}.") from None


def campaign_named(slug: str) -> Campaign:
    campaigns = {campaign.slug: campaign for campaign in Campaign.objects.order_by("slug")}
    if slug not in campaigns:
        known = ", ".join(slug for slug, campaign in campaigns.items() if not campaign.deleted_at)
        raise CommandError(f"No campaign has the slug {quoted(slug)}. There are: {known or 'none yet'}.")
    if campaigns[slug].deleted_at:
        raise CommandError(f"The campaign {quoted(slug)} is deleted. Its GM can restore it from the campaign list.")
    return campaigns[slug]


def require_sqlite(tool: str) -> None:
    if not backups.possible():
        raise CommandError(f"This installation is on PostgreSQL: use {tool}, as docs/backup.md shows.")
