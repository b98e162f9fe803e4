"""The row of buttons under the GM's roll form: whatever else the engine offers the figure."""

import json
from collections.abc import Collection
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from combat.engine.actions.intent import Offer
from combat.engine.actions.roll import Roll
from combat.engine.kinds import offers
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.rules.terms import Kind
from combat.web.common.fragments import fragment

# By the intent's kind.
_KEYS = {"wait": "w"}


class _Button(NamedTuple):
    label: str
    # The request's fields, as JSON.
    values: str
    # It opens the roll form, to show the odds first.
    opens: bool = False
    key: str = ""


class _Menu(NamedTuple):
    # With none, the buttons stand in the row themselves.
    heading: str
    buttons: tuple[_Button, ...]


def _playing(figure: Figure, offer: Offer) -> _Button:
    values = json.dumps({"fighter": figure.number, "offer": offer.key})
    return _Button(offer.label, values, key=_KEYS.get(offer.intent.kind, ""))


def _menu(figure: Figure, offered: list[Offer]) -> _Menu:
    first = offered[0]
    if isinstance(first.intent, Roll):
        # The form lists the others of its kind, each with its odds.
        values = json.dumps({"actor": figure.number, "kind": first.intent.kind})
        return _Menu("", (_Button(f"{first.menu or first.label}…", values, opens=True),))
    return _Menu(first.menu, tuple(_playing(figure, offer) for offer in offered))


def offers_html(fight: Fight, figure: Figure, shown: Collection[Kind]) -> SafeString:
    """`shown` are the kinds of roll that have a tab already."""
    groups: dict[str, list[Offer]] = {}
    for offer in offers(fight, figure, timely_only=True):
        if offer.intent.kind not in shown:
            groups.setdefault(offer.menu or offer.intent.kind, []).append(offer)
    menus = tuple(_menu(figure, offered) for offered in groups.values())
    return fragment("roll/offers.html", menus) if menus else mark_safe("")
