"""Saving the notes on a sheet."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.forms.base import all_errors
from campaign.forms.characters import NoteForm
from campaign.models.fields import fingerprint
from campaign.services.notes import private_note, save_private_note
from campaign.services.writing import ConflictError
from combat.services import characters
from combat.web.characters import notes
from combat.web.common import replies


@require_POST
def save(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.member(request, slug)
    character = seat.character(number)
    private = "private" in request.POST
    if private and character.owner_id != seat.user.pk:
        raise Http404
    part = "sheet-private" if private else "sheet-notes"
    typed, seen = request.POST.get("text", ""), request.POST.get("seen", "")
    form = NoteForm(request.POST)
    if not form.is_valid():
        return replies.reply({part: notes.note_form(typed, seen, error=all_errors(form), private=private)}, 422)

    text = form.cleaned_data["text"]
    try:
        if private:
            save_private_note(seat.campaign, character, seat.user, text, seen)
        else:
            change = characters.editing({"notes": text}, {"notes": seen})
            characters.change_sheet(seat.campaign, character, seat.user.username, change)
    except ConflictError as conflict:
        (theirs,) = conflict.theirs.values()
        return replies.reply({part: notes.note_form(typed, fingerprint(theirs), theirs, private=private)}, 409)
    saved = private_note(character, seat.user).text if private else seat.character(number).notes
    return replies.reply({part: notes.saved(saved, private=private)}, toast="Notes saved.")
