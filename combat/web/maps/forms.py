"""Forms for a campaign's maps."""

from decimal import Decimal
from typing import Any

from django import forms

from campaign.forms.base import EditForm, refuse
from campaign.forms.fields import MeasureField, WholeField
from campaign.numbers import METRES
from campaign.terms import RefusedError
from combat.engine.state.battle_map import MAX_HEX_M, MIN_HEX_M
from combat.engine.state.map_grid import MAX_PICTURE_M, MIN_PICTURE_M, Grid, finest_hex_m
from combat.geometry.hexes import MAX_SIDE
from combat.models.map import Map


def _length(label: str) -> MeasureField:
    return MeasureField(label=label, unit=METRES, min_value=MIN_PICTURE_M, max_value=MAX_PICTURE_M, required=False)


def _hex_m() -> MeasureField:
    return MeasureField(label="Metres per hex", unit=METRES, min_value=MIN_HEX_M, max_value=MAX_HEX_M, required=False)


class NameForm(EditForm):
    class Meta:
        model = Map
        fields = ["name"]


class BlankMapForm(EditForm):
    hex_m = _hex_m()

    class Meta:
        model = Map
        fields = ["name", "columns", "rows", "hex_m"]


class GridForm(forms.Form):
    """A new scale or grid for a map. What is left out stays as it is."""

    marked_m = _length("The marked line is (m)")
    # The marked line's length at the saved scale.
    marked_now_m = forms.FloatField(required=False, min_value=1e-6)
    square_m = _length("Metres a square")
    width_m = _length("Width of the picture (m)")
    columns = WholeField(min_value=1, max_value=MAX_SIDE, required=False)
    rows = WholeField(min_value=1, max_value=MAX_SIDE, required=False)
    hex_m = _hex_m()

    grid: Grid

    def __init__(self, map: Map, *args: Any) -> None:
        super().__init__(*args)
        self.map = map

    def _width_m(self) -> Decimal:
        data, map = self.cleaned_data, self.map
        if data["marked_m"] and data["marked_now_m"]:
            return Decimal(map.width_m * data["marked_m"] / Decimal(data["marked_now_m"]))
        if data["square_m"] and map.squares:
            return Decimal(data["square_m"] * map.squares)
        return data["width_m"] or map.width_m

    def _grid(self) -> Grid:
        data, map = self.cleaned_data, self.map
        if not map.width_m:
            return Grid(**{name: data[name] or getattr(map, name) for name in ("columns", "rows", "hex_m")})
        width_m = self._width_m()
        height_m = map.height_m * width_m / map.width_m
        # Unless the GM chose a size, the hexes grow if the picture would need too many.
        return Grid.over(width_m, height_m, data["hex_m"] or max(map.hex_m, finest_hex_m(width_m, height_m)))

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            try:
                self.grid = self._grid()
            except RefusedError as refusal:
                refuse(self, refusal)
        return self.cleaned_data
