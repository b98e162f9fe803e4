from campaign.forms.base import EditForm
from combat.models import Encounter


class EncounterForm(EditForm):
    class Meta:
        model = Encounter
        fields = ["name", "range_m", "gm_notes"]
