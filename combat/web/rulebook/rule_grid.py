"""One rule table as a formset: a form a row, a field a column."""

from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict

from campaign import numbers
from campaign.forms.fields import MeasureField, NumberInput, WholeField
from combat.models import TABLE_MODELS
from combat.rulebook.catalogue import MOST_ROWS, Column, Rows, Table
from combat.rulebook.keys import new_key
from combat.rulebook.numbers import NUMBERS
from combat.rulebook.stock import STOCK
from combat.rulebook.wording import help_for, name_of, shown
from combat.rules.tables import OWN, Rulebook
from combat.rules.terms import Origin


class GridCell(NamedTuple):
    column: Column
    field: forms.BoundField
    # The stock value, if the saved one differs from it.
    stock: str


class Source(NamedTuple):
    origin: Origin
    # Set if the origin applies to one column rather than the whole row.
    column: str = ""


def _unit(table: Table, column: Column, key: str) -> str:
    if column.name == "up_to":
        return numbers.METRES
    if table.name == "numbers" and key in ("consciousness_mass", "life_mass"):
        return numbers.KILOGRAMS
    return ""


def _field(table: Table, column: Column, key: str, book: Rulebook) -> forms.Field:
    if column.name == "difficulty":
        levels = [(row.key, f"{row.label} {row.target}") for row in book.difficulties]
        return forms.ChoiceField(choices=[("", "Choose"), *levels])
    if column.name == "then":
        others = [(row.key, row.label) for row in book.conditions if row.key != key]
        return forms.ChoiceField(choices=[("", column.blank.capitalize()), *others], required=False)
    stored: Any = TABLE_MODELS[table.name]._meta.get_field(column.name)
    initial = stored.get_default() if stored.has_default() else None
    if stored.choices:
        return forms.ChoiceField(choices=[("", "Choose"), *stored.choices], initial=initial)
    if stored.get_internal_type() in ("BooleanField", "CharField"):
        plain_field: forms.Field = stored.formfield()
        return plain_field
    low, high = (validator.limit_value for validator in stored.validators[:2])
    whole = stored.get_internal_type() == "IntegerField"
    if table.name == "numbers" and key in NUMBERS:
        low, high, whole = NUMBERS[key].lowest, NUMBERS[key].highest, isinstance(NUMBERS[key].stock, int)
    message = f"Enter a number from {low} to {high:,}.".replace("-", "−")
    options: dict[str, Any] = {
        "initial": initial,
        "min_value": low,
        "max_value": high,
        "required": not stored.blank,
        "error_messages": dict.fromkeys(("min_value", "max_value", "required"), message),
        "unit": _unit(table, column, key),
        "widget": NumberInput({"placeholder": column.blank}),
    }
    return WholeField(**options) if whole else MeasureField(**options)


class RowForm(forms.Form):
    # Empty for a new row.
    key = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *, table: Table, book: Rulebook, **options: Any) -> None:
        super().__init__(**options)
        self.table, self.book, self.faulty = table, book, False
        key = self["key"].value() or ""
        self.saved = table.keyed(book).get(key)
        self.name = name_of(table, self.saved) if self.saved else f"New {table.noun or 'row'}"
        self.help = help_for(table, key) if self.saved else ""
        self.removable = bool(table.noun) and key not in table.fixed
        for column in table.columns:
            self.fields[column.name] = _field(table, column, key, book)
            self.fields[column.name].widget.attrs["aria-label"] = f"{self.name}: {column.heading}"

    def clean_key(self) -> str:
        key: str = self.cleaned_data["key"]
        if not self.saved and (key or not self.table.takes_rows):
            raise forms.ValidationError("This row is not in the table. Reload the page.")
        return key

    def _stock_value(self, column: Column) -> str:
        stock = self.table.stock.get(self.saved.key) if self.saved else None
        if stock is None or getattr(stock, column.name) == getattr(self.saved, column.name):
            return ""
        return shown(stock, column, STOCK)

    def cells(self) -> list[GridCell]:
        return [GridCell(column, self[column.name], self._stock_value(column)) for column in self.table.columns]

    def sources(self) -> list[Source]:
        if self.saved is None:
            return [Source(Origin.HOUSE)]
        if not (self.table.mixed and self.saved.key in self.table.stock):
            return [Source(self.saved.origin)]
        sources = [Source(Origin.HOUSE)]
        for column in self.table.columns:
            if column.origin and column.origin != Origin.HOUSE and not self._stock_value(column):
                sources.append(Source(column.origin, column.heading.lower()))
        return sources

    def messages(self) -> list[str]:
        headings = {column.name: f", {column.heading}" for column in self.table.columns}
        name = self.name if self.saved else self.cleaned_data.get("label") or self.name
        return [f"“{name}”{headings.get(field, '')}: {errors[0]}" for field, errors in self.errors.items()]


class Grid(forms.BaseFormSet):  # type: ignore[type-arg]
    form, extra, min_num, max_num, absolute_max = RowForm, 0, 0, MOST_ROWS, 2 * MOST_ROWS
    can_order, can_delete, can_delete_extra, validate_min, validate_max = False, True, True, False, False
    renderer: Any = None

    def __init__(self, table: Table, book: Rulebook, data: QueryDict | None) -> None:
        initial = [dict(row) for row in table.rows(book)]
        super().__init__(
            data,
            initial=initial if data is None else None,
            prefix="row",
            form_kwargs={"table": table, "book": book},
            error_messages={"missing_management_form": "The form arrived incomplete. Reload the page."},
        )
        self.table, self.book = table, book
        self._forms_by_key: dict[str, RowForm] = {}

    def add_fields(self, form: RowForm, index: int | None) -> None:
        super().add_fields(form, index)
        form.fields["DELETE"].widget.attrs["aria-label"] = f"Remove {form.name}"

    def _new_key(self, values: dict[str, Any]) -> str:
        name = str(values[self.table.columns[0].name])
        prefix = f"{self.table.body}-" if self.table.body else OWN
        return new_key(name, {*self.table.keyed(self.book), *self._forms_by_key}, prefix)

    def rows(self) -> Rows:
        kind, rows = self.table.row_type, []
        for form in self.forms:
            if form.cleaned_data and form not in self.deleted_forms:
                values = {column.name: form.cleaned_data[column.name] for column in self.table.columns}
                key = form.cleaned_data["key"] or self._new_key(values)
                self._forms_by_key[key] = form
                if self.table.body:
                    values["body"] = self.table.body
                rows.append(kind(key=key, **values))
        return tuple(rows)

    def messages(self) -> list[str]:
        kept = (form for form in self.forms if not form["DELETE"].value())
        return [*map(str, self.non_form_errors()), *(message for form in kept for message in form.messages())]

    def mark(self, keys: set[str]) -> None:
        for key in keys & self._forms_by_key.keys():
            self._forms_by_key[key].faulty = True
