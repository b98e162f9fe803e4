from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.forms.base import all_errors, sentence
from campaign.forms.characters import NoteForm
from campaign.models import Armour, Weapon
from campaign.models.fields import fingerprint
from campaign.services.notes import private_note, save_private_note
from campaign.services.writing import ConflictError
from campaign.terms import RefusedError
from campaign.views.pages import page
from combat.display import sheets
from combat.services import characters
from combat.views import replies
from combat.views.encounters import watch

_ARMOURY: dict[str, type[Weapon | Armour]] = {"weapon": Weapon, "armour": Armour}


def sheet(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.member(request, slug)
    character = seat.character(number)
    parts = {name.removeprefix("sheet-"): html for name, html in sheets.sheet_parts(seat, character).items()}
    if character.owner_id == seat.user.pk:
        text = private_note(character, seat.user).text
        parts["private"] = sheets.notes(text, fingerprint(text), private=True)
    armoury = {kind: model.living(seat.campaign).order_by("name") for kind, model in _ARMOURY.items() if seat.is_gm}
    return page(request, seat, "sheet/page.html", name=character.name, parts=parts, armoury=armoury)


def live(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.member(request, slug)
    seat.character(number)
    return watch(request, seat, "sheet", number)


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


@require_POST
def notes(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.member(request, slug)
    character = seat.character(number)
    form = NoteForm(request.POST)
    private, typed, seen = "private" in request.POST, request.POST.get("text", ""), request.POST.get("seen", "")
    if private and character.owner_id != seat.user.pk:
        raise Http404
    part = "sheet-private" if private else "sheet-notes"
    if not form.is_valid():
        return replies.reply({part: sheets.notes(typed, seen, error=all_errors(form), private=private)}, 422)
    text = form.cleaned_data["text"]
    try:
        if private:
            save_private_note(seat.campaign, character, seat.user, text, seen)
        else:
            change = characters.editing({"notes": text}, {"notes": seen})
            characters.change_sheet(seat.campaign, character, seat.user.username, change)
    except ConflictError as conflict:
        (theirs,) = conflict.theirs.values()
        return replies.reply({part: sheets.notes(typed, fingerprint(theirs), theirs, private=private)}, 409)
    saved = private_note(character, seat.user).text if private else seat.character(number).notes
    return replies.reply({part: sheets.notes(saved, fingerprint(saved), private=private)}, toast="Notes saved.")
