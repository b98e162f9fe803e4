"""What the app's forms share."""

import json
from collections.abc import Iterator
from typing import Any, ClassVar

from django import forms
from django.forms.renderers import TemplatesSetting

from campaign.forms.fields import MeasureField
from campaign.models.campaign import new_token
from campaign.models.fields import fingerprint
from campaign.services.writing import ConflictError, remembered
from campaign.terms import RefusedError, sentence, shown


class Renderer(TemplatesSetting):
    field_template_name = "forms/field.html"


def all_errors(form: forms.BaseForm) -> str:
    return " ".join(str(message) for errors in form.errors.values() for message in errors)


def refuse(form: forms.BaseForm, refusal: RefusedError) -> None:
    form.add_error(refusal.field if refusal.field in form.fields else None, sentence(refusal))


class EditForm(forms.ModelForm):  # type: ignore[type-arg]
    """A model form that carries hashes of its initial values, so that concurrent edits are detected."""

    # Legends and the fields under them. By default there is one section with every field.
    SECTIONS: ClassVar[dict[str, tuple[str, ...]]] = {}
    # Rarely used fields. A section of them is folded away until one has a value or an error.
    FOLDED: ClassVar[tuple[str, ...]] = ()

    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    token = forms.CharField(widget=forms.HiddenInput, required=False, max_length=64)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._saved = {name: remembered(getattr(self.instance, name)) for name in self.edited()}
        self.initial.update(seen=json.dumps(self._saved), token=new_token())
        for name, field in self.fields.items():
            if isinstance(field, MeasureField):
                field.saved = self.initial.get(name)
            if isinstance(field.widget, forms.Textarea):
                field.widget.attrs["rows"] = 4
            if name in self._saved and self.instance._meta.get_field(name).has_default():
                field.required = False
        if "name" in self.fields and self.instance.pk is None and not self.is_bound:
            self.fields["name"].widget.attrs["autofocus"] = True

    def edited(self) -> list[str]:
        """The model's fields that this form sets."""
        return list(self._meta.fields or ())

    def clean(self) -> dict[str, Any]:
        """A field that has a default and is left empty keeps its value."""
        for name in self.edited():
            column = self.instance._meta.get_field(name)
            if self.cleaned_data.get(name, True) in (None, "") and column.has_default() and not column.blank:
                self.cleaned_data[name] = getattr(self.instance, name)
        return self.cleaned_data

    def sections(self) -> Iterator[tuple[str, list[forms.BoundField]]]:
        if not self.SECTIONS:
            yield "", self.visible_fields()
        for legend, names in self.SECTIONS.items():
            yield legend, [self[name] for name in names if name in self.fields]

    def folded(self) -> list[str]:
        """The legends of the sections that start folded."""
        return [
            legend
            for legend, fields in self.sections()
            if all(field.name in self.FOLDED and not (field.value() or field.errors) for field in fields)
        ]

    def values(self) -> dict[str, Any]:
        return {name: getattr(self.instance, name) for name in self.edited()}

    def saw(self) -> dict[str, Any]:
        try:
            seen = json.loads(self.data.get("seen", ""))
        except (ValueError, RecursionError):
            seen = None
        return seen if isinstance(seen, dict) else dict(self._saved)

    def report(self, conflict: ConflictError) -> None:
        """Shows the conflicting saved values. Saving again then overwrites those, and no others."""
        self.add_error(None, "Someone else changed this while you were editing. Save again to keep your version.")
        seen = self.saw()
        for name, value in conflict.theirs.items():
            if isinstance(value, dict) and isinstance(seen.get(name), dict):
                seen[name] = seen[name] | remembered(value)
            else:
                seen[name] = fingerprint(value)
            self.show_theirs(name, value)
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data["seen"] = json.dumps(seen)  # type: ignore[index]

    def show_theirs(self, name: str, value: Any) -> None:
        self.add_error(name, f"Their version: {shown(value) or '(empty)'}")
