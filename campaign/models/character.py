from decimal import Decimal
from typing import Annotated

from django.db import models
from pydantic import Field, TypeAdapter

from campaign.models import fields
from campaign.models.campaign import User
from campaign.models.owned import Owned
from campaign.skills import BASIC_SKILLS, MAX_SKILL_LEVEL, MAX_SKILLS, proper_name
from campaign.terms import Eyesight, Location, Tactic, WoundLevel

ATTRIBUTES = ("size", "strength", "dexterity", "endurance", "determination", "intelligence", "eloquence", "education")

SkillName = Annotated[str, Field(min_length=1, max_length=fields.NAME_LENGTH)]
SkillLevel = Annotated[int, Field(strict=True, ge=0, le=MAX_SKILL_LEVEL)]


def default_skills() -> dict[str, int]:
    return dict.fromkeys(BASIC_SKILLS, 0)


class Character(Owned):
    class Kind(models.TextChoices):
        PLAYER = "player", "Player character"
        NPC = "npc", "NPC"
        TEMPLATE = "template", "NPC template"
        VEHICLE = "vehicle", "Vehicle template"
        # Lives in one encounter and stays off the roster.
        COPY = "copy", "Copy"

    # These keep their wounds and equipment from fight to fight.
    LASTING_KINDS = (Kind.PLAYER, Kind.NPC)
    # These never fight: copies of them do.
    TEMPLATE_KINDS = (Kind.TEMPLATE, Kind.VEHICLE)

    TRACKED = (
        *("name", "kind", *ATTRIBUTES, "mass_kg", "height_m", "coolness", "eyesight"),
        *("consciousness", "life", "skills", "tactic", "hull", "structure"),
    )
    SHAPES = {"skills": TypeAdapter(Annotated[dict[SkillName, SkillLevel], Field(max_length=MAX_SKILLS)])}

    name = models.CharField(max_length=fields.NAME_LENGTH)
    kind = models.CharField(max_length=10, choices=Kind.choices, default=Kind.PLAYER)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    size = fields.whole(default=10)
    strength = fields.whole(default=10)
    dexterity = fields.whole(default=10)
    endurance = fields.whole(default=10)
    determination = fields.whole(default=10)
    intelligence = fields.whole(default=10)
    eloquence = fields.whole(default=10)
    education = fields.whole(default=10)
    mass_kg = fields.measure("mass (kg)", default=Decimal(80))
    height_m = fields.measure("height (m)", high=10_000, default=Decimal("1.8"))
    coolness = fields.whole(default=4, help_text="Sets initiative.")
    eyesight = models.CharField(max_length=12, choices=Eyesight.choices(), default=Eyesight.AVERAGE.value)
    consciousness = fields.optional_whole("Consciousness level", low=1, high=9999, help_text="Empty: from mass.")
    life = fields.optional_whole("Life level", low=1, high=9999, help_text="Empty: from mass.")
    tactic = models.CharField(
        max_length=8, choices=Tactic.choices(), blank=True, default="", help_text="How an NPC plays himself."
    )
    # These two are for a vehicle or another object.
    hull = fields.measure("armour", high=10_000, default=Decimal(0), help_text="Damage up to this does nothing.")
    structure = fields.optional_measure("structure points", help_text="Empty: it cannot be wrecked.")
    # A skill that is absent is no skill at all, which is worse than level 0.
    skills = models.JSONField(default=default_skills, blank=True)
    notes = fields.notes(help_text="The GM and the character's player can both read and edit these.")
    gm_notes = fields.notes("GM notes", help_text="Players never see these.")

    def __str__(self) -> str:
        return self.name

    def skill(self, name: str) -> int | None:
        """Found whatever its case, or by another of its names: a weapon may ask for "Rifle"."""
        levels: dict[str, int] = self.skills
        if name in levels:
            return levels[name]
        folded = {own.casefold(): level for own, level in levels.items()}
        return folded.get(name.casefold(), folded.get(proper_name(name).casefold()))


class Wound(Owned):
    class FirstAid(models.TextChoices):
        FAILED = "failed"
        TREATED = "treated"

    TRACKED = ("location", "level", "shock", "stun", "first_aid", "rested")

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    location = models.CharField(max_length=12, choices=Location.choices())
    level = models.CharField(max_length=8, choices=WoundLevel.choices())
    shock = fields.whole(high=1_000_000, default=0)
    stun = fields.whole(high=1_000_000, default=0)
    # Empty until it has been tried, which it may be once.
    first_aid = models.CharField(max_length=8, choices=FirstAid.choices, blank=True, default="")
    # The days of rest that count toward healing its next point.
    rested = fields.measure("days rested", default=Decimal(0))

    @property
    def treated(self) -> bool:
        return self.first_aid == self.FirstAid.TREATED

    def __str__(self) -> str:
        return f"{WoundLevel(self.level).noun} to the {Location(self.location).label}"


class PrivateNote(models.Model):
    """Tied to its writer, so that it does not pass to the character's next player."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    text = fields.notes("private notes", help_text="Only you can read these.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "user"], name="one_private_note")]

    def __str__(self) -> str:
        return f"{self.user}'s note on {self.character}"
