"""Saying and rolling outside the rules, to everyone or in private."""

import re

from django.db.models import Max

from campaign.access import Seat
from campaign.models import User
from campaign.services.writing import chatting, once
from campaign.terms import RefusedError, quoted
from combat.models import Message, PrivateMessage
from combat.models.chat import MESSAGE_LENGTH
from combat.rules import dice, notation

_COMMAND = re.compile(r"/(?P<name>r(?:oll)?(?=d?[0-9])|[^\W\d]+)(?P<rest>.*)", re.IGNORECASE | re.DOTALL)


def post(
    seat: Seat, text: str, *, result: str = "", working: str = "", to: User | None = None, idempotency_key: str = ""
) -> None:
    """Posts a line to everyone, or in private `to` one member, who may be the sender.

    For a roll, `text` says what it was for, `result` is its total or outcome, and `working` shows its dice.
    """
    campaign = seat.campaign
    said = {"author": seat.user.username, "text": text, "result": result, "working": working}
    with chatting(campaign), once(idempotency_key) as receipt:
        if not receipt.is_new:
            return
        if to:
            PrivateMessage.objects.create(campaign=campaign, sender=seat.user, recipient=to, **said)
        else:
            # Not from the campaign's counters: a long change in a fight writes back its own copy of those.
            last = Message.objects.filter(campaign=campaign).aggregate(last=Max("number", default=0))["last"]
            Message.objects.create(campaign=campaign, number=last + 1, **said)


def say(seat: Seat, typed: str, to: User | None = None, idempotency_key: str = "") -> None:
    """Posts what was typed into Say or roll: plain text, or `/roll` and its dice."""
    text = " ".join(typed.split())
    if not text:
        raise RefusedError("type something to say, or a roll such as /roll 2d6+3")
    if len(text) > MESSAGE_LENGTH:
        raise RefusedError(f"a message can have up to {MESSAGE_LENGTH:,} characters, and this one has {len(text):,}")
    command = _COMMAND.match(text)
    if not command:
        post(seat, text, to=to, idempotency_key=idempotency_key)
        return
    # Someone who types /w or /gmroll expects privacy, so an unknown command is never said aloud.
    if command["name"].lower() not in ("r", "roll"):
        name = quoted(f"/{command['name']}")
        raise RefusedError(f"{name} is not a command: the only one is /roll. For privacy, choose a name beside the box")
    thrown = notation.throw(command["rest"], dice.RNG)
    total = str(thrown.total).replace("-", "−")
    post(seat, thrown.label, result=total, working=thrown.working, to=to, idempotency_key=idempotency_key)
