from typing import Any

from django import forms

from campaign.forms.base import EditForm
from campaign.models import Armour, Campaign, CarriedWeapon, Weapon
from campaign.terms import Location


class CampaignForm(EditForm):
    class Meta:
        model = Campaign
        fields = ["name", "description", "gm_notes"]


class SettingsForm(EditForm):
    SECTIONS = {"": ("name", "description", "gm_notes"), "Players": ("players_act", "players_type_dice")}

    # A choice, since a post that leaves out a tick box would turn the setting off.
    players_type_dice = forms.TypedChoiceField(
        label="Their dice",
        choices=[(True, "They may type their own"), (False, "Knockdown always rolls")],
        coerce=lambda chosen: chosen == "True",
        widget=forms.RadioSelect,
        help_text="The log says when dice were typed.",
    )

    class Meta:
        model = Campaign
        fields = ["name", "description", "gm_notes", "players_act", "players_type_dice"]
        widgets = {"players_act": forms.RadioSelect}
        labels = {"players_act": "In a fight, players"}
        help_texts = {"players_act": "From their phones, for their own characters."}

    def show_theirs(self, name: str, value: Any) -> None:
        field = self.fields[name]
        if isinstance(field, forms.ChoiceField):
            value = dict(field.widget.choices)[value]
        super().show_theirs(name, value)


class InvitationForm(forms.Form):
    hours = forms.TypedChoiceField(
        label="Good for", coerce=int, initial=24, choices=[(1, "1 hour"), (24, "1 day"), (168, "7 days")]
    )


class WeaponForm(EditForm):
    SECTIONS = {
        "": ("name", "type", "skill", "dpv", "mq"),
        "Fire": ("range_m", "rate_of_fire", "magazine", "mounted", "guided", "remote_sight"),
        "Area fire": ("afv", "area_range_m", "rounds_per_burst"),
        "Melee": ("long", "two_handed", "blunt"),
    }

    class Meta:
        model = Weapon
        fields = [
            *("name", "type", "skill", "dpv", "mq", "range_m", "rate_of_fire", "magazine", "mounted", "guided"),
            *("remote_sight", "afv", "area_range_m", "rounds_per_burst", "long", "two_handed", "blunt"),
        ]
        help_texts = {"skill": "Empty: the usual one for the type. The usual one changes with the type."}
        widgets = {"skill": forms.TextInput(attrs={"list": "skills"})}

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if data.get("afv") and not data.get("area_range_m") and "area_range_m" not in self.errors:
            self.add_error("area_range_m", "A weapon with an AFV needs an area range.")
        return data


class ArmourForm(EditForm):
    covers = forms.MultipleChoiceField(choices=Location.choices(), widget=forms.CheckboxSelectMultiple, required=False)

    class Meta:
        model = Armour
        fields = ["name", "value", "initiative_penalty", "rigid", "full_suit", "covers"]

    def clean_covers(self) -> list[str]:
        covers: list[str] = self.cleaned_data["covers"]
        if not covers:
            raise forms.ValidationError("Choose at least one location.")
        return covers


class CarriedWeaponForm(EditForm):
    class Meta:
        model = CarriedWeapon
        fields = ["rounds", "mq", "dam", "jammed"]
        help_texts = {"mq": "Empty: as in the armoury.", "dam": "The weapon is broken once DAM reaches MQ."}
