"""The forms of the Party tab."""

from decimal import Decimal
from typing import Any

from django import forms

from campaign.forms.fields import MeasureField, NumberInput, WholeField
from combat.rules.dice import D10

MAX_DAYS = 10_000
MAX_MAGAZINES = 100


class RestForm(forms.Form):
    days = MeasureField(
        min_value=Decimal("0.001"),
        max_value=MAX_DAYS,
        error_messages={
            "required": "Type how many days they rest, such as 6 or 0.5.",
            "min_value": "A rest must be longer than 0 days.",
            "max_value": f"A rest can be at most {MAX_DAYS:,} days.",
        },
    )


class SparesForm(forms.Form):
    magazines = WholeField(
        required=False,
        min_value=0,
        max_value=MAX_MAGAZINES,
        widget=NumberInput({"placeholder": "uncounted"}),
        error_messages=dict.fromkeys(
            ("min_value", "max_value"), f"Type from 0 to {MAX_MAGAZINES} spare magazines, or nothing to stop counting."
        ),
    )


class FirstAidForm(forms.Form):
    medic = forms.TypedChoiceField(
        coerce=int,
        error_messages={"required": "Choose a medic.", "invalid_choice": "That medic cannot give first aid now."},
    )
    die = WholeField(
        label="Real d10",
        required=False,
        min_value=0,
        max_value=D10[-1],
        help_text="Empty: Knockdown rolls.",
        error_messages=dict.fromkeys(("min_value", "max_value"), "This die shows 1 to 10."),
    )

    def clean_die(self) -> int | None:
        """A d10 shows 0 for its 10."""
        face: int | None = self.cleaned_data["die"]
        return D10[-1] if face == 0 else face

    def __init__(self, *args: Any, medics: list[int], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        medic = self.fields["medic"]
        assert isinstance(medic, forms.ChoiceField)
        medic.choices = [(number, str(number)) for number in medics]
