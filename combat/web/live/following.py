"""The live parts of the pages that are played on, each of which also has Say or roll."""

from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.html import escape

from campaign.access import Seat
from campaign.models import Armour, Weapon
from campaign.names import by_name
from campaign.services.connections import one_moment
from campaign.services.notes import private_note
from combat.engine.state.fight import Fight
from combat.knowledge import visibility
from combat.knowledge.access import fight_for
from combat.web.characters import notes, sheets
from combat.web.characters.proposals import choosable
from combat.web.chat.parts import chat_parts, pings
from combat.web.common.fragments import fragment, joined
from combat.web.encounter.parts import board_parts
from combat.web.overview.parts import overview_parts, under_way
from combat.web.party.parts import party_parts


class _SheetLink(NamedTuple):
    name: str
    slug: str
    number: int


def campaign_parts(seat: Seat) -> dict[str, str]:
    return overview_parts(seat) | chat_parts(seat)


def downtime_parts(seat: Seat) -> dict[str, str]:
    return party_parts(seat) | chat_parts(seat)


def encounter_parts(seat: Seat, number: int) -> dict[str, str]:
    fight = fight_for(seat, number)
    board = board_parts(seat.viewer, fight) if seat.is_gm else player_parts(seat, fight)
    return board | chat_parts(seat, in_a_fight=True) | {"pings": pings(seat.campaign, fight)}


def player_parts(seat: Seat, fight: Fight) -> dict[str, str]:
    own = by_name(figure.sheet for figure in fight.present if visibility.plays(seat.viewer, figure))
    slug = seat.campaign.slug
    # A player who is in this fight gets no banner for another.
    taking_part = bool(own) and fight.encounter.running
    return {
        **board_parts(seat.viewer, fight),
        "name": escape(fight.encounter.name),
        "sheets": joined(fragment("encounter/sheet_link.html", _SheetLink(row.name, slug, row.number)) for row in own),
        "under-way": "" if taking_part else under_way(seat, besides=fight.encounter.number),
    }


@one_moment()
def sheet_parts(seat: Seat, number: int) -> dict[str, str]:
    character = seat.character(number)
    parts = sheets.sheet_parts(seat, character) | chat_parts(seat)
    if character.owner_id == seat.user.pk:
        parts["sheet-private"] = notes.saved(private_note(character, seat.user).text, private=True)
    armoury = {"Weapon": choosable(seat, Weapon), "Armour": choosable(seat, Armour)}
    if sheets.is_object(character):
        armoury = {"Weapon": [item for item in armoury["Weapon"] if isinstance(item, Weapon) and not item.natural]}
    groups = {kind: items for kind, items in armoury.items() if items}
    parts["give"] = render_to_string("sheet/armoury_options.html", {"armoury": groups})
    return parts
