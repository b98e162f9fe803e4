"""A player's fields, as a `Choice`. Any other field that is sent is never read."""

import re
from typing import Any

from django import forms

from combat.engine.choice import Choice, Deed, playable
from combat.geometry.hexes import Hex
from combat.rules.terms import Movement, Posture
from combat.services.typed_dice import HANDFUL, words_in
from combat.web.common import fields
from combat.web.rolls.form import Data

_DIE = re.compile(r"die([0-9]{1,3})")
_LONGEST_FACE = 12
_DEED = r"^[a-z_]+(-[0-9]{1,3})?\Z"
_NO_DEED = "Choose what to do."
PLACE = re.compile(r"^[0-9]{1,3},[0-9]{1,3}\Z")


class ChoiceForm(forms.Form):
    """`deed` may name a weapon too, as "fire-2", so that one list or button chooses both."""

    deed = forms.RegexField(_DEED, error_messages=dict.fromkeys(("required", "invalid"), _NO_DEED))
    actor = forms.CharField(max_length=200, strip=False, error_messages={"required": "Say who acts."})
    target = forms.CharField(max_length=200, strip=False, required=False)
    hasty = fields.flag("Hasty")
    careful_aim = fields.flag("Careful aim")
    called = fields.text("Called shot")
    bursts = fields.whole("Bursts", low=1, required=False)
    all_shots = fields.flag("All shots")
    keep_firing = fields.flag("Keep firing")
    crowd = fields.flag("Crowd")
    area = fields.text("Area")
    offer = forms.CharField(max_length=1000, strip=False, required=False)
    place = forms.RegexField(PLACE, required=False, error_messages={"invalid": "That is not a hex."})
    posture = fields.term("Posture", Posture, required=False)
    movement = fields.term("Movement", Movement, required=False)
    door = fields.whole("Door", required=False)
    label = fields.text("What you try")
    skill = fields.text("Skill")

    def clean_deed(self) -> str:
        deed: str = self.cleaned_data["deed"]
        if deed.partition("-")[0] not in (*Deed, *playable()):
            raise forms.ValidationError(_NO_DEED)
        return deed

    def choice(self) -> Choice:
        values: dict[str, Any] = {name: value for name, value in self.cleaned_data.items() if value}
        values["deed"], _, weapon = values["deed"].partition("-")
        values["weapon"] = int(weapon or 0)
        if "place" in values:
            values["place"] = Hex.named(values["place"])
        return Choice.model_validate(values)


def typed_faces(data: Data) -> dict[int, str]:
    """By each die's place among those offered, from the line or from numbered fields. The server rolls the rest."""
    faces = dict(enumerate(words_in(str(data.get(HANDFUL, "")))))
    for name in data:
        if (match := _DIE.fullmatch(name)) and (typed := str(data[name]).strip()):
            faces[int(match[1])] = typed[:_LONGEST_FACE]
    return faces
