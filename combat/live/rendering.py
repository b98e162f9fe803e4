"""The database side of streams. It runs in the hub's threads and checks membership every time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db import connection
from django.http import Http404

from campaign.access import Seat
from campaign.models import Campaign, Membership, Role
from combat.access import scene_for
from combat.display.board import board_parts
from combat.display.sheets import sheet_parts

# HTML by the id of the element that holds it.
Page = dict[str, str]


class Watch(NamedTuple):
    campaign: int
    user: int
    # A changed password or role ends the stream, as it would end the page's right to it.
    password: str
    is_gm: bool
    page: str
    number: int


@contextmanager
def _borrowed_connection() -> Iterator[None]:
    try:
        yield
    finally:
        # Back to PostgreSQL's pool. SQLite's is only an open file, and reopening it is slow.
        if connection.vendor != "sqlite":
            connection.close()


def _page(watch: Watch, membership: Membership | None) -> Page | None:
    if membership is None:
        return None
    seat = Seat(membership.user, membership.campaign, membership.role == Role.GM)
    if (seat.user.password, seat.is_gm) != (watch.password, watch.is_gm):
        return None
    try:
        if watch.page == "sheet":
            return sheet_parts(seat, seat.character(watch.number))
        return board_parts(seat.viewer, scene_for(seat, watch.number))
    except Http404:
        return None


def pages(campaign: int, watches: set[Watch]) -> tuple[str, dict[Watch, Page | None]]:
    """The campaign's stamp, and each watcher's page, or None if he may no longer have it."""
    with _borrowed_connection():
        rows = Membership.objects.filter(campaign=campaign, campaign__deleted_at=None, user__is_active=True)
        members = {row.user_id: row for row in rows.select_related("user", "campaign")}
        stamp = next((row.campaign.stamp for row in members.values()), "")
        return stamp, {watch: _page(watch, members.get(watch.user)) for watch in watches}


def stamps(campaigns: list[int]) -> dict[int, str]:
    with _borrowed_connection():
        return dict(Campaign.objects.filter(pk__in=campaigns).values_list("pk", "stamp"))
