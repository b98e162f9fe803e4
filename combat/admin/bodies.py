"""Copying a body, which is how a GM makes a new one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from campaign.forms.fields import WholeField
from campaign.names import identity
from campaign.terms import NAME_LENGTH
from campaign.views.pages import posted, saved
from combat import models
from combat.admin.pages import address, show
from combat.rulebook.checks import RulebookError
from combat.rulebook.keys import new_key
from combat.rulebook.store import in_force
from combat.rules.tables import BodyRow, Rulebook
from combat.services.rulebooks import CrossedError, save_rulebook


class CopyForm(forms.Form):
    original = forms.ChoiceField(label="Copy of")
    label = forms.CharField(label="Name", max_length=NAME_LENGTH, widget=forms.TextInput({"autofocus": True}))
    legs = WholeField(
        min_value=0, max_value=99, required=False, help_text="For the diagram and collisions. Empty: as the original."
    )

    def __init__(self, book: Rulebook, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.book = book
        self.fields["original"].choices = [(row.key, row.label) for row in book.bodies]  # type: ignore[attr-defined]

    def clean_label(self) -> str:
        label: str = self.cleaned_data["label"]
        if any(identity(row.label) == identity(label) for row in self.book.bodies):
            raise forms.ValidationError("There is a body of that name already.")
        return label

    def with_the_copy(self) -> Rulebook:
        """The new body is the last."""
        book, data = self.book, self.cleaned_data
        legs = book.body(data["original"]).legs if data["legs"] is None else data["legs"]
        body = BodyRow(key=new_key(data["label"], book.every_body), label=data["label"], legs=legs)
        parts = (
            part.model_copy(update={"body": body.key, "key": body.key + part.key.removeprefix(part.body)})
            for part in book.parts
            if part.body == data["original"]
        )
        return book.replaced(bodies=(*book.bodies, body), parts=(*book.parts, *parts))


def copy(request: HttpRequest, record: models.Rulebook) -> HttpResponse:
    current = in_force(record)
    form = CopyForm(current.book, posted(request), initial={"original": request.GET.get("original")})
    if form.is_valid():
        book = form.with_the_copy()
        body = book.bodies[-1]
        try:
            save_rulebook(record, book, request.user.get_username(), f"{body.label} body added", current.digest)
        except RulebookError as error:
            form.add_error(None, error.messages)
        except CrossedError:
            form.add_error(None, "Someone else changed the rules just then. Save again.")
        else:
            messages.success(request, f"“{body.label}” is added. Edit its parts here, then choose it on a sheet.")
            return saved(request, address("table", record, f"body-{body.key}"))
    return show(request, record, "copy_body", 422 if form.is_bound else 200, form=form)
