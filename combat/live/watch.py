"""A stream's subscription: which page, and for which viewer."""

from collections.abc import Callable
from typing import NamedTuple

# HTML by the id of the element that holds it.
Page = dict[str, str]
# Takes a Seat and the watch's arguments. Raises Http404 when the page is not open to that seat.
# For a ScreenLink it takes the campaign alone.
Draw = Callable[..., Page]


class SignIn(NamedTuple):
    session: str
    user: int
    # The password hash. Django ends a session when it changes.
    password: str


class ScreenLink(NamedTuple):
    """The credential of the table's screen, in place of a sign-in."""

    token: str


class Watch(NamedTuple):
    campaign: int
    sign_in: SignIn | ScreenLink
    is_gm: bool
    draw: Draw
    arguments: tuple[int, ...] = ()
    # If given, renders the parts to send while the viewer may not see the page, so the stream can say when it opens.
    while_closed: Draw | None = None
    # Whether the page shows the time, and so changes without a write.
    timed: bool = False
