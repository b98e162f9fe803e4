"""A sheet's body: its diagram, and the fields that choose a body or its parts."""

from typing import NamedTuple

from django import forms

from campaign.forms.base import EditForm
from campaign.locations import Location
from campaign.models import Campaign
from campaign.terms import WoundLevel
from combat.engine.state.sheet import Sheet
from combat.rulebook.keys import name_in
from combat.rulebook.store import rulebook_for
from combat.rules.situation import Armour
from combat.rules.wounds import best_armour, natural_armour
from combat.web.common.outlines import Diagram, diagram


class _Part(NamedTuple):
    location: Location
    # Empty for a wounded part that the body no longer has.
    outline: str
    armour: Armour | None
    # Its shell, if that is better than what it has from the front.
    shell: Armour | None
    worst: str


class Anatomy(NamedTuple):
    diagram: Diagram
    parts: list[_Part]
    # The same, in the order in which to draw them.
    drawn: list[_Part]
    # The name of a body that the sheet has, but the rulebook does not.
    missing: str


def _part(sheet: Sheet, location: Location, worst: str) -> _Part:
    part = sheet.anatomy.parts.get(location)
    if part is None:
        return _Part(location, "", None, None, worst)
    from_behind = best_armour((*sheet.armour, natural_armour(part)) if part.armour else sheet.armour, location)
    armour = best_armour(sheet.armour, location) if part.rear_only else from_behind
    outline = diagram(sheet.anatomy).outlines[location]
    return _Part(location, outline, armour, None if from_behind is armour else from_behind, worst)


def anatomy_of(sheet: Sheet) -> Anatomy:
    body, drawing = sheet.anatomy, diagram(sheet.anatomy)
    by_level = sorted(sheet.wounds, key=lambda wound: list(WoundLevel).index(wound.level))
    worst = {body.current(wound.location): wound.level for wound in by_level if not wound.cause}
    parts = {location: _part(sheet, location, worst.get(location, "")) for location in (*body.locations, *worst)}
    missing = "" if body.key == sheet.body else name_in(sheet.body) or sheet.body
    return Anatomy(drawing, list(parts.values()), [parts[location] for location in drawing.outlines], missing)


def offer_bodies(form: EditForm, campaign: Campaign) -> None:
    """Lists the campaign's bodies, or their parts. What is saved stays on the list, even if the rules have changed."""
    book = rulebook_for(campaign)
    if "body" in form.fields:
        choices, saved = {row.key: row.label for row in book.bodies}, form.instance.body
        choices.setdefault(saved, f"{name_in(saved) or saved} (not in the rules)")
        form.fields["body"] = forms.ChoiceField(required=False, choices=list(choices.items()))
    if isinstance(covers := form.fields.get("covers"), forms.MultipleChoiceField):
        locations = dict.fromkeys(map(Location, (*book.locations(), *form.instance.covers)))
        covers.choices = [(location, location.heading) for location in locations]
