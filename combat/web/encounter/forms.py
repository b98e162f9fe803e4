from typing import Any

from campaign.forms.base import EditForm
from combat.models import Encounter


class EncounterForm(EditForm):
    class Meta:
        model = Encounter
        fields = ["name", "range_m", "gm_notes"]


class NewEncounterForm(EncounterForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].required = False
        self.fields["name"].help_text = "Optional. Without one it is numbered, and you can name it later."
