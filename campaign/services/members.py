"""Who belongs to a campaign."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from campaign.models import Campaign, Character, Invitation, Membership, Role, User
from campaign.models.campaign import new_token
from campaign.services import accounts
from campaign.services.writing import writing
from campaign.terms import RefusedError


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now(), campaign__deleted_at=None)


def invite(campaign: Campaign, lasting: timedelta) -> Invitation:
    """A campaign has one invitation at a time, so a new one revokes the last."""
    with writing(campaign):
        campaign.invitations.all().delete()
        return campaign.invitations.create(expires_at=timezone.now() + lasting)


def revoke(campaign: Campaign) -> None:
    with writing(campaign):
        campaign.invitations.all().delete()


def open_screen(campaign: Campaign) -> None:
    """A link that exists is kept, so that a second press does not cut off the television."""
    with writing(campaign):
        Campaign.objects.filter(pk=campaign.pk, screen_token=None).update(screen_token=new_token())


def close_screen(campaign: Campaign) -> None:
    with writing(campaign):
        Campaign.objects.filter(pk=campaign.pk).update(screen_token=None)


def join(campaign: Campaign, user: User) -> None:
    with writing(campaign):
        Membership.objects.get_or_create(campaign=campaign, user=user, defaults={"role": Role.PLAYER})


@transaction.atomic
def sign_up(campaign: Campaign, user: User) -> bool:
    """Creates the account and its membership together. False if the name has just been taken."""
    if not accounts.create(user):
        return False
    join(campaign, user)
    return True


def _replace_links(campaign: Campaign) -> None:
    """Someone who has lost access may still have the invitation, and the link to the table's screen."""
    campaign.invitations.all().delete()
    Campaign.objects.filter(pk=campaign.pk).exclude(screen_token=None).update(screen_token=new_token())


def account_changed(user: User, switched_off: bool = False) -> None:
    """Writes to each of the user's campaigns, so that open pages that show the account are refreshed."""
    for campaign in Campaign.objects.filter(memberships__user=user).order_by("pk"):
        with writing(campaign):
            if switched_off:
                _replace_links(campaign)


def _keep_a_gm(campaign: Campaign) -> None:
    if not campaign.memberships.filter(role=Role.GM).exists():
        raise RefusedError("a campaign needs a GM: make someone else one first")


def set_role(campaign: Campaign, user: User, role: Role) -> None:
    with writing(campaign):
        campaign.memberships.filter(user=user).update(role=role)
        _keep_a_gm(campaign)


def remove(campaign: Campaign, user: User) -> None:
    with writing(campaign):
        campaign.memberships.filter(user=user).delete()
        _keep_a_gm(campaign)
        Character.objects.filter(campaign=campaign, owner=user).update(owner=None)
        _replace_links(campaign)
