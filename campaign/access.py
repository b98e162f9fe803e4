"""Permission checks. Views fetch objects only through here, and anything that the user may not see is a 404."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from campaign.models import Campaign, Character, Membership, Owned, Role, User
from campaign.names import by_name

T = TypeVar("T", bound=Owned)

# Built once, since nearly every request filters it.
_WITH_EACH_MEMBER: QuerySet[Any] = Campaign.objects.filter(deleted_at=None).annotate(
    member=F("memberships__user"), role=F("memberships__role")
)


@dataclass(frozen=True)
class Viewer:
    user: int | None
    is_gm: bool


GM = Viewer(None, True)
# The table's screen views as a player with no figure. Its user is 0, which no account has: None would own every NPC.
ONLOOKER = Viewer(0, False)


def sees_sheet(viewer: Viewer, character: Character) -> bool:
    return viewer.is_gm or character.owner_id == viewer.user


@dataclass(frozen=True)
class Seat:
    """A signed-in user, a campaign, and the user's role in it."""

    user: User
    campaign: Campaign
    is_gm: bool

    @cached_property
    def viewer(self) -> Viewer:
        return Viewer(self.user.pk, self.is_gm)

    def row(self, model: type[T], number: int) -> T:
        """Any undeleted row of the campaign. Only a GM may ask."""
        if not self.is_gm:
            raise Http404
        return get_object_or_404(model.living(self.campaign), number=number)

    def character(self, number: int) -> Character:
        character = get_object_or_404(Character.living(self.campaign), number=number)
        if not sees_sheet(self.viewer, character):
            raise Http404
        return character


def user_of(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Http404
    return request.user


def memberships(user: User) -> QuerySet[Membership]:
    return Membership.objects.filter(user=user, campaign__deleted_at=None).select_related("campaign")


def others_run_by(user: User, campaign: Campaign) -> list[Campaign]:
    """The other campaigns in which the user is a GM, sorted by name."""
    others = memberships(user).filter(role=Role.GM).exclude(campaign=campaign).order_by("campaign")
    return by_name(membership.campaign for membership in others)


def member(request: HttpRequest, slug: str) -> Seat:
    user = user_of(request)
    campaign = get_object_or_404(_WITH_EACH_MEMBER, slug=slug, member=user.pk)
    return Seat(user, campaign, campaign.role == Role.GM)


def gm(request: HttpRequest, slug: str) -> Seat:
    seat = member(request, slug)
    if not seat.is_gm:
        raise Http404
    return seat


def player(request: HttpRequest, slug: str) -> Seat:
    seat = member(request, slug)
    if seat.is_gm:
        raise Http404
    return seat


def by_screen_link(token: str) -> Campaign:
    """The campaign of a link to the table's screen. Whoever has the link views as ONLOOKER."""
    return get_object_or_404(Campaign, screen_token=token, deleted_at=None)


def administrator(request: HttpRequest) -> User:
    user = user_of(request)
    if not user.is_superuser:
        raise Http404
    return user
