"""The one way that a rulebook changes."""

from django.db import transaction

from campaign.models import Campaign
from campaign.models.campaign import new_token
from combat import models
from combat.rulebook.stock import STOCK
from combat.rulebook.store import digest_of, rulebook_for
from combat.rules.tables import Rulebook


@transaction.atomic
def save_rulebook(record: models.Rulebook, book: Rulebook, author: str, summary: str) -> None:
    for table, model in models.TABLE_MODELS.items():
        model._default_manager.filter(rulebook=record).delete()
        model._default_manager.bulk_create(
            model(rulebook=record, position=position, **row.model_dump())
            for position, row in enumerate(getattr(book, table))
        )
    record.digest = digest_of(book)
    record.save()
    record.snapshots.create(digest=record.digest, tables=book.model_dump(mode="json"), author=author, summary=summary)
    # Scenes are cached under the campaign's stamp, with their rulebook inside.
    followers = Campaign.objects.filter(pk=record.campaign_id) if record.campaign_id else Campaign.objects.all()
    followers.update(stamp=new_token())


@transaction.atomic
def install_stock() -> None:
    if not models.Rulebook.objects.filter(campaign=None).exists():
        save_rulebook(models.Rulebook.objects.create(), STOCK, "", "Stock rulebook installed")


@transaction.atomic
def adopt_house_rules(campaign: Campaign, author: str, book: Rulebook | None = None) -> models.Rulebook:
    """Gives the campaign its own rulebook, by default a copy of the site's, unless it has one."""
    book = book or rulebook_for(campaign)
    record, created = models.Rulebook.objects.get_or_create(campaign=campaign)
    if created:
        save_rulebook(record, book, author, "House rules started")
    return record
