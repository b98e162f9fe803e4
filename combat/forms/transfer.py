from typing import Any

from django import forms

from campaign.models.campaign import new_token
from combat.transfer import uploads
from combat.transfer.limits import MAX_ARCHIVE_BYTES, MAX_SHEET_BYTES, size, too_large
from combat.transfer.sheets.columns import LAYOUTS
from combat.transfer.sheets.text import ENCODINGS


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


class _SheetOptions(forms.Form):
    kind = forms.ChoiceField(
        label="It lists", choices=[(kind, kind.capitalize()) for kind in LAYOUTS], widget=forms.RadioSelect
    )
    sheet = forms.CharField(required=False, max_length=100, help_text="If the workbook has several.")
    encoding = forms.ChoiceField(
        required=False, choices=[("", "Work it out"), *ENCODINGS.items()], help_text="If accents come out wrong."
    )


class SheetForm(_SheetOptions):
    file = Upload("Spreadsheet", "xlsx, CSV or TSV", ".xlsx,.xlsm,.csv,.tsv,.tab,.txt", MAX_SHEET_BYTES)


class SaveSheetForm(_SheetOptions):
    ticket = forms.RegexField(uploads.TICKET)
    previewed = forms.CharField(max_length=64)


class ArchiveForm(forms.Form):
    # Any file may be chosen, since an iPad greys out those whose extension it does not know.
    file = Upload("Campaign archive", "A .json.gz or .json file from Knockdown", "", MAX_ARCHIVE_BYTES)
    token = forms.CharField(widget=forms.HiddenInput, required=False, max_length=40, initial=new_token)
