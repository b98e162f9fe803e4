from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from campaign.forms.base import EditForm
from combat.models import Handout, Picture
from combat.transfer.limits import MAX_HANDOUT_BYTES, UnusableError, read_at_most, size, too_large
from combat.transfer.maps import pictures

# Enough for a television, and light enough for a phone.
_STORED_SIDE = 2560


class HandoutForm(EditForm):
    file = forms.FileField(
        label="Picture",
        required=False,
        help_text=f"{pictures.FORMATS}, up to {size(MAX_HANDOUT_BYTES)}.",
        widget=forms.FileInput(
            {"accept": "image/*", "data-limit": MAX_HANDOUT_BYTES, "data-too-large": too_large(MAX_HANDOUT_BYTES)}
        ),
    )
    without_picture = forms.BooleanField(label="Remove the picture", required=False)

    class Meta:
        model = Handout
        fields = ["name", "text"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A form that comes back with an error has lost its file, so a missing title is no error.
        self.fields["name"].required = False
        if self.instance.picture_id:
            self.fields["file"].label = "Another picture"
        else:
            del self.fields["without_picture"]

    def clean_name(self) -> str:
        return self.cleaned_data["name"] or "Untitled"

    def clean_file(self) -> Picture | None:
        file: UploadedFile | None = self.cleaned_data["file"]
        if file is None:
            return None
        try:
            data = read_at_most(file, MAX_HANDOUT_BYTES)
            if not pictures.is_picture(data):
                kind = pictures.other_kind(data) or "not a picture"
                raise UnusableError(f"That file is {kind}. A handout's picture must be {pictures.FORMATS}.")
            return pictures.read(data, stored_side=_STORED_SIDE)
        except UnusableError as error:
            raise forms.ValidationError(error.problems) from None

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if data.get("without_picture"):
            self.instance.picture_id = None
        if not (self.errors or data["text"] or data["file"] or self.instance.picture_id):
            raise forms.ValidationError("A handout needs a text or a picture.")
        return data
