"""What players want changed on their sheets, as old and new side by side."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any, NamedTuple

from django import forms
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from campaign import gear
from campaign.access import Seat
from campaign.cache import cached
from campaign.models import Armour, CarriedWeapon, Character, Proposal, Weapon, WornArmour
from campaign.models.campaign import PlayersEdit
from campaign.models.proposal import Subject
from campaign.names import by_name
from campaign.services import stock
from campaign.terms import CharacterKind, shown
from combat.engine.state.fight import Fight
from combat.rulebook.store import rulebook_for
from combat.services import proposals
from combat.store.loading import load_sheet
from combat.web.characters.forms import character_form
from combat.web.common.fragments import fragment, joined


class _Line(NamedTuple):
    proposal: Proposal
    label: str
    old: str
    new: str


class _Asker(NamedTuple):
    slug: str
    number: int
    name: str


def may_edit(seat: Seat) -> bool:
    """Of the sheets that the user may see."""
    return seat.is_gm or seat.campaign.players_edit != PlayersEdit.NEVER


def choosable(seat: Seat, model: type[Weapon | Armour]) -> list[Weapon | Armour]:
    """The armoury's items that the user may put on a sheet."""
    items: list[Any] = by_name(model.living(seat.campaign))
    if seat.is_gm or not items:
        return items
    if not may_edit(seat):
        return []
    if seat.campaign.players_see_armoury:
        return items
    pieces = (CarriedWeapon if model is Weapon else WornArmour).living(seat.campaign).filter(character__owner=seat.user)
    own, public = set(pieces.values_list(str(model._meta.model_name), flat=True)), stock.item_names()
    return [item for item in items if item.name in public or item.pk in own]


def _as_in_the_form(field: forms.Field, value: Any) -> str:
    choices = dict(field.widget.choices) if isinstance(field, forms.ChoiceField) else {}
    return str(choices.get(value, shown(value))) or "empty"


def _lines(seat: Seat, character: Character, wanted: Iterable[Proposal]) -> Iterable[_Line]:
    form = character_form(seat, None, character)
    held = {piece.key: str(piece) for piece in load_sheet(character, rulebook_for(seat.campaign)).equipment}
    for proposal in wanted:
        key, value = proposal.key, proposal.value
        if proposal.subject == Subject.FIELD and key == "portrait":
            yield _Line(proposal, "Picture", character.portrait, value)
        elif proposal.subject == Subject.FIELD:
            both = (getattr(character, key), proposals.column(key).to_python(value))
            yield _Line(proposal, str(form[key].label), *(_as_in_the_form(form.fields[key], one) for one in both))
        elif proposal.subject == Subject.SKILL:
            levels = (character.skills.get(key), value)
            yield _Line(proposal, f"Skill: {key}", *(shown(level) or "unskilled" for level in levels))
        elif proposal.subject == Subject.GEAR:
            counts = gear.read(character.gear)
            count = counts.get(gear.spelling(counts, key), 0)
            yield _Line(proposal, f"Gear: {key}", str(count), str(max(0, count + value)))
        elif proposal.subject == Subject.GIVE:
            item = proposals.armoury_item(seat.campaign, key)
            yield _Line(proposal, "Equipment", "", str(item or "(no longer in the armoury)"))
        elif proposal.subject == Subject.TAKE:
            yield _Line(proposal, "Equipment", held.get(key, "(gone already)"), "")


def _card(seat: Seat, character: Character, wanted: list[Proposal], on_sheet: bool) -> SafeString:
    context = {
        "slug": seat.campaign.slug,
        "is_gm": seat.is_gm,
        "character": character,
        "on_sheet": on_sheet,
        "is_draft": character.kind == CharacterKind.DRAFT,
        "lines": list(_lines(seat, character, wanted)),
        "waiting": ",".join(str(proposal.pk) for proposal in wanted if not proposal.declined),
        "all": ",".join(str(proposal.pk) for proposal in wanted),
        "is_free": not seat.is_gm and proposals.is_free(seat.campaign, character),
        "held_by_fight": seat.campaign.players_edit == PlayersEdit.FREELY and character.kind == CharacterKind.PLAYER,
    }
    return mark_safe(render_to_string("sheet/proposals.html", context))


def _waiting(campaign: int) -> QuerySet[Proposal]:
    return proposals.standing(campaign).filter(declined=False)


def on_sheet(seat: Seat, character: Character) -> str:
    """The GM no longer sees what has been declined."""
    wanted = [one for one in proposals.on(character) if not (seat.is_gm and one.declined)]
    return _card(seat, character, wanted, on_sheet=True) if wanted or character.kind == CharacterKind.DRAFT else ""


def on_overview(seat: Seat) -> SafeString:
    waiting = _waiting(seat.campaign.pk).select_related("character__owner").order_by("character__number", "pk")
    by_character = groupby(waiting, key=lambda proposal: proposal.character)
    return joined(_card(seat, character, list(wanted), on_sheet=False) for character, wanted in by_character)


@cached
def _has_any(campaign: int, chat_stamp: str) -> bool:
    """Spares each roll a query. A new proposal replaces the stamp, so an answer of False never goes stale."""
    return Proposal.objects.filter(character__campaign=campaign).exists()


def in_fight(fight: Fight) -> SafeString:
    """A link for the GM to each sheet on which something waits."""
    if not _has_any(fight.campaign.id, fight.campaign.chat_stamp):
        return joined([])
    askers = _waiting(fight.campaign.id).order_by("character__number").distinct()
    return joined(
        fragment("encounter/proposals.html", _Asker(fight.campaign.slug, number, name))
        for number, name in askers.values_list("character__number", "character__name")
    )
