"""What a page's stream would send, without a server."""

from contextlib import nullcontext
from unittest.mock import patch

from django.http import HttpResponse

from combat.live import rendering


def watching(client, page, query=""):
    """The watch that the page's stream view hands over, or None if it refuses."""
    with patch("combat.web.live.views.hand_over", return_value=HttpResponse()) as hand_over:
        client.get(f"{page}live/{query}")
    return hand_over.call_args.args[1] if hand_over.called else None


def in_this_transaction():
    """The hub's threads hand their connection back; this one holds the test's transaction."""
    return patch.object(rendering, "borrowed_connection", nullcontext)


def sent(watch):
    """The parts as they stand now, or None if the stream would end."""
    with in_this_transaction():
        return rendering.pages(watch.campaign, {watch})[1][watch]


def streamed(client, page):
    return sent(watching(client, page))
