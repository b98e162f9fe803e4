import json
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from campaign.management import installation
from campaign.management.base import DataCommand, campaign_named, read_file
from combat.engine.state.map_grid import SQUARE_M
from combat.models import Map
from combat.transfer.limits import MAX_MAP_BYTES
from combat.transfer.maps import importing
from combat.web.maps.forms import GridForm, NameForm
from combat.web.maps.map_cards import summary, windows


def _as_json(map: Map) -> dict[str, Any]:
    return {
        "width_m": float(map.width_m),
        "height_m": float(map.height_m),
        "walls": map.walls,
        "doors": [[*door["ends"], door["open"]] for door in map.doors],
        "windows": windows(map),
        "lights": [[light["x"], light["y"], light["radius_m"]] for light in map.lights],
    }


def _checked(form: type[GridForm | NameForm], field: str, typed: str | None) -> Any:
    """Validates an option with the web form's field of the same name."""
    if typed is None:
        return None
    try:
        return form.base_fields[field].clean(typed)
    except ValidationError as error:
        raise CommandError(f"--{field.replace('_', '-')}: {error.messages[0]}") from None


class Command(DataCommand):
    help = "Adds a map from a Universal VTT file, with its walls, doors, windows and lights, or from a picture."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="the file, or - for standard input")
        parser.add_argument("--campaign", required=True, metavar="SLUG", help="as in the campaign's address, /c/SLUG/")
        parser.add_argument("--dry-run", action="store_true", help="print the size and the lines as JSON; save nothing")
        parser.add_argument("--name", help="by default, the file's")
        scale = parser.add_mutually_exclusive_group()
        scale.add_argument("--square-m", help=f"metres a square of a Universal VTT file; by default {SQUARE_M}")
        scale.add_argument("--width-m", help="the picture's width in metres")
        parser.add_argument("--hex-m", help="metres per hex; by default, fine enough to pass the doors")
        parser.add_argument(
            "--open-doors", action="store_true", help="read a portal that is not closed as an open door, not a window"
        )

    def handle(self, *args: Any, file: str, dry_run: bool, open_doors: bool, **options: Any) -> None:
        name = _checked(NameForm, "name", options["name"]) or importing.name_from(file)
        lengths = {field: _checked(GridForm, field, options[field]) for field in ("square_m", "width_m", "hex_m")}
        data = read_file(file, MAX_MAP_BYTES)
        installation.prepare()
        campaign = campaign_named(options["campaign"])
        reading = importing.read(data, name, importing.Choices(**lengths, open_doors=open_doors))
        if dry_run:
            self.stdout.write(json.dumps(_as_json(reading.map)))
            self.stderr.write(f"Dry run, so nothing was saved. It would be: {summary(reading.map)}.", style_func=str)
        else:
            map = importing.save(campaign, reading)
            self.stdout.write(f"Imported map {map.number}: {summary(map)}.")
        if windows(reading.map):
            self.stderr.write("If those windows are meant as open doors, give --open-doors.", style_func=str)
        if not reading.map.squares and not lengths["width_m"]:
            self.stderr.write("The scale is a guess. Set it in the map editor, or give --width-m.", style_func=str)
