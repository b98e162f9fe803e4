from copy import copy

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from campaign import access
from campaign.forms.campaigns import ArmourForm, WeaponForm
from campaign.models import Armour, Character, Weapon
from campaign.models.character import SKILLS
from campaign.names import by_name, sort_key
from campaign.services import campaigns
from campaign.views.pages import page, posted
from combat.display import reach
from combat.services.armoury import edit, holders
from combat.views.editing import edit_page, edited_row

_KINDS: dict[str, tuple[type[Weapon | Armour], type[WeaponForm | ArmourForm]]] = {
    "weapon": (Weapon, WeaponForm),
    "armour": (Armour, ArmourForm),
}


def armoury(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    weapons = by_name(Weapon.living(seat.campaign).order_by("number"))
    armour = by_name(Armour.living(seat.campaign).order_by("number"))
    return page(request, seat, "campaign/armoury.html", tab="armoury", weapons=weapons, armour=armour)


def item(request: HttpRequest, slug: str, kind: str, number: int | None = None) -> HttpResponse:
    seat = access.gm(request, slug)
    model, form_class = _KINDS[kind]
    row = None if number is None else edited_row(request, seat, model, number)
    form = form_class(posted(request), instance=copy(row))
    back = reverse("armoury", args=[slug])

    def save() -> str:
        if row:
            edit(seat.campaign, row, form.values(), seat.user.username, form.saw())
        else:
            campaigns.add(seat.campaign, form.instance)
        return back

    lead = delete = None
    if row:
        lead = reach.lead(seat.campaign, "A change here reaches everyone who has one.", holders(seat.campaign, [row]))
        delete = reverse("delete", args=[slug, kind, number])
    known = Character.living(seat.campaign).values_list("skills", flat=True)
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
        skills=sorted({*SKILLS, *(name for skills in known for name in skills)}, key=sort_key),
    )
