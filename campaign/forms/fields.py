"""Number fields. They are text inputs, since browsers drop or alter text that type="number" does not accept."""

import re
from decimal import Decimal
from typing import Any

from django import forms

from campaign import numbers
from campaign.terms import plain

# Pages show a decimal point, so 1.829 is read as a decimal. 1.500 stays ambiguous: its zeros suggest thousands.
_THOUSANDTHS = re.compile(r"-?[0-9]+\.[0-9]{2}[1-9]")


class NumberInput(forms.TextInput):
    """Django names a field's `widget_type` after this class, which gives it the CSS class `number`."""


class _Number(forms.Field):
    """Parses with `campaign.numbers`. `unit` is the stored unit, such as `numbers.METRES`."""

    min_value: Any
    max_value: Any
    keypad: str
    # The stored value. If it is posted back unchanged, it is never refused as ambiguous.
    saved: Decimal | None = None

    def __init__(self, *, unit: str = "", **options: Any) -> None:
        self.unit = unit
        options.setdefault("widget", NumberInput)
        super().__init__(**options)
        if self.min_value is not None and self.max_value is not None:
            message = f"Enter a number from {self.min_value:,} to {self.max_value:,}.".replace("-", "−")
            given = options.get("error_messages") or {}
            self.error_messages.update({"min_value": message, "max_value": message, **given})

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        if widget.is_hidden:
            return {}
        # An iPhone's numeric keypads have no minus sign, so a field that allows negatives gets the full keyboard.
        if self.min_value is None or self.min_value < 0:
            return {"autocomplete": "off"}
        return {"autocomplete": "off", "inputmode": self.keypad}

    def prepare_value(self, value: Any) -> Any:
        return plain(value) if isinstance(value, Decimal) else value

    def fits(self, value: Decimal) -> bool:
        if self.min_value is not None and value < self.min_value:
            return False
        return self.max_value is None or value <= self.max_value

    def read(self, typed: Any) -> numbers.Reading | None:
        if isinstance(typed, Decimal | int):
            return numbers.Reading(Decimal(typed))
        if typed is None or not str(typed).strip():
            return None
        if self.saved is not None and typed == plain(self.saved):
            return numbers.Reading(self.saved)
        text = str(typed).strip()
        try:
            return numbers.read(text, self.unit, mark="." if _THOUSANDTHS.match(text) else "", fits=self.fits)
        except numbers.NumberError as error:
            raise forms.ValidationError(f"{error}.", code="invalid") from None


class WholeField(_Number, forms.IntegerField):
    keypad = "numeric"

    def fits(self, value: Decimal) -> bool:
        return value == int(value) and super().fits(value)

    def to_python(self, value: Any) -> int | None:
        reading = self.read(value)
        if reading is None:
            return None
        if reading.value != int(reading.value):
            raise forms.ValidationError("Enter a whole number.", code="invalid")
        return int(reading.value)


class MeasureField(_Number, forms.DecimalField):
    keypad = "decimal"

    def __init__(self, *, decimal_places: int = 3, **options: Any) -> None:
        super().__init__(decimal_places=decimal_places, **options)

    def to_python(self, value: Any) -> Decimal | None:  # type: ignore[override]
        reading = self.read(value)
        if reading is None:
            return None
        # A converted value is rounded rather than refused for its extra decimals: 6 ft is 1.8288 m.
        number = round(reading.value, self.decimal_places or 0) if reading.converted else reading.value
        return Decimal(plain(number))
