"""What a stream follows, and for whom."""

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
    # The stored hash: Django ends a session when it changes.
    password: str


class ScreenLink(NamedTuple):
    """What the table's screen has in place of a sign-in."""

    token: str


class Watch(NamedTuple):
    campaign: int
    sign_in: SignIn | ScreenLink
    is_gm: bool
    draw: Draw
    arguments: tuple[int, ...] = ()
    # If given, the stream goes on while the page is closed to the viewer, with these parts, so as to say when it opens.
    while_closed: Draw | None = None
    # Whether the page tells the time, and so changes with no write.
    timed: bool = False
