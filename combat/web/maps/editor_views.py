"""The map editor's page, and the two requests that its script makes."""

import json
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.defaultfilters import pluralize

from campaign import access
from campaign.access import Seat
from campaign.forms.base import all_errors
from campaign.services.writing import once
from campaign.terms import RefusedError, plain, sentence
from campaign.views.pages import page
from combat.engine.state import map_grid
from combat.engine.state.battle_map import BattleMap
from combat.engine.state.map_grid import Grid
from combat.models import Map
from combat.services import map_drawing, map_uses
from combat.store.maps import lay, map_of
from combat.web.common import replies
from combat.web.maps import map_cards, map_layers
from combat.web.maps.forms import GridForm
from combat.web.maps.palette import palette
from combat.web.maps.strokes import read_stroke
from combat.web.maps.views import UPLOAD_LIMITS, came_from


def _advice(map: BattleMap) -> dict[str, str]:
    narrow = map_grid.narrow_doors(map)
    if not narrow:
        return {"narrow_doors": "", "finer_hex_m": ""}
    doors_are = pluralize(narrow, "door is,doors are")
    # Without a picture the drawing shrinks with the hexes, so smaller ones would not help.
    finer = map_grid.fitting_hex_m(map) if map.width_m else map.hex_m
    return {
        "narrow_doors": f"{narrow} {doors_are} narrower than a hex, and may be impassable.",
        "finer_hex_m": plain(finer) if finer < map.hex_m else "",
    }


def _state(seat: Seat, row: Map) -> dict[str, Any]:
    map = map_of(row)
    lengths = {"width_m": map.width_m, "square_m": map.square_m, "hex_m": map.hex_m}
    fields = {name: plain(length) for name, length in lengths.items() if length}
    return {
        "revision": map.revision,
        "grid": Grid.of(map).model_dump(mode="json"),
        "picture": map_layers.picture_layer(map, map_cards.picture_url(seat.campaign, row)),
        "ground": map_layers.ground_layer(map),
        "light": map_layers.sources_layer(map, map.lights, is_gm=True),
        "fields": fields | {"columns": str(map.columns), "rows": str(map.rows)},
        "summary": map_cards.summary(row),
        # Only a Universal VTT file has squares, and its windows may be meant as open doors.
        "windows": map_cards.windows_note(row) if map.squares else "",
        **_advice(map),
    }


def editor(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    map = seat.row(Map, number)
    encounters = map_uses.encounters_on(map)
    running = [encounter for encounter in encounters if encounter.running and not encounter.rehearsal]
    uses = {"encounters": encounters, "running": running, "came_from": came_from(request, seat)}
    forms = {"form": GridForm(map), "limits": UPLOAD_LIMITS, "palette": palette()}
    return page(request, seat, "maps/editor.html", 200, map=map, state=_state(seat, map), **forms, **uses)


def preview(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """The map as it would be under another scale or grid."""
    seat = access.gm(request, slug)
    map = seat.row(Map, number)
    form = GridForm(map, request.GET)
    if not form.is_valid():
        return JsonResponse({"problem": all_errors(form)}, status=422)
    try:
        lay(map, form.grid)
    except RefusedError as refusal:
        return JsonResponse({"problem": sentence(refusal)}, status=422)
    return JsonResponse({"map": _state(seat, map)})


def drawing(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """Returns the map, after saving the posted change if there is one."""
    seat = access.gm(request, slug)
    map = seat.row(Map, number)
    reply: dict[str, Any] = {}
    status = 200
    if request.method == "POST":
        try:
            with once(replies.idempotency_key(request)) as receipt:
                if receipt.is_new:
                    change = read_stroke(map_drawing.Change, request.POST.get("change", ""))
                    reverse = map_drawing.draw(seat.campaign, map, change, seat.user.username)
                    receipt.answer = reverse.model_dump_json(exclude_defaults=True) if reverse else "null"
            reply["reverse"] = json.loads(receipt.answer)
        except ValidationError as error:
            reply["problem"], status = error.messages[0], 422
        except RefusedError as refusal:
            reply["problem"], status = sentence(refusal), 409
    return JsonResponse({"map": _state(seat, map), **reply}, status=status)
