"""A character's condition and healing times, for the Party tab, the overview and the sheet."""

from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from campaign.terms import LASTING_KINDS
from combat.engine.edits import downtime
from combat.engine.state.belongings import Wound
from combat.engine.state.sheet import Sheet
from combat.rules import healing


class WoundLine(NamedTuple):
    wound: Wound
    # Empty for the dead.
    heals_in: str
    offers_first_aid: bool


class Health(NamedTuple):
    # "dead", "unconscious", "wounded" or "".
    state: str
    wounds: list[WoundLine]
    recovers_in: str
    wakes_in: str


class Prospects(NamedTuple):
    untreated: str
    treated: str


def state_of(sheet: Sheet) -> str:
    return sheet.fallen or ("wounded" if sheet.wounds else "")


def _time(days: Decimal) -> str:
    return downtime.in_days(days) if days else "any rest"


def health_of(sheet: Sheet, fighting: bool) -> Health:
    book, state = sheet.book, state_of(sheet)
    if state in ("", "dead") or sheet.kind not in LASTING_KINDS:
        return Health(state, [WoundLine(wound, "", False) for wound in sheet.wounds], "", "")
    injuries = [downtime.injury(wound) for wound in sheet.wounds]
    wounds = [
        WoundLine(
            wound, _time(healing.days_to_heal(injury, book)), not fighting and downtime.can_be_treated(sheet, wound)
        )
        for wound, injury in zip(sheet.wounds, injuries, strict=True)
    ]
    wakes_in = _time(healing.days_to_wake(injuries, sheet.consciousness_level, book)) if sheet.fallen else ""
    return Health(state, wounds, _time(healing.days_to_recover(injuries, book)), wakes_in)


def prospects(sheet: Sheet, wound: Wound) -> Prospects:
    """How long the wound takes to heal, with first aid and without."""
    injury = downtime.injury(wound)
    untreated, treated = (healing.days_to_heal(replace(injury, treated=each), sheet.book) for each in (False, True))
    return Prospects(_time(untreated), _time(treated))
