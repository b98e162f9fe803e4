"""A spreadsheet to import, and what the GM says about it in the preview."""

import re
from typing import Any

from django import forms

from combat.transfer import uploads
from combat.transfer.limits import MAX_SHEET_BYTES
from combat.transfer.sheets.columns import LAYOUTS
from combat.transfer.sheets.encodings import ENCODINGS
from combat.transfer.sheets.reading import Options, Reading
from combat.web.transfer.forms import Upload


class _Texts(forms.MultipleChoiceField):
    """Accepts any value, since the valid choices depend on the uploaded file."""

    def valid_value(self, value: Any) -> bool:
        return True


class _SheetOptions(forms.Form):
    kind = forms.ChoiceField(
        label="It lists", choices=[(kind, kind.capitalize()) for kind in LAYOUTS], widget=forms.RadioSelect
    )
    sheet = forms.CharField(required=False, max_length=100, help_text="If the workbook has several.")
    encoding = forms.ChoiceField(
        required=False, choices=[("", "Work it out"), *ENCODINGS.items()], help_text="If accents come out wrong."
    )


class SheetForm(_SheetOptions):
    # Any file may be chosen, since an iPad greys out those whose extension it does not know.
    file = Upload("Spreadsheet", "xlsx, xls, xlsb, ods, CSV or TSV", "", MAX_SHEET_BYTES)


class PreviewForm(_SheetOptions):
    ticket = forms.RegexField(uploads.TICKET)
    skill = _Texts(required=False)
    named = _Texts(required=False)
    # The unticked rows, such as "2,5-9". A field for each row could exceed Django's limit on fields.
    left_out = forms.RegexField(r"\A([0-9]{1,7}(-[0-9]{1,7})?(,|\Z))*\Z", required=False, max_length=30_000)

    @property
    def options(self) -> Options:
        chosen = self.cleaned_data
        names = {int(row) for row in chosen["named"] if re.fullmatch("[0-9]{1,7}", row)}
        return Options(chosen["encoding"], chosen["sheet"], chosen["skill"], names)

    def unticked(self, reading: Reading) -> set[int]:
        found = re.findall("([0-9]+)-?([0-9]*)", self.cleaned_data["left_out"])
        runs = [range(int(first), int(last or first) + 1) for first, last in found]
        return {record.row for record in reading.records if any(record.row in run for run in runs)}


class SaveSheetForm(PreviewForm):
    previewed = forms.CharField(max_length=64)
    token = forms.CharField(max_length=40)
