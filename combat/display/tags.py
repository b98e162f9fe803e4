"""Template filters, available in every template."""

from decimal import Decimal
from fractions import Fraction

from django import template

from campaign.models.campaign import new_token
from campaign.terms import plain as plain_number
from combat.rules import terms

register = template.Library()
register.filter("signed", terms.signed)
register.simple_tag(new_token, name="new_token")


@register.filter
def plain(number: Decimal | int | None) -> str:
    return "" if number is None else plain_number(number)


@register.filter
def percent(chance: Fraction) -> str:
    """Exact to two decimal places, with "≈" when that is not all of it."""
    hundredths = chance * 10_000
    shown = plain_number(Decimal(round(hundredths)) / 100)
    return f"{'' if hundredths.denominator == 1 else '≈'}{shown}%"


@register.filter
def spaced(key: str) -> str:
    return key.replace("_", " ")
