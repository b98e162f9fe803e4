"""The faces of the sample's characters."""

from pathlib import Path

from django.db.models import Case, Value, When
from django.utils.text import slugify

from campaign.models import Campaign, Character, Portrait
from combat.services.pictures import digest_of

PICTURES = Path(__file__).with_name("sample_pictures")


def give_portraits(locked: Campaign, *names: str) -> None:
    """In two statements, since hundreds of tests make the sample."""
    files = {name: (PICTURES / f"{slugify(name)}.webp").read_bytes() for name in names}
    portraits = {name: Portrait(digest=digest_of(data), data=data) for name, data in files.items()}
    for portrait in portraits.values():
        portrait.take_number(locked)
    Portrait.objects.bulk_create(portraits.values())
    digests = (When(name=name, then=Value(portrait.digest)) for name, portrait in portraits.items())
    Character.living(locked).filter(name__in=names).update(portrait=Case(*digests))
