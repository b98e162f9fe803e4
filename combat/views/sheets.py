from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.forms.base import sentence
from campaign.models import Armour, Weapon
from campaign.services.notes import private_note
from campaign.terms import RefusedError
from campaign.views.pages import page
from combat.display import notes, sheets
from combat.services import characters
from combat.views import replies

_ARMOURY: dict[str, type[Weapon | Armour]] = {"weapon": Weapon, "armour": Armour}


def sheet(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.member(request, slug)
    character = seat.character(number)
    parts = {name.removeprefix("sheet-"): html for name, html in sheets.sheet_parts(seat, character).items()}
    if character.owner_id == seat.user.pk:
        parts["private"] = notes.saved(private_note(character, seat.user).text, private=True)
    armoury = {kind: model.living(seat.campaign).order_by("name") for kind, model in _ARMOURY.items() if seat.is_gm}
    return page(request, seat, "sheet/page.html", name=character.name, parts=parts, armoury=armoury)


@require_POST
def equipment(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """`give` names an armoury item, and `take` something on the sheet, each by its key."""
    seat = access.gm(request, slug)
    character = seat.character(number)
    kind, _, item = request.POST.get("give", "").partition(":")
    if kind in _ARMOURY:
        change = characters.equipping(seat.row(_ARMOURY[kind], replies.number(item) or 0))
    elif "take" in request.POST:
        change = characters.dropping(request.POST["take"])
    else:
        return replies.reply({}, 422, "Choose something from the armoury.")
    try:
        characters.change_sheet(seat.campaign, character, seat.user.username, change)
    except RefusedError as refusal:
        return replies.reply({}, 422, sentence(refusal))
    parts = sheets.sheet_parts(seat, seat.character(number))
    del parts["sheet-notes"]
    return replies.done(parts)
