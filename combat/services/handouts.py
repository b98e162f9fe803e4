"""Pictures and texts that the GM shows to everyone."""

from django.utils import timezone

from campaign.models import Campaign
from campaign.services.writing import Seen, chatting, insert, merged, writing
from combat.models import Handout, Picture


def _stored(locked: Campaign, picture: Picture) -> int:
    """The picture's primary key. A handout needs no tiles."""
    same = Picture.living(locked).filter(digest=picture.digest).only("pk").first()
    return (same or insert(locked, picture)).pk


def save(campaign: Campaign, handout: Handout, picture: Picture | None = None, seen: Seen | None = None) -> None:
    """Adds a handout, or edits one. Without a new `picture` it keeps the one that it has."""
    with writing(campaign) as locked, chatting(campaign):
        if picture:
            handout.picture_id = _stored(locked, picture)
        if not handout.pk:
            insert(locked, handout)
            return
        saved = Handout.objects.filter(pk=handout.pk)
        changes = merged(saved.get(), {"name": handout.name, "text": handout.text}, seen)
        saved.update(**changes, picture=handout.picture_id)


def show(campaign: Campaign, handout: Handout) -> None:
    """Opens it on every player's page, and on the table's screen in place of any other."""
    with chatting(campaign):
        Handout.objects.filter(campaign=campaign, on_show=True).update(on_show=False)
        Handout.objects.filter(pk=handout.pk).update(on_show=True, shown_at=timezone.now())


def put_away(campaign: Campaign, handout: Handout) -> None:
    """Takes it off the screens. Players can still find it."""
    with chatting(campaign):
        Handout.objects.filter(pk=handout.pk).update(on_show=False)


def take_back(campaign: Campaign, handout: Handout) -> None:
    """Makes it the GM's alone again."""
    with chatting(campaign):
        Handout.objects.filter(pk=handout.pk).update(on_show=False, shown_at=None)


def set_removed(campaign: Campaign, handout: Handout, removed: bool) -> None:
    with writing(campaign), chatting(campaign):
        Handout.objects.filter(pk=handout.pk).update(on_show=False, deleted_at=timezone.now() if removed else None)
