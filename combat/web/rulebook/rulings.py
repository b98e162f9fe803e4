"""The four rulings, each choice with its effect on an example."""

from collections.abc import Iterator
from typing import NamedTuple

from django import forms
from django.http import QueryDict

from combat.rulebook.catalogue import Rows
from combat.rulebook.examples import example
from combat.rulebook.rulings import RULINGS
from combat.rules.tables import RULING_CHOICES, Rulebook, Ruling


class Choice(NamedTuple):
    value: str
    label: str
    outcome: str
    stock: bool


class Question(NamedTuple):
    field: forms.BoundField
    # The example in which each choice has its outcome.
    setting: str
    choices: list[Choice]


class RulingsForm(forms.Form):
    def __init__(self, book: Rulebook, data: QueryDict | None) -> None:
        super().__init__(data, initial={row.key: row.choice for row in book.rulings})
        self.book = book
        for key, spec in RULINGS.items():
            self.fields[key] = forms.ChoiceField(
                label=spec.label,
                help_text=spec.help,
                choices=list(spec.choices.items()),
                error_messages=dict.fromkeys(("required", "invalid_choice"), "Pick one of the choices."),
            )

    def questions(self) -> Iterator[Question]:
        for key, spec in RULINGS.items():
            worked = example(key, self.book)
            choices = [
                Choice(value, label, worked.outcomes[value], stock=value == RULING_CHOICES[key][0])
                for value, label in spec.choices.items()
            ]
            yield Question(self[key], worked.setting, choices)

    def rows(self) -> Rows:
        return tuple(Ruling(key=key, choice=self.cleaned_data[key]) for key in RULINGS)

    def messages(self) -> list[str]:
        return [f"“{RULINGS[key].label}”: {errors[0]}" for key, errors in self.errors.items()]
