from collections.abc import Callable
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign import access, gear
from campaign.access import Seat
from campaign.forms.base import all_errors
from campaign.forms.characters import GearForm
from campaign.models import Armour, Character, Weapon
from campaign.models.proposal import Subject
from campaign.services.writing import once
from campaign.terms import RefusedError
from campaign.views.pages import page
from combat.engine.state.encounter import EncounterState
from combat.services import characters, downtime_undo, handing, proposals, skill_rolls
from combat.services.proposals import Wish
from combat.web.characters.proposals import choosable
from combat.web.common import replies
from combat.web.live import following

_ARMOURY: dict[str, type[Weapon | Armour]] = {"weapon": Weapon, "armour": Armour}

_Change = Callable[[HttpRequest, Seat, Character], str]


def sheet(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.member(request, slug)
    parts = {name.removeprefix("sheet-"): html for name, html in following.sheet_parts(seat, number).items()}
    return page(request, seat, "sheet/page.html", name=seat.character(number).name, parts=parts)


def redrawn(seat: Seat, number: int) -> dict[str, str]:
    # These parts are not replaced, since they may hold unsaved input.
    kept = ("sheet-notes", "sheet-private", "give")
    return {name: html for name, html in following.sheet_parts(seat, number).items() if name not in kept}


def _press(change: _Change, seat_of: Callable[[HttpRequest, str], Seat] = access.gm) -> Callable[..., HttpResponse]:
    """Makes a view of a button on a sheet, which is safe to repeat. `change` returns the toast."""

    @require_POST
    def view(request: HttpRequest, slug: str, number: int) -> HttpResponse:
        seat = seat_of(request, slug)
        character = seat.character(number)
        try:
            with once(replies.idempotency_key(request)) as receipt:
                toast = change(request, seat, character) if receipt.is_new else ""
        except RefusedError as refusal:
            return replies.refused(refusal)
        return replies.done(redrawn(seat, number), toast)

    return view


def _proposed(seat: Seat, character: Character, wish: Wish) -> str:
    return "Sent to the GM for approval." if proposals.propose(seat.campaign, character, seat.user, [wish]) else ""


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


@partial(_press, seat_of=access.player)
def propose_equipment(request: HttpRequest, seat: Seat, character: Character) -> str:
    """As `equipment`, for the character's player."""
    if "take" in request.POST:
        return _proposed(seat, character, Wish(Subject.TAKE, request.POST["take"]))
    key = request.POST.get("give", "")
    if all(item.key != key for model in _ARMOURY.values() for item in choosable(seat, model)):
        raise RefusedError("choose something from the list")
    return _proposed(seat, character, Wish(Subject.GIVE, key))


@partial(_press, seat_of=access.member)
def count_gear(request: HttpRequest, seat: Seat, character: Character) -> str:
    """One `more` or one `less` of the item that it names, or a `count` of a new `name`."""
    if "more" in request.POST or "less" in request.POST:
        name, more = (request.POST["more"], 1) if "more" in request.POST else (request.POST["less"], -1)
    elif (form := GearForm(request.POST)).is_valid():
        name, more = form.cleaned_data["name"], form.cleaned_data["count"] or 1
    else:
        raise RefusedError(f"count: {all_errors(form).rstrip('.')}")
    if not (name := gear.tidy(name)):
        raise RefusedError("say what the gear is")
    if not seat.is_gm:
        return _proposed(seat, character, Wish(Subject.GEAR, name, more))
    characters.change_sheet(seat.campaign, character, seat.user.username, characters.counting(name, more))
    return ""


@partial(_press, seat_of=access.member)
def roll_skill(request: HttpRequest, seat: Seat, character: Character) -> str:
    return skill_rolls.roll(seat, character, request.POST.get("skill", ""))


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
