from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.access import Seat
from campaign.models import Armour, Character, Weapon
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


def _write(request: HttpRequest, seat: Seat, number: int, change: Callable[[], EncounterState | None]) -> HttpResponse:
    """`change` returns the encounter that it was logged in, if any."""
    try:
        logged_in = replies.once(request, change)
    except RefusedError as refusal:
        return replies.refused(refusal)
    noted = f"Noted in “{logged_in}”, where Undo takes it back." if logged_in else ""
    return replies.done(_redrawn(seat, number), noted)


@require_POST
def equipment(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """Gives an armoury item (`give`), removes something from the sheet (`take`) or undoes either (`undo`), by key."""
    seat = access.gm(request, slug)
    campaign, character, author = seat.campaign, seat.character(number), seat.user.username

    def change() -> EncounterState | None:
        kind, _, item = request.POST.get("give", "").partition(":")
        if kind in _ARMOURY:
            given = seat.row(_ARMOURY[kind], replies.number(item) or 0)
            return characters.click(campaign, character, author, characters.equipping(given))
        if "take" in request.POST:
            return characters.click(campaign, character, author, characters.dropping(request.POST["take"]))
        if "undo" not in request.POST:
            raise RefusedError("choose something from the armoury")
        characters.take_back(campaign, character, author, request.POST["undo"])
        return None

    return _write(request, seat, number, change)


@require_POST
def hand_over(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """Hands `item` to `taker`, or takes back `undo`. `item` and `undo` are keys of equipment."""
    seat = access.gm(request, slug)
    campaign, giver, author = seat.campaign, seat.character(number), seat.user.username

    def change() -> EncounterState | None:
        if "undo" in request.POST:
            return handing.take_back(campaign, giver, author, request.POST["undo"])
        chosen = replies.number(request.POST.get("taker")) or 0
        taker = Character.living(campaign).filter(number=chosen).first()
        if taker is None:
            raise RefusedError("choose who gets it: that character is not in this campaign")
        return handing.hand_over(campaign, giver, taker, author, request.POST.get("item", ""))

    return _write(request, seat, number, change)


@require_POST
def undo(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """Takes back a rest, a restocking or first aid for this character alone."""
    seat = access.gm(request, slug)
    character, batch = seat.character(number), replies.number(request.POST.get("batch")) or 0
    try:
        report = replies.once(request, lambda: downtime_undo.undo(seat.campaign, batch, seat.user.username, character))
    except RefusedError as refusal:
        return replies.refused(refusal)
    return replies.done(_redrawn(seat, number), str(report or ""))
