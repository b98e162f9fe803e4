from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.access import Seat
from campaign.models import Armour, Character, Weapon
from campaign.services.writing import once
from campaign.terms import RefusedError
from campaign.views.pages import page
from combat.engine.state.encounter import EncounterState
from combat.services import characters, downtime_undo, handing
from combat.web.common import replies
from combat.web.live import following

_ARMOURY: dict[str, type[Weapon | Armour]] = {"weapon": Weapon, "armour": Armour}


def sheet(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.member(request, slug)
    parts = {name.removeprefix("sheet-"): html for name, html in following.sheet_parts(seat, number).items()}
    return page(request, seat, "sheet/page.html", name=seat.character(number).name, parts=parts)


def _redrawn(seat: Seat, number: int) -> dict[str, str]:
    # These parts are not replaced, since they may hold unsaved input.
    kept = ("sheet-notes", "sheet-private", "give")
    return {name: html for name, html in following.sheet_parts(seat, number).items() if name not in kept}


def _press(change: Callable[[HttpRequest, Seat, Character], str]) -> Callable[..., HttpResponse]:
    """Makes a view of one of the GM's buttons on a sheet, which is safe to repeat. `change` returns the toast."""

    @require_POST
    def view(request: HttpRequest, slug: str, number: int) -> HttpResponse:
        seat = access.gm(request, slug)
        character = seat.character(number)
        try:
            with once(replies.idempotency_key(request)) as receipt:
                toast = change(request, seat, character) if receipt.is_new else ""
        except RefusedError as refusal:
            return replies.refused(refusal)
        return replies.done(_redrawn(seat, number), toast)

    return view


def _noted(logged_in: EncounterState | None) -> str:
    return f"Noted in “{logged_in}”, where Undo takes it back." if logged_in else ""


@_press
def equipment(request: HttpRequest, seat: Seat, character: Character) -> str:
    """Gives an armoury item (`give`), removes something from the sheet (`take`) or undoes either (`undo`), by key."""
    campaign, author = seat.campaign, seat.user.username
    kind, _, item = request.POST.get("give", "").partition(":")
    if kind in _ARMOURY:
        given = seat.row(_ARMOURY[kind], replies.number(item) or 0)
        return _noted(characters.click(campaign, character, author, characters.equipping(given)))
    if "take" in request.POST:
        return _noted(characters.click(campaign, character, author, characters.dropping(request.POST["take"])))
    if "undo" not in request.POST:
        raise RefusedError("choose something from the armoury")
    characters.take_back(campaign, character, author, request.POST["undo"])
    return ""


@_press
def hand_over(request: HttpRequest, seat: Seat, giver: Character) -> str:
    """Hands `item` to `taker`, or takes back `undo`. `item` and `undo` are keys of equipment."""
    campaign, author = seat.campaign, seat.user.username
    if "undo" in request.POST:
        return _noted(handing.take_back(campaign, giver, author, request.POST["undo"]))
    taker = Character.living(campaign).filter(number=replies.number(request.POST.get("taker")) or 0).first()
    if taker is None:
        raise RefusedError("choose who gets it: that character is not in this campaign")
    return _noted(handing.hand_over(campaign, giver, taker, author, request.POST.get("item", "")))


@_press
def undo(request: HttpRequest, seat: Seat, character: Character) -> str:
    """Takes back a rest, a restocking or first aid for this character alone."""
    batch = replies.number(request.POST.get("batch")) or 0
    return str(downtime_undo.undo(seat.campaign, batch, seat.user.username, character))
