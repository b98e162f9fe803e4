"""Live updates for pages without forms or parts. Each has a hash of its content, and reloads when that changes."""

from collections.abc import Callable

from django.http import Http404

from campaign.access import Seat
from campaign.models import Armour, Weapon
from campaign.models.fields import fingerprint
from combat.rulebook.store import in_force, record_for
from combat.services import trash


def armoury(seat: Seat) -> dict[str, str]:
    if not seat.is_gm:
        raise Http404
    items = [list(model.living(seat.campaign).values()) for model in (Weapon, Armour)]
    return {"edition": fingerprint([items, seat.campaign.stock_settled])}


def deleted(seat: Seat) -> dict[str, str]:
    if not seat.is_gm:
        raise Http404
    return {"edition": fingerprint([(row.key, row.deleted_at) for row in trash.deleted(seat.campaign)])}


def rules(seat: Seat) -> dict[str, str]:
    record = record_for(seat.campaign)
    return {"edition": fingerprint([bool(record.campaign_id), in_force(record).digest])}


BY_ROUTE: dict[str, Callable[[Seat], dict[str, str]]] = {"armoury": armoury, "trash": deleted, "rules_reference": rules}
