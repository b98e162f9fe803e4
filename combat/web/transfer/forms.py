from typing import Any

from django import forms

from campaign.models.campaign import new_token
from combat.transfer.limits import MAX_ARCHIVE_BYTES, size, too_large


class Upload(forms.FileField):
    def __init__(self, label: str, formats: str, accept: str, limit: int) -> None:
        self.limit = limit
        super().__init__(
            label=label,
            help_text=f"{formats}, up to {size(limit)}.",
            widget=forms.FileInput({"accept": accept, "data-limit": limit, "data-too-large": too_large(limit)}),
            error_messages={"required": "Choose a file.", "empty": "The file is empty."},
        )

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value.size > self.limit:
            raise forms.ValidationError(too_large(self.limit))


class ArchiveForm(forms.Form):
    # Any file may be chosen, since an iPad greys out those whose extension it does not know.
    file = Upload("Campaign archive", "A .json.gz or .json file from Knockdown", "", MAX_ARCHIVE_BYTES)
    token = forms.CharField(widget=forms.HiddenInput, required=False, max_length=40, initial=new_token)
