"""The live parts of playing apart. They are cached under the campaign's `chat_stamp`, so a roll never redraws them."""

from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from campaign.access import Seat
from campaign.cache import Cache
from campaign.models import Campaign, Role
from campaign.names import sort_key
from combat.engine.state.fight import Fight
from combat.models import Handout, Ping
from combat.web.chat import lines
from combat.web.common.fragments import drawn, fragment, joined

_parts: Cache[dict[str, str]] = Cache()
_html: Cache[SafeString] = Cache()


class _Member(NamedTuple):
    user: int
    name: str
    is_gm: bool
    connected: bool


class _Recipients(NamedTuple):
    me: int
    others: tuple[_Member, ...]
    takes_notes: bool


class _Shared(NamedTuple):
    """What every member's parts are drawn from."""

    members: list[_Member]
    # The handouts that players may open.
    shown: list[Handout]


class _Handouts(NamedTuple):
    slug: str
    is_gm: bool
    shown: list[int]
    on_show: Handout | None


_shared: Cache[_Shared] = Cache(lambda shared: 1000 * (1 + len(shared.members) + len(shared.shown)))


def _load(campaign: Campaign) -> _Shared:
    rows = campaign.memberships.values_list("user", "user__username", "role", "seen_at")
    members = [_Member(user, name, role == Role.GM, bool(seen_at)) for user, name, role, seen_at in rows]
    members.sort(key=lambda member: (not member.is_gm, sort_key(member.name)))
    return _Shared(members, list(Handout.living(campaign).exclude(shown_at=None).defer("text")))


def _handouts(seat: Seat, shown: list[Handout]) -> _Handouts:
    on_show = next((handout for handout in shown if handout.on_show), None)
    return _Handouts(seat.campaign.slug, seat.is_gm, [handout.number for handout in shown], on_show)


def chat_parts(seat: Seat, in_a_fight: bool = False) -> dict[str, str]:
    version = seat.campaign.pk, seat.campaign.chat_stamp

    def draw() -> dict[str, str]:
        members, shown = _shared.get(version, lambda: _load(seat.campaign))
        others = tuple(member for member in members if member.user != seat.user.pk)
        said, _ = lines.newest(seat)
        parts: dict[str, str] = {
            "chat": joined(fragment("chat/line.html", line) for line in said),
            "say-to": drawn("chat/recipients.html", _Recipients(seat.user.pk, others, seat.is_gm and in_a_fight)),
            "on-show": drawn("chat/on_show.html", _handouts(seat, shown)),
        }
        if seat.is_gm:
            parts["connected"] = drawn("chat/connected.html", others)
        return parts

    return _parts.get((version, seat.viewer, in_a_fight), draw)


def pings(campaign: Campaign, fight: Fight) -> SafeString:
    """Old ones stay until the next ping. If they lapsed, the next secret change would send an update."""

    def draw() -> SafeString:
        rows = Ping.objects.filter(encounter=fight.encounter.id).select_related("user").order_by("pk")
        return drawn("chat/pings.html", rows)

    return _html.get((campaign.pk, campaign.chat_stamp, fight.encounter.number), draw)


def handout_on_the_table(campaign: Campaign) -> SafeString:
    def draw() -> SafeString:
        handout = Handout.on_the_table(campaign).first()
        return drawn("table/handout.html", handout) if handout else mark_safe("")

    return _html.get((campaign.pk, campaign.chat_stamp, "handout"), draw)
