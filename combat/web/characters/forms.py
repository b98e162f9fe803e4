"""The character's form, for the GM or for a player."""

from collections.abc import Iterator
from typing import Any

from django.forms import BoundField
from django.http import QueryDict

from campaign.access import Seat
from campaign.forms.characters import CharacterForm
from campaign.models import Character
from combat.web.characters.anatomy import offer_bodies
from combat.web.characters.traits import offer_conditions

# A player edits every other field. The shared notes have a form of their own on the sheet.
_NOT_FOR_PLAYERS = ("kind", "owner", "tactic", "boldness", "starting_condition", "starting_turns", "notes", "gm_notes")


class _PlayersForm(CharacterForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in _NOT_FOR_PLAYERS:
            del self.fields[name]

    def edited(self) -> list[str]:
        return [name for name in super().edited() if name not in _NOT_FOR_PLAYERS]

    def sections(self) -> Iterator[tuple[str, list[BoundField]]]:
        for legend, fields in super().sections():
            if fields:
                yield legend.replace(", or a condition to start with", ""), fields


def character_form(seat: Seat, posted: QueryDict | None, character: Character, **options: Any) -> CharacterForm:
    """Validating the form changes `character`."""
    form_class = CharacterForm if seat.is_gm else _PlayersForm
    form = form_class(posted, instance=character, campaign=seat.campaign, **options)
    offer_conditions(form, "starting_condition", seat.campaign)
    offer_bodies(form, seat.campaign)
    return form
