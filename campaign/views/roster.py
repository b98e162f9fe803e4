"""The live parts of the Players page."""

from django.http import Http404, HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from campaign.access import Seat
from campaign.forms.campaigns import InvitationForm
from campaign.models import Character, Role
from campaign.names import by_name, sort_key
from campaign.services import members
from campaign.views.links import Link


class Roster:
    """Keeps the request, since the address in an invitation depends on how the GM reached the server."""

    def __init__(self, request: HttpRequest) -> None:
        self._request = request
        self._links: dict[str, SafeString] = {}

    def _link(self, token: str) -> SafeString:
        # Every roll in the campaign draws this page again, and a QR code is slow to make.
        if token not in self._links:
            link = Link.to(self._request, reverse("join", args=[token]))
            self._links = {token: mark_safe(render_to_string("accounts/link.html", {"link": link}))}
        return self._links[token]

    def parts(self, seat: Seat) -> dict[str, str]:
        if not seat.is_gm:
            raise Http404
        campaign = seat.campaign
        invitation = members.open_invitations().filter(campaign=campaign).first()
        memberships = campaign.memberships.select_related("user")
        context = {
            "slug": campaign.slug,
            "memberships": sorted(memberships, key=lambda row: (row.role != Role.GM, sort_key(row.user.username))),
            "characters": by_name(Character.living(campaign).filter(kind=Character.Kind.PLAYER).order_by("number")),
            "form": InvitationForm(),
            "invitation": invitation,
            "link": self._link(invitation.token) if invitation else "",
        }
        return {
            name: mark_safe(render_to_string(f"campaign/members/{name}.html", context))
            for name in ("lasting", "invitation", "members", "owners")
        }
