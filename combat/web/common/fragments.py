"""Small pieces of HTML, cached by the value that they show."""

from collections.abc import Hashable, Iterable, Mapping

from django.template.loader import render_to_string
from django.utils.html import format_html_join
from django.utils.safestring import SafeString, mark_safe

from campaign.cache import cached


def drawn(template: str, value: object) -> SafeString:
    """The template sees `value` as `it`, and nothing else. Its indentation is not sent, so it must hold no textarea."""
    lines = render_to_string(template, {"it": value}).split("\n")
    return mark_safe("\n".join(filter(None, map(str.strip, lines))))


@cached
def fragment(template: str, value: Hashable) -> SafeString:
    """A roll changes few of a page's pieces. A value that may quote a request is for `drawn`."""
    return drawn(template, value)


def joined(pieces: Iterable[SafeString]) -> SafeString:
    return mark_safe("".join(pieces))


def out_of_band(parts: Mapping[str, str]) -> SafeString:
    """A reply that fills each part's element, wherever the request came from."""
    return format_html_join("", '<div hx-swap-oob="innerHTML:#{}">{}</div>', parts.items())
