import re
from decimal import Decimal
from typing import Any, ClassVar

from django import forms
from django.utils.text import slugify

from campaign import skills
from campaign.forms.base import EditForm
from campaign.forms.fields import WholeField
from campaign.gear import MAX_COUNT
from campaign.models import Campaign, Character, User
from campaign.models.fields import NOTES_LENGTH, fingerprint
from campaign.skills import MAX_SKILL_LEVEL, MAX_SKILLS, SKILLS, level_in
from campaign.terms import ATTRIBUTES, CharacterKind, Tactic, plain, sentence

_SKILL_FIELDS = {f"skill_{slugify(skill).replace('-', '_')}": skill for skill in SKILLS}
_FIELD_OF = {skill.casefold(): name for name, skill in _SKILL_FIELDS.items()}
_BODY = (
    "body",
    "walk_m",
    "run_m",
    "mass_kg",
    "height_m",
    "width_m",
    "coolness",
    "eyesight",
    "consciousness",
    "life",
    "tactic",
    "boldness",
)
_RARE = ("starting_condition", "starting_turns", "night_sight")
_WIDEST_WITHOUT_UNIT = 20
_ROSTER = [CharacterKind.PLAYER, CharacterKind.NPC, CharacterKind.TEMPLATE]


class _BodyForm(EditForm):
    """Refuses a mass, height or width that must be a typo, unless it is the value already saved."""

    # In metres. A larger number with no unit is more likely centimetres, inches or feet.
    TALLEST_WITHOUT_UNIT: ClassVar[int]

    def _measure(self, name: str) -> Decimal | None:
        value: Decimal | None = self.cleaned_data[name]
        if value == 0 and getattr(self.instance, name) != 0:
            raise forms.ValidationError("Enter more than 0.")
        return value

    def clean_mass_kg(self) -> Decimal | None:
        return self._measure("mass_kg")

    def clean_width_m(self) -> Decimal | None:
        return self._metres("width_m", _WIDEST_WITHOUT_UNIT)

    def clean_height_m(self) -> Decimal | None:
        return self._metres("height_m", self.TALLEST_WITHOUT_UNIT)

    def _metres(self, name: str, most_without_unit: int) -> Decimal | None:
        metres, typed = self._measure(name), str(self.data.get(name, ""))
        is_bare = re.fullmatch(r"[\d\s.,+]+", typed)
        if metres and metres > most_without_unit and metres != getattr(self.instance, name) and is_bare:
            number = plain(metres)
            likely = "cm" if metres > 90 or name == "width_m" else "in" if metres > 20 else "ft"
            raise forms.ValidationError(f"Is that {number} metres? Give the unit: “{number} {likely}” or “{number} m”.")
        return metres


class CharacterForm(_BodyForm):
    TALLEST_WITHOUT_UNIT = 3
    SECTIONS = {
        "": ("name", "kind", "owner"),
        "Attributes": ATTRIBUTES,
        "Body and nerve": _BODY,
        "Skills (empty is unskilled)": (*_SKILL_FIELDS, "other_skills"),
        "Night sight, or a condition to start with": _RARE,
        "Notes": ("notes", "gm_notes"),
    }
    FOLDED = _RARE

    other_skills = forms.CharField(
        widget=forms.Textarea,
        required=False,
        max_length=10_000,
        help_text="Such as “Medical 2, Pilot 1”, or one to a line.",
    )

    class Meta:
        model = Character
        fields = ["name", "kind", "owner", *ATTRIBUTES, *_BODY, *_RARE, "notes", "gm_notes"]
        labels = {"owner": "Played by"}

    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        character: Character = self.instance
        for name, skill in _SKILL_FIELDS.items():
            self.fields[name] = WholeField(label=skill, required=False, min_value=0, max_value=MAX_SKILL_LEVEL)
            self.initial[name] = level_in(character.skills, skill)
        others = sorted((name, level) for name, level in character.skills.items() if name.casefold() not in _FIELD_OF)
        self.initial["other_skills"] = "\n".join(f"{name} {level}" for name, level in others)

        kind, owner = self.fields["kind"], self.fields["owner"]
        assert isinstance(kind, forms.ChoiceField)
        assert isinstance(owner, forms.ModelChoiceField)
        owner.queryset = User.objects.filter(memberships__campaign=campaign).order_by("username")
        owner.empty_label = "Nobody yet"
        tactic = self.fields["tactic"]
        assert isinstance(tactic, forms.ChoiceField)
        tactic.choices = [("", "Usual"), *Tactic.choices()]
        tactic.help_text = "Usual: skirmish with a gun, else advance."
        kinds = [CharacterKind.COPY] if character.kind == CharacterKind.COPY else _ROSTER
        if character.kind == CharacterKind.DRAFT:
            kinds = [CharacterKind.DRAFT, *kinds]
        kind.choices = [(each.value, each.heading) for each in kinds]

    def edited(self) -> list[str]:
        return [*super().edited(), "skills"]

    def clean_walk_m(self) -> Decimal | None:
        return self._measure("walk_m")

    def clean_run_m(self) -> Decimal | None:
        run_m = self._measure("run_m")
        if run_m and run_m < (self.cleaned_data.get("walk_m") or 0):
            raise forms.ValidationError("A run cannot be less than the walk.")
        return run_m

    def clean_other_skills(self) -> dict[str, int]:
        typed = self.cleaned_data["other_skills"] if "other_skills" in self.data else self.initial["other_skills"]
        try:
            return skills.read(typed, kept=self.instance.skills)
        except skills.SkillError as error:
            raise forms.ValidationError(sentence(error)) from None

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        boxes = {
            skill: data.get(name) if name in self.data else self.initial[name] for name, skill in _SKILL_FIELDS.items()
        }
        levels = {skill: level for skill, level in boxes.items() if level is not None}
        for skill, level in data.get("other_skills", {}).items():
            # A skill listed under "other skills" overrides its own field, unless that field was changed too.
            if levels.get(skill, level) != level and self._is_changed(skill, levels[skill]):
                self.add_error("other_skills", f"{skill} is {levels[skill]} in its own box and {level} here.")
            levels[skill] = level
        if len(levels) > MAX_SKILLS:
            self.add_error("other_skills", f"A character can have at most {MAX_SKILLS} skills.")
        self.instance.skills = levels
        return data

    def _is_changed(self, skill: str, level: int) -> bool:
        seen = self.saw().get("skills")
        return not isinstance(seen, dict) or seen.get(skill) != fingerprint(level)

    def show_theirs(self, name: str, value: Any) -> None:
        if name != "skills":
            super().show_theirs(name, value)
            return
        for skill, level in value.items():
            shown = "unskilled" if level is None else level
            self.add_error(_FIELD_OF.get(skill.casefold(), "other_skills"), f"Their version: {skill} {shown}.")


class VehicleForm(_BodyForm):
    """A vehicle's template, or an object in an encounter."""

    TALLEST_WITHOUT_UNIT = 100

    class Meta:
        model = Character
        fields = ["name", "hull", "structure", "height_m", "width_m", "cover_height_m", "gm_notes"]
        labels = {"height_m": "Size (m)"}
        help_texts = {"height_m": "Its length, and its size as a target.", "width_m": "Empty: from its size."}


class GearForm(forms.Form):
    name = forms.CharField(required=False)
    count = WholeField(required=False, min_value=-MAX_COUNT, max_value=MAX_COUNT)


class NoteForm(forms.Form):
    text = forms.CharField(required=False, max_length=NOTES_LENGTH)
    seen = forms.CharField(max_length=64)
    private = forms.BooleanField(required=False)
