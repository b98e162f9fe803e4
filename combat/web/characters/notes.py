"""The notes on a sheet."""

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from campaign.models.fields import fingerprint


def saved(text: str, private: bool = False) -> SafeString:
    return note_form(text, fingerprint(text), private=private)


def note_form(text: str, seen: str, theirs: str | None = None, error: str = "", private: bool = False) -> SafeString:
    """The form for one of a sheet's two notes. `theirs` is the saved text after a conflicting edit."""
    context = {"text": text, "seen": seen, "theirs": theirs, "error": error, "private": private}
    return mark_safe(render_to_string("sheet/notes.html", context))
