"""Creating and editing characters. The sheet's page is in `sheet_views`."""

from copy import copy
from decimal import Decimal

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.forms.armoury import CarriedWeaponForm
from campaign.forms.base import EditForm
from campaign.forms.characters import VehicleForm
from campaign.models import CarriedWeapon, Character
from campaign.services import campaigns
from campaign.services.writing import merged, once
from campaign.terms import TEMPLATE_KINDS, CharacterKind, RefusedError
from campaign.views.pages import form_page, posted
from combat.models import Combatant
from combat.services import characters, duplicates
from combat.web.characters.edit_lead import edit_lead
from combat.web.characters.forms import character_form
from combat.web.characters.sheets import is_object
from combat.web.common import replies
from combat.web.common.editing import edit_page, edited_row
from combat.web.party.views import way_back

VEHICLE_SIZE_M = Decimal(5)


def new(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    kind = request.GET.get("kind", "player")
    form: EditForm
    if kind == CharacterKind.VEHICLE:
        form = VehicleForm(posted(request), instance=Character(kind=kind, skills={}, height_m=VEHICLE_SIZE_M))
        noun, comes_next = "vehicle", "Its weapons come next."
    else:
        form = character_form(seat, posted(request), Character(), initial={"kind": kind})
        noun, comes_next = "character", "Weapons and armour come next."

    def save() -> str:
        return reverse("sheet", args=[slug, campaigns.add_named(seat.campaign, form.instance).number])

    return form_page(
        request,
        seat,
        form,
        save,
        title=f"New {noun}",
        lead=f"Only the name is required. {comes_next}",
        back=seat.campaign.get_absolute_url(),
        verb=f"Create {noun}",
    )


def edit(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    character = edited_row(request, seat, Character, number)
    form: EditForm
    if is_object(character):
        form = VehicleForm(posted(request), instance=copy(character))
    else:
        form = character_form(seat, posted(request), copy(character))
    back = reverse("sheet", args=[slug, number])

    def save() -> str:
        change = characters.editing(form.values(), form.saw())
        characters.change_sheet(seat.campaign, character, seat.user.username, change)
        return back

    delete = None if character.kind == CharacterKind.COPY else reverse("delete", args=[slug, "character", number])
    words = ""
    if character.kind in TEMPLATE_KINDS:
        words = "Copies that are already in an encounter stay as they are."
    lead = edit_lead(seat.campaign, words, Combatant.fighting(seat.campaign).filter(character=character))
    return edit_page(request, seat, form, save, title=f"Edit {character}", lead=lead, back=back, delete=delete)


@require_POST
def duplicate(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """A sheet that exists only in an encounter becomes a template."""
    seat = access.gm(request, slug)
    original = seat.character(number)
    kind = CharacterKind(original.kind)
    if kind == CharacterKind.COPY:
        kind = CharacterKind.VEHICLE if is_object(original) else CharacterKind.TEMPLATE
    with once(replies.idempotency_key(request)) as receipt:
        if receipt.is_new:
            receipt.answer = reverse("sheet", args=[slug, duplicates.duplicate(seat.campaign, original, kind).number])
    return redirect(receipt.answer)


def carried_weapon(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    carried = edited_row(request, seat, CarriedWeapon, number)
    character = edited_row(request, seat, Character, carried.character.number)
    form = CarriedWeaponForm(posted(request), instance=copy(carried))
    back = way_back(request, slug, character)

    def save() -> str:
        if character.removed:
            raise RefusedError(f"“{character}” was deleted while you were editing, so nothing is saved")
        change = characters.servicing(number, **merged(carried, form.values(), form.saw()))
        characters.change_sheet(seat.campaign, character, seat.user.username, change)
        return back

    return form_page(request, seat, form, save, title=f"{character}'s {carried}", back=back)


@require_POST
def give(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """Gives a character to a member, or takes it back."""
    seat = access.gm(request, slug)
    character = seat.character(number)
    owners = {str(row.user_id): row.user for row in seat.campaign.memberships.select_related("user")}
    chosen = request.POST.get("owner", "")
    if chosen and chosen not in owners:
        raise Http404
    owner = owners.get(chosen)
    characters.change_sheet(seat.campaign, character, seat.user.username, characters.editing({"owner": owner}))
    return replies.reply({}, toast=f"{character} is now played by {owner or 'nobody'}.")
