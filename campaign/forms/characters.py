import re
from typing import Any

from django import forms
from django.utils.text import slugify

from campaign.forms.base import EditForm
from campaign.forms.fields import WholeField
from campaign.models import Campaign, Character, User
from campaign.models.character import ATTRIBUTES, MAX_SKILL_LEVEL, MAX_SKILLS, SKILLS
from campaign.models.fields import NAME_LENGTH, NOTES_LENGTH

_SKILL_FIELDS = {f"skill_{slugify(skill).replace('-', '_')}": skill for skill in SKILLS}
_SKILL_LINE = re.compile(rf"(?P<name>\S.{{0,{NAME_LENGTH - 1}}}?)[\s:=]+(?P<level>[0-9]{{1,2}})")
_BODY = ("mass_kg", "height_m", "coolness", "eyesight", "consciousness", "life")


class CharacterForm(EditForm):
    SECTIONS = {
        "": ("name", "kind", "owner"),
        "Attributes": ATTRIBUTES,
        "Body and nerve": _BODY,
        "Skills (empty is unskilled)": (*_SKILL_FIELDS, "other_skills"),
        "Notes": ("notes", "gm_notes"),
    }

    other_skills = forms.CharField(
        widget=forms.Textarea, required=False, max_length=10_000, help_text="One to a line, such as “Medical 2”."
    )

    class Meta:
        model = Character
        fields = ["name", "kind", "owner", *ATTRIBUTES, *_BODY, "notes", "gm_notes"]
        labels = {"owner": "Played by"}

    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        character: Character = self.instance
        for name, skill in _SKILL_FIELDS.items():
            self.fields[name] = WholeField(label=skill, required=False, min_value=0, max_value=MAX_SKILL_LEVEL)
            self.initial[name] = character.skill(skill)
        others = sorted(item for item in character.skills.items() if item[0] not in SKILLS)
        self.initial["other_skills"] = "\n".join(f"{name} {level}" for name, level in others)

        kind, owner = self.fields["kind"], self.fields["owner"]
        assert isinstance(kind, forms.ChoiceField)
        assert isinstance(owner, forms.ModelChoiceField)
        owner.queryset = User.objects.filter(memberships__campaign=campaign).order_by("username")
        owner.empty_label = "Nobody yet"
        is_copy = character.kind == Character.Kind.COPY
        kind.choices = [choice for choice in Character.Kind.choices if (choice[0] == Character.Kind.COPY) == is_copy]

    def edited(self) -> list[str]:
        return [*super().edited(), "skills"]

    def clean_other_skills(self) -> dict[str, int]:
        skills: dict[str, int] = {}
        known = {skill.casefold() for skill in SKILLS}
        typed = (self.cleaned_data if "other_skills" in self.data else self.initial)["other_skills"]
        for line in filter(None, map(str.strip, typed.splitlines())):
            match = _SKILL_LINE.fullmatch(line)
            if match is None:
                raise forms.ValidationError(f"“{line}” needs a name, then a level from 0 to {MAX_SKILL_LEVEL}.")
            if match["name"].casefold() in known:
                raise forms.ValidationError(f"“{match['name']}” is listed twice.")
            known.add(match["name"].casefold())
            skills[match["name"]] = int(match["level"])
        if len(known) > MAX_SKILLS:
            raise forms.ValidationError(f"A character can have at most {MAX_SKILLS} skills.")
        return skills

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        levels = {
            skill: data.get(name) if name in self.data else self.initial[name] for name, skill in _SKILL_FIELDS.items()
        }
        known = {skill: level for skill, level in levels.items() if level is not None}
        self.instance.skills = known | data.get("other_skills", {})
        return data


class NoteForm(forms.Form):
    text = forms.CharField(required=False, max_length=NOTES_LENGTH)
    seen = forms.CharField(max_length=64)
    private = forms.BooleanField(required=False)
