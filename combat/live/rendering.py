"""The database side of streams. It runs in the hub's threads, and checks sign-ins and membership every time."""

import logging
from collections.abc import Iterable

from django.contrib.sessions.models import Session
from django.db import OperationalError
from django.http import Http404
from django.utils import timezone
from django.utils.html import escape

from campaign.access import Seat
from campaign.models import Campaign, Membership, Role, User
from campaign.services.connections import borrowed_connection
from combat.live import presence
from combat.live.watch import Page, ScreenLink, SignIn, Watch

logger = logging.getLogger(__name__)

# These are read after every write, so they are built once, and hold only the columns that a live page uses.
_CAMPAIGNS = Campaign.objects.filter(deleted_at=None)
_MEMBERS = Membership.objects.filter(user__is_active=True).values_list("user", "user__password", "role")
_SESSIONS = Session.objects.values_list("pk", "expire_date")


def _still_valid(sign_ins: set[SignIn], users: Iterable[User]) -> set[SignIn]:
    """The sign-ins whose session is unexpired and whose password is unchanged, in one query."""
    sessions, now = _SESSIONS.filter(pk__in={sign_in.session for sign_in in sign_ins}), timezone.now()
    keys = {key for key, expiry in sessions if expiry > now}
    passwords = {user.pk: user.password for user in users if user.is_active}
    return {
        sign_in for sign_in in sign_ins if sign_in.session in keys and passwords.get(sign_in.user) == sign_in.password
    }


def drawn(watch: Watch, seat: Seat) -> Page | None:
    """The page's parts, and the name of the `layout` that they fit. A browser with another layout reloads."""
    try:
        parts = watch.draw(seat, *watch.arguments)
    except Http404:
        return {**watch.while_closed(seat), "layout": "closed"} if watch.while_closed else None
    role = Role.GM if seat.is_gm else Role.PLAYER
    return {**parts, "layout": f"{role}-{seat.user.pk}", "crumb": escape(seat.campaign.name)}


def _sign_ins(held: Iterable[SignIn | ScreenLink]) -> set[SignIn]:
    return {sign_in for sign_in in held if isinstance(sign_in, SignIn)}


def _page(watch: Watch, campaign: Campaign, seats: dict[int, Seat], valid: set[SignIn]) -> Page | None:
    if isinstance(watch.sign_in, ScreenLink):
        return watch.draw(campaign) if watch.sign_in.token == campaign.screen_token else None
    seat = seats.get(watch.sign_in.user)
    if seat and seat.is_gm == watch.is_gm and watch.sign_in in valid:
        return drawn(watch, seat)
    return None


def _page_or_none(watch: Watch, campaign: Campaign, seats: dict[int, Seat], valid: set[SignIn]) -> Page | None:
    """An error in one viewer's page ends only that stream, and the page then says that it is not live."""
    try:
        return _page(watch, campaign, seats, valid)
    except OperationalError:
        # A database outage affects every viewer.
        raise
    except Exception:
        logger.exception("Could not draw a live update")
        return None


def pages(campaign: int, watches: set[Watch]) -> tuple[str, dict[Watch, Page | None]]:
    """The campaign's cache version, and each watcher's page, or None if that stream must end."""
    with borrowed_connection():
        try:
            living = _CAMPAIGNS.get(pk=campaign)
        except Campaign.DoesNotExist:
            return "", dict.fromkeys(watches)
        seats = {
            user: Seat(User(pk=user, password=password), living, role == Role.GM)
            for user, password, role in _MEMBERS.filter(campaign=campaign)
        }
        valid = _still_valid(_sign_ins(watch.sign_in for watch in watches), (seat.user for seat in seats.values()))
        drawn_pages = {watch: _page_or_none(watch, living, seats, valid) for watch in watches}
        return living.stamp + living.chat_stamp, drawn_pages


def stamps(campaigns: list[int]) -> dict[int, str]:
    with borrowed_connection():
        rows = Campaign.objects.filter(pk__in=campaigns).values_list("pk", "stamp", "chat_stamp")
        return {pk: stamp + chat_stamp for pk, stamp, chat_stamp in rows}


def connected(watches: Iterable[Watch]) -> None:
    with borrowed_connection():
        presence.note((watch.campaign, watch.sign_in.user) for watch in watches if isinstance(watch.sign_in, SignIn))


def ended(held: Iterable[SignIn | ScreenLink]) -> set[SignIn]:
    """The sign-ins that have ended. Screen links need no check here: revoking one is a write, which `pages` sees."""
    sign_ins = _sign_ins(held)
    with borrowed_connection():
        users = User.objects.filter(pk__in={sign_in.user for sign_in in sign_ins}).only("password", "is_active")
        return sign_ins - _still_valid(sign_ins, users)
