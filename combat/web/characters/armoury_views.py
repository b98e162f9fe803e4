from copy import copy

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import get_text_list
from django.views.decorators.http import require_POST

from campaign import access
from campaign.forms.armoury import ArmourForm, WeaponForm
from campaign.models import Armour, Character, Weapon
from campaign.names import by_name, sort_key
from campaign.services import campaigns, stock
from campaign.skills import SKILLS
from campaign.views.pages import page, posted
from combat.rulebook.store import rulebook_for
from combat.services.armoury import edit, holders
from combat.web.characters.anatomy import offer_bodies
from combat.web.characters.edit_lead import edit_lead
from combat.web.characters.traits import offer_conditions, traits
from combat.web.common.editing import edit_page, edited_row

_KINDS: dict[str, tuple[type[Weapon | Armour], type[WeaponForm | ArmourForm]]] = {
    "weapon": (Weapon, WeaponForm),
    "armour": (Armour, ArmourForm),
}


def armoury(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    book = rulebook_for(seat.campaign)
    weapons = [(weapon, traits(weapon, book)) for weapon in by_name(Weapon.living(seat.campaign))]
    armour = by_name(Armour.living(seat.campaign))
    offered = stock.offered(seat.campaign)
    return page(request, seat, "campaign/armoury.html", tab="armoury", weapons=weapons, armour=armour, offered=offered)


@require_POST
def stock_offer(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, names = access.gm(request, slug).campaign, request.POST.getlist("item")
    if "decline" in request.POST:
        stock.decline(campaign)
        messages.success(request, "Those stock items will not be offered again.")
    elif not names:
        messages.error(request, "Tick the stock items that you want.")
    elif added := stock.accept(campaign, names):
        templates = [item.name for item in added if isinstance(item, Character)]
        items = [item.name for item in added if item.name not in templates]
        for where, listed in (("armoury", items), ("NPC templates", templates)):
            if listed:
                messages.success(request, f"Added to the {where}: {get_text_list(listed, 'and')}.")
    return redirect("armoury", slug)


def item(request: HttpRequest, slug: str, kind: str, number: int | None = None) -> HttpResponse:
    seat = access.gm(request, slug)
    model, form_class = _KINDS[kind]
    row = None if number is None else edited_row(request, seat, model, number)
    form = form_class(posted(request), instance=copy(row))
    offer_conditions(form, "condition", seat.campaign)
    offer_bodies(form, seat.campaign)
    back = reverse("armoury", args=[slug])

    def save() -> str:
        if row:
            edit(seat.campaign, row, form.values(), seat.user.username, form.saw())
        else:
            campaigns.add_named(seat.campaign, form.instance)
        return back

    lead = delete = to_copy = None
    if row:
        lead = edit_lead(seat.campaign, "A change here reaches everyone who has one.", holders(seat.campaign, [row]))
        delete = reverse("delete", args=[slug, kind, number])
        to_copy = f"{reverse('copy_equipment', args=[slug])}?item={row.key}"
    known = Character.living(seat.campaign).values_list("skills", flat=True)
    skills = {*SKILLS, *(name for levels in known for name in levels)}
    skills.update(Weapon.living(seat.campaign).exclude(skill="").values_list("skill", flat=True))
    return edit_page(
        request,
        seat,
        form,
        save,
        title=row or f"New {kind}",
        lead=lead,
        tab="armoury",
        back=back,
        delete=delete,
        copy=to_copy,
        skills=sorted(skills, key=sort_key),
    )
