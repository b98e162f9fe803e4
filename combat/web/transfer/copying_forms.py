from collections.abc import Sequence
from typing import Any

from django import forms

from campaign.models import Campaign, Owned
from campaign.models.campaign import new_token


class CopyForm(forms.Form):
    """Chooses the destination campaign and, if `offered` is given, which of those items to copy."""

    token = forms.CharField(widget=forms.HiddenInput, required=False, max_length=64, initial=new_token)

    def __init__(
        self,
        *args: Any,
        origin: Campaign,
        campaigns: Sequence[Campaign],
        offered: Sequence[Owned] | None,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self._campaigns = {campaign.slug: campaign for campaign in campaigns}
        self._offered = {row.key: row for row in offered or ()}
        if offered is not None:
            self.fields["item"] = forms.MultipleChoiceField(
                label="Weapons and armour",
                choices=[(row.key, str(row)) for row in offered],
                widget=forms.CheckboxSelectMultiple,
                error_messages={
                    "required": "Tick what you want to copy.",
                    "invalid_choice": "One of those is no longer in the armoury. Check the ticks, and copy again.",
                },
            )
        # The slug tells apart campaigns of the same name, such as one and its imported archive.
        names = [campaign.name for campaign in (origin, *campaigns)]
        self.fields["to"] = forms.ChoiceField(
            label="To the campaign",
            choices=[(it.slug, it.name if names.count(it.name) == 1 else f"{it.name} ({it.slug})") for it in campaigns],
            initial=campaigns[0].slug if len(campaigns) == 1 else None,
            widget=forms.RadioSelect,
            error_messages={
                "required": "Choose a campaign.",
                "invalid_choice": "Choose another campaign that you run.",
            },
        )

    @property
    def target(self) -> Campaign:
        return self._campaigns[self.cleaned_data["to"]]

    @property
    def ticked(self) -> list[Owned]:
        return [row for key, row in self._offered.items() if key in self.cleaned_data["item"]]
