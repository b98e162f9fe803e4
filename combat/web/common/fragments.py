"""Small pieces of HTML, cached by the value that they show."""

from collections.abc import Hashable, Iterable, Mapping

from django.template.loader import render_to_string
from django.utils.html import format_html_join
from django.utils.safestring import SafeString, mark_safe

from campaign.cache import cached


def drawn(template: str, value: object) -> SafeString:
    """Renders a template with only `it` in its context. Indentation is stripped, so it must hold no textarea."""
    lines = render_to_string(template, {"it": value}).split("\n")
    return mark_safe("\n".join(filter(None, map(str.strip, lines))))


@cached
def fragment(template: str, value: Hashable) -> SafeString:
    """As `drawn`, but cached. For a value that may contain request input, use `drawn`."""
    return drawn(template, value)


def joined(pieces: Iterable[SafeString]) -> SafeString:
    return mark_safe("".join(pieces))


def out_of_band(parts: Mapping[str, str]) -> SafeString:
    """HTML that htmx swaps into each part's element, whichever element sent the request."""
    return format_html_join("", '<div hx-swap-oob="innerHTML:#{}">{}</div>', parts.items())
