"""Template filters, available in every template."""

from decimal import Decimal
from fractions import Fraction
from math import floor

from django import template

from campaign.models.campaign import new_token
from campaign.terms import plain as plain_number
from combat.rules import terms

_TENTH, _HALF = Fraction(1, 10), Fraction(1, 2)
_SOURCES = {
    terms.Origin.TEXT: "From the rule texts",
    terms.Origin.BASE: "From the base game",
    terms.Origin.HOUSE: "A house value",
}

register = template.Library()
register.filter("signed", terms.signed)
register.simple_tag(new_token, name="new_token")


@register.filter
def plain(number: Decimal | int | None) -> str:
    return "" if number is None else plain_number(number)


@register.filter
def percent(chance: Fraction) -> str:
    """A whole percentage, with a decimal under 1 and over 99, so that 0 means impossible and 100 certain."""
    points = chance * 100
    if 0 < points < _TENTH:
        return "<0.1%"
    if 100 - _TENTH < points < 100:
        return ">99.9%"
    if points < 1 or points > 99:
        return f"{plain_number(Decimal(floor(points * 10 + _HALF)) / 10)}%"
    return f"{floor(points + _HALF)}%"


@register.filter
def exact_percent(chance: Fraction) -> str:
    """A percentage to four decimal places, with "≈" if it is rounded."""
    millionths = chance * 1_000_000
    shown = plain_number(Decimal(round(millionths)) / 10_000)
    return f"{shown}%" if millionths.denominator == 1 else f"≈{shown}%"


@register.filter
def source(origin: terms.Origin) -> str:
    return _SOURCES[origin]


@register.filter
def spaced(key: str) -> str:
    return key.replace("_", " ")


@register.filter
def length_of(share: Fraction) -> str:
    """A CSS percentage, for a bar in a chart."""
    return f"{float(share):.1%}"
