from typing import Any

from django import forms

from campaign.forms.base import EditForm
from campaign.locations import HUMAN_LOCATIONS
from campaign.models import Armour, CarriedWeapon, Weapon
from campaign.terms import Residue, WeaponType, sentence

_RARE = ("condition", "turns", "leaves", "light_m", "only_on_a_wound")


class WeaponForm(EditForm):
    SECTIONS = {
        "": ("name", "type", "skill", "dpv", "mq"),
        "Fire": ("range_m", "rate_of_fire", "magazine", "mounted", "remote_sight", "guided", "quiet"),
        "Area fire": ("afv", "area_range_m", "rounds_per_burst"),
        "Throwing and blasts": ("blast_m", "thrown"),
        "Melee": ("long", "two_handed", "blunt", "natural"),
        "Conditions, smoke and light": _RARE,
    }
    FOLDED = _RARE

    class Meta:
        model = Weapon
        fields = [
            *("name", "type", "skill", "dpv", "mq", "range_m", "rate_of_fire", "magazine", "mounted", "guided"),
            *("remote_sight", "afv", "area_range_m", "rounds_per_burst", "blast_m", "thrown"),
            *("long", "two_handed", "blunt", "natural", "quiet", *_RARE),
        ]
        help_texts = {"skill": "Empty: the usual one for the type. The usual one changes with the type."}
        widgets = {"skill": forms.TextInput(attrs={"list": "skills"})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        leaves = self.fields["leaves"]
        assert isinstance(leaves, forms.ChoiceField)
        leaves.choices = [("", "Nothing"), *Residue.choices()]

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if data.get("afv") and not data.get("area_range_m") and "area_range_m" not in self.errors:
            self.add_error("area_range_m", "A weapon with an AFV needs an area range.")
        if data.get("blast_m") and "type" in data and not (data["thrown"] or WeaponType(data["type"]).fires):
            self.add_error("blast_m", "A weapon with a blast must be fired or thrown.")
        if not self.errors:
            for name, why in Weapon(**{name: data[name] for name in self.edited()}).faults().items():
                self.add_error(name, sentence(why))
        return data


class ArmourForm(EditForm):
    covers = forms.MultipleChoiceField(
        choices=[(location, location.heading) for location in HUMAN_LOCATIONS],
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="A shield, or something with night sight, need cover nothing.",
    )

    class Meta:
        model = Armour
        fields = ["name", "value", "initiative_penalty", "rigid", "full_suit", "shield", "night_sight", "covers"]

    def clean_covers(self) -> list[str]:
        covers: list[str] = self.cleaned_data["covers"]
        if not covers and not (self.cleaned_data["shield"] or self.cleaned_data["night_sight"]):
            raise forms.ValidationError("Choose at least one location.")
        return covers


class CarriedWeaponForm(EditForm):
    class Meta:
        model = CarriedWeapon
        fields = ["rounds", "spare", "full_spare", "mq", "dam", "jammed"]
        labels = {"full_spare": "Restock spares to"}
        help_texts = {
            "full_spare": "Empty: as many as now.",
            "mq": "Empty: as in the armoury.",
            "dam": "The weapon is broken once DAM reaches MQ.",
        }

    def edited(self) -> list[str]:
        """A post without the spare-round fields leaves them unchanged."""
        unsent = {"spare", "full_spare"} - set(self.data) if self.is_bound else set()
        return [name for name in super().edited() if name not in unsent]
