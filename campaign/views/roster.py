"""The live parts of the Players page."""

from typing import NamedTuple

from django.http import Http404, HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from campaign.access import Seat
from campaign.forms.campaigns import InvitationForm
from campaign.models import Character, Role
from campaign.names import by_name, sort_key
from campaign.services import members
from campaign.terms import CharacterKind
from campaign.views.links import Link


class _DrawnLink(NamedTuple):
    token: str
    html: SafeString


class Roster:
    """Keeps the request, since the address in an invitation depends on how the GM reached the server."""

    def __init__(self, request: HttpRequest) -> None:
        self._request = request
        self._links: dict[str, _DrawnLink] = {}

    def _link(self, route: str, token: str) -> SafeString:
        # Cached, since every roll in the campaign renders this page again and a QR code is slow to make.
        if route not in self._links or self._links[route].token != token:
            link = Link.to(self._request, reverse(route, args=[token]))
            self._links[route] = _DrawnLink(token, mark_safe(render_to_string("accounts/link.html", {"link": link})))
        return self._links[route].html

    def parts(self, seat: Seat) -> dict[str, str]:
        if not seat.is_gm:
            raise Http404
        campaign = seat.campaign
        invitation = members.open_invitations().filter(campaign=campaign).first()
        memberships = campaign.memberships.select_related("user")
        context = {
            "slug": campaign.slug,
            "memberships": sorted(memberships, key=lambda row: (row.role != Role.GM, sort_key(row.user.username))),
            "characters": by_name(Character.living(campaign).filter(kind=CharacterKind.PLAYER)),
            "form": InvitationForm(),
            "invitation": invitation,
            "link": self._link("join", invitation.token) if invitation else "",
            "screen_token": campaign.screen_token,
            "screen_link": self._link("table", campaign.screen_token) if campaign.screen_token else "",
        }
        return {
            name: mark_safe(render_to_string(f"campaign/members/{name}.html", context))
            for name in ("lasting", "invitation", "members", "owners", "television")
        }
