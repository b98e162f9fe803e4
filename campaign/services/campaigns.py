"""Campaigns and their armouries."""

from typing import TypeVar

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.text import slugify

from campaign.models import Campaign, Owned, Role, User
from campaign.services.namesakes import Named, require_free_name
from campaign.services.stock import stock_campaign
from campaign.services.writing import edit, insert, writing

T = TypeVar("T", bound=Owned)


@transaction.atomic
def found(campaign: Campaign, gm: User) -> Campaign:
    """Saves an empty campaign under an unused slug, based on its `slug` or else its name."""
    stem = (campaign.slug or slugify(campaign.name))[:50] or "campaign"
    taken = set(Campaign.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    campaign.slug, suffix = stem, 1
    while campaign.pk is None:
        try:
            if campaign.slug not in taken:
                with transaction.atomic():
                    campaign.save()
                break
        except IntegrityError:
            # Only losing a race for the slug is worth another try.
            if not Campaign.objects.filter(slug=campaign.slug).exists():
                raise
        suffix += 1
        campaign.slug = f"{stem}-{suffix}"
    campaign.memberships.create(user=gm, role=Role.GM)
    return campaign


@transaction.atomic
def create_campaign(campaign: Campaign, gm: User, with_creatures: bool = True) -> Campaign:
    with writing(found(campaign, gm)) as locked:
        stock_campaign(locked, with_creatures)
    return locked


def add(campaign: Campaign, row: T) -> T:
    """Saves a new character, armoury item or encounter."""
    with writing(campaign) as locked:
        return insert(locked, row)


def add_named(campaign: Campaign, row: Named) -> Named:
    """As `add`, but refuses a name that is taken."""
    with writing(campaign) as locked:
        row.campaign = locked
        require_free_name(row, row.name)
        return insert(locked, row)


def delete_campaign(campaign: Campaign) -> None:
    edit(campaign, campaign, {"deleted_at": timezone.now()})


def restore_campaign(campaign: Campaign) -> None:
    edit(campaign, campaign, {"deleted_at": None})
