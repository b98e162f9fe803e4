"""The live parts of the Party tab, and the medics' odds."""

from itertools import groupby
from typing import NamedTuple

from django.http import Http404
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from campaign.access import Seat
from campaign.models import Campaign
from campaign.names import by_name
from campaign.services.connections import one_moment
from campaign.terms import CharacterKind
from combat.engine.edits import downtime
from combat.engine.state.belongings import Carried
from combat.engine.state.sheet import Sheet
from combat.models import Downtime, Encounter
from combat.rules.odds import odds
from combat.rules.result import Check
from combat.store import party
from combat.web.party.health import Health, health_of

# How many recent rests, restockings and treatments are listed. Older ones are on the characters' sheets.
PRESSES = 8

_GROUPS = {CharacterKind.PLAYER: "Player characters", CharacterKind.NPC: "NPCs"}


class _Member(NamedTuple):
    sheet: Sheet
    health: Health
    weapons: list[Carried]
    fight: Encounter | None


class _Group(NamedTuple):
    kind: str
    title: str
    members: list[_Member]


class _Press(NamedTuple):
    first: Downtime
    records: list[Downtime]
    undone: bool


class Medic(NamedTuple):
    character: Sheet
    check: Check


def _member(sheet: Sheet, fight: Encounter | None) -> _Member:
    weapons = by_name(weapon for weapon in sheet.weapons if weapon.loaded is not None or weapon.trouble)
    return _Member(sheet, health_of(sheet, fighting=fight is not None), weapons, fight)


def _presses(campaign: Campaign) -> list[_Press]:
    every = Downtime.living(campaign)
    batches = list(every.order_by("-batch").values_list("batch", flat=True).distinct()[:PRESSES])
    newest = every.filter(batch__in=batches).select_related("character").defer("effects").order_by("-batch", "number")
    presses = []
    for _, run in groupby(newest, key=lambda record: record.batch):
        records = list(run)
        presses.append(_Press(records[0], records, all(record.undone for record in records)))
    return presses


@one_moment()
def party_parts(seat: Seat) -> dict[str, str]:
    if not seat.is_gm:
        raise Http404
    fights = party.fights(seat.campaign)
    members = [_member(sheet, fights.get(sheet.id)) for sheet in party.sheets(seat.campaign)]
    groups = (
        _Group(kind, title, [member for member in members if member.sheet.kind == kind])
        for kind, title in _GROUPS.items()
    )
    context = {
        "slug": seat.campaign.slug,
        "groups": [group for group in groups if group.members],
        "presses": _presses(seat.campaign),
    }
    return {name: mark_safe(render_to_string(f"party/{name}.html", context)) for name in ("members", "presses")}


def medics_for(campaign: Campaign, patient: Sheet) -> list[Medic]:
    """Player characters first, and the best of them first."""
    medics = []
    for sheet in party.medics(campaign):
        (check,) = odds(downtime.first_aid_by(sheet, patient), sheet.book).checks
        medics.append(Medic(sheet, check))
    return sorted(medics, key=lambda medic: (medic.character.kind != CharacterKind.PLAYER, medic.check.needed))
