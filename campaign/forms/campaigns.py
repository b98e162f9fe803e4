from typing import Any

from django import forms

from campaign.forms.base import EditForm
from campaign.models import Campaign

_PLAYERS = ("players_act", "players_type_dice", "players_edit", "players_see_armoury")


class CampaignForm(EditForm):
    class Meta:
        model = Campaign
        fields = ["name", "description", "gm_notes"]


class SettingsForm(EditForm):
    SECTIONS = {"": ("name", "description", "gm_notes"), "Players": _PLAYERS}

    # Radio buttons, since a post that omits a checkbox would turn the setting off.
    players_type_dice = forms.TypedChoiceField(
        label="Their dice",
        choices=[(True, "They may type their own"), (False, "Knockdown always rolls")],
        coerce=lambda chosen: chosen == "True",
        widget=forms.RadioSelect,
        help_text="The log says when dice were typed.",
    )
    players_see_armoury = forms.TypedChoiceField(
        label="They choose equipment from",
        choices=[(False, "The stock items"), (True, "The whole armoury")],
        coerce=lambda chosen: chosen == "True",
        widget=forms.RadioSelect,
        help_text="The whole armoury shows them every item that you have added.",
    )

    class Meta:
        model = Campaign
        fields = ["name", "description", "gm_notes", *_PLAYERS]
        widgets = {"players_act": forms.RadioSelect, "players_edit": forms.RadioSelect}
        labels = {"players_act": "In a fight, players", "players_edit": "On their own sheets, players"}
        help_texts = {
            "players_act": "From their phones, for their own characters.",
            "players_edit": "This includes making a character. In a running fight, every change waits for you.",
        }

    def show_theirs(self, name: str, value: Any) -> None:
        field = self.fields[name]
        if isinstance(field, forms.ChoiceField):
            value = dict(field.widget.choices)[value]
        super().show_theirs(name, value)


class InvitationForm(forms.Form):
    hours = forms.TypedChoiceField(
        label="Good for", coerce=int, initial=24, choices=[(1, "1 hour"), (24, "1 day"), (168, "7 days")]
    )
