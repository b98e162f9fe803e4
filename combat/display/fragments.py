"""Small pieces of HTML, cached by the value that they show."""

from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache

from django.template.loader import render_to_string
from django.utils.html import format_html_join
from django.utils.safestring import SafeString, mark_safe


@lru_cache(maxsize=2048)
def fragment(template: str, value: Hashable) -> SafeString:
    """The template sees `value` as `it`, and nothing else. A roll changes few of a page's pieces."""
    return mark_safe(render_to_string(template, {"it": value}))


def joined(pieces: Iterable[SafeString]) -> SafeString:
    return mark_safe("".join(pieces))


def out_of_band(parts: Mapping[str, str]) -> SafeString:
    """A reply that fills each part's element, wherever the request came from."""
    return format_html_join("", '<div hx-swap-oob="innerHTML:#{}">{}</div>', parts.items())
