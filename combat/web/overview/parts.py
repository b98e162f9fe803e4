"""The live parts of a campaign's front page, and the banner that leads to a running fight."""

from typing import NamedTuple

from django.db.models import Count, Q, QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from campaign.access import Seat, sees_sheet
from campaign.models import Character
from campaign.names import by_name
from campaign.terms import CharacterKind
from combat.engine.state.encounter import Status
from combat.knowledge.visibility import sees_encounter
from combat.models import Encounter
from combat.rulebook.store import rulebook_for
from combat.store.loading import load_sheets
from combat.web.characters.proposals import may_edit, on_overview
from combat.web.common.fragments import fragment, joined
from combat.web.party.health import state_of

_GROUPS = {
    CharacterKind.PLAYER: ("Player characters", "character"),
    CharacterKind.NPC: ("NPCs", "NPC"),
    CharacterKind.TEMPLATE: ("NPC templates", "template"),
    CharacterKind.VEHICLE: ("Vehicles", "vehicle"),
}


class _Banner(NamedTuple):
    name: str
    url: str


class _Member(NamedTuple):
    character: Character
    state: str


class _Group(NamedTuple):
    kind: str
    title: str
    noun: str
    members: list[_Member]


def _visible(seat: Seat, encounters: QuerySet[Encounter]) -> list[Encounter]:
    """The encounters that the viewer may see, newest first."""
    return [encounter for encounter in encounters.order_by("-number") if sees_encounter(seat.viewer, encounter)]


def under_way(seat: Seat, besides: int = 0) -> SafeString:
    """A banner for each running fight that the viewer may see."""
    running = Encounter.living(seat.campaign).filter(status=Status.RUNNING).exclude(number=besides)
    banners = (
        _Banner(encounter.name, reverse("encounter", args=[seat.campaign.slug, encounter.number]))
        for encounter in _visible(seat, running)
    )
    return joined(fragment("campaign/under_way.html", banner) for banner in banners)


def _listed_as(character: Character) -> str:
    return CharacterKind.PLAYER if character.kind == CharacterKind.DRAFT else character.kind


def overview_parts(seat: Seat) -> dict[str, str]:
    campaign = seat.campaign
    present = Q(combatants__left=False, combatants__deleted_at=None)
    encounters = _visible(seat, Encounter.living(campaign).annotate(size=Count("combatants", filter=present)))
    roster = Character.living(campaign).exclude(kind=CharacterKind.COPY).select_related("owner")
    characters = by_name(character for character in roster if sees_sheet(seat.viewer, character))
    sheets = load_sheets(characters, rulebook_for(campaign))
    members = [_Member(character, state_of(sheets[character.pk])) for character in characters]
    context = {
        "campaign": campaign,
        "is_gm": seat.is_gm,
        "encounters": sorted(encounters, key=lambda encounter: (not encounter.running, encounter.ended)),
        "members": members,
        "may_edit": may_edit(seat),
        "groups": [
            _Group(kind, title, noun, [member for member in members if _listed_as(member.character) == kind])
            for kind, (title, noun) in _GROUPS.items()
        ],
    }
    names = ("about", "encounters", "characters", "notes") if seat.is_gm else ("about", "encounters", "yours")
    parts = {name: mark_safe(render_to_string(f"campaign/overview/{name}.html", context)) for name in names}
    return {**parts, "proposals": on_overview(seat)} if seat.is_gm else {**parts}
