from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse

from combat.services.drawn_dice import DiceWantedError, DrawnDice
from combat.services.typed_dice import HANDFUL
from combat.web.common import replies
from combat.web.common.fragments import out_of_band
from combat.web.rolls.drawn_dice_dialog import dialog


def typed_dice(data: Mapping[str, Any]) -> dict[str, str]:
    return {name: str(data[name]) for name in data if "die-" in name or name.endswith(HANDFUL)}


def drawn_dice(data: Mapping[str, Any]) -> DrawnDice | None:
    """The field `throw` is "typed" to ask for each die, or "rest" to roll those that are not typed."""
    return DrawnDice(typed_dice(data), data["throw"] == "rest") if "throw" in data else None


def asks_for_dice(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a write that may lead to rolls. It opens the dialog while a die is wanted, and any other reply closes it."""

    @wraps(view)
    def asking(request: HttpRequest, **route: Any) -> HttpResponse:
        try:
            response = view(request, **route)
        except DiceWantedError as wanted:
            faulty = wanted.rolls[-1].reading.error
            return replies.reply({"dialog": dialog(request.path, request.POST, wanted)}, 422 if faulty else 200)
        if "in_dialog" in request.POST:
            response.write(out_of_band({"dialog": ""}))
        return response

    return asking
