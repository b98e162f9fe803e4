from copy import copy

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from campaign import access
from campaign.forms.campaigns import ArmourForm, WeaponForm
from campaign.models import Armour, Character, Weapon
from campaign.models.character import SKILLS
from campaign.services import campaigns, writing
from campaign.views.pages import page, posted
from combat.views.editing import edit_page, edited_row

_KINDS: dict[str, tuple[type[Weapon | Armour], type[WeaponForm | ArmourForm]]] = {
    "weapon": (Weapon, WeaponForm),
    "armour": (Armour, ArmourForm),
}


def armoury(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    weapons = Weapon.living(seat.campaign).order_by("name")
    armour = Armour.living(seat.campaign).order_by("name")
    return page(request, seat, "campaign/armoury.html", tab="armoury", weapons=weapons, armour=armour)


def item(request: HttpRequest, slug: str, kind: str, number: int | None = None) -> HttpResponse:
    seat = access.gm(request, slug)
    model, form_class = _KINDS[kind]
    row = None if number is None else edited_row(request, seat, model, number)
    form = form_class(posted(request), instance=copy(row))
    back = reverse("armoury", args=[slug])

    def save() -> str:
        if row:
            writing.edit(seat.campaign, row, form.values(), form.saw())
        else:
            campaigns.add(seat.campaign, form.instance)
        return back

    known = Character.living(seat.campaign).values_list("skills", flat=True)
    return edit_page(
        request,
        seat,
        form,
        save,
        title=row or f"New {kind}",
        lead=row and "A change here reaches everyone who has one.",
        tab="armoury",
        back=back,
        delete=row and reverse("delete", args=[slug, kind, number]),
        skills=sorted({*SKILLS, *(name for skills in known for name in skills)}),
    )
