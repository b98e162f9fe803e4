"""A player makes and edits his own characters, and the GM answers."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.models import Character
from campaign.models.campaign import PlayersEdit
from campaign.services.writing import once
from campaign.terms import CharacterKind, RefusedError
from campaign.views.pages import form_page, posted
from combat.services import proposals, trash
from combat.web.characters.forms import character_form
from combat.web.characters.proposals import may_edit, on_overview
from combat.web.characters.sheet_views import redrawn
from combat.web.characters.sheets import is_object
from combat.web.common import replies


def _player(request: HttpRequest, slug: str) -> access.Seat:
    """A post gets through even if editing has been turned off, so that its form comes back with the reason."""
    seat = access.player(request, slug)
    if not (may_edit(seat) or request.method == "POST"):
        raise Http404
    return seat


def new(request: HttpRequest, slug: str) -> HttpResponse:
    seat = _player(request, slug)
    form = character_form(seat, posted(request), Character())
    lead = "Only the name is required. A picture, weapons, armour and gear come next."
    if seat.campaign.players_edit != PlayersEdit.FREELY:
        lead += " You can change everything until the GM approves it."

    def save() -> str:
        return reverse("sheet", args=[slug, proposals.create(seat.campaign, form.instance, seat.user).number])

    back = seat.campaign.get_absolute_url()
    return form_page(request, seat, form, save, title="New character", lead=lead, back=back, verb="Create character")


def edit(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = _player(request, slug)
    character = seat.character(number)
    if is_object(character):
        raise Http404
    form = character_form(seat, posted(request), proposals.as_proposed(character))
    back = reverse("sheet", args=[slug, number])

    def save() -> str:
        proposals.edit(seat.campaign, character, seat.user, form.values(), form.saw())
        return back

    words = {}
    if character.kind != CharacterKind.DRAFT and not proposals.is_free(seat.campaign, character):
        words = {"lead": "Your changes take effect when the GM approves them.", "verb": "Send to the GM"}
    return form_page(request, seat, form, save, title=f"Edit {character}", back=back, **words)


@require_POST
def delete_draft(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """It goes to the GM's Deleted tab."""
    seat = _player(request, slug)
    character = seat.character(number)
    if character.kind != CharacterKind.DRAFT:
        return redirect("sheet", slug, number)
    trash.delete(seat.campaign, character, seat.user.username)
    return redirect("campaign", slug)


def _keys(request: HttpRequest, name: str) -> set[int]:
    return {replies.number(key) or 0 for key in request.POST[name].split(",")}


def _answer(request: HttpRequest, seat: access.Seat, character: Character) -> str:
    if "approve" in request.POST:
        proposals.approve(seat.campaign, character, seat.user.username, _keys(request, "approve"), seat.is_gm)
        return f"{character}'s sheet is up to date."
    if "decline" in request.POST and seat.is_gm:
        proposals.decline(seat.campaign, character, _keys(request, "decline"))
        return "Declined. The player is told on the sheet."
    if "withdraw" in request.POST and not seat.is_gm:
        proposals.withdraw(seat.campaign, character, _keys(request, "withdraw"))
        return ""
    raise RefusedError("choose what to do with the change")


@require_POST
def answer(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """`approve`, `decline` or `withdraw` lists the proposals that the page showed."""
    seat = access.member(request, slug)
    character = seat.character(number)
    try:
        with once(replies.idempotency_key(request)) as receipt:
            toast = _answer(request, seat, character) if receipt.is_new else ""
    except RefusedError as refusal:
        return replies.refused(refusal)
    if seat.is_gm and "overview" in request.GET:
        return replies.done({"proposals": on_overview(seat)}, toast)
    return replies.done(redrawn(seat, number), toast)
