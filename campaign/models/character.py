from decimal import Decimal
from typing import Annotated

from django.db import models
from pydantic import Field, TypeAdapter

from campaign.locations import HUMAN, Location
from campaign.models import fields
from campaign.models.campaign import User
from campaign.models.owned import Owned
from campaign.skills import BASIC_SKILLS, MAX_SKILL_LEVEL, MAX_SKILLS
from campaign.terms import NAME_LENGTH, Boldness, CharacterKind, Eyesight, Tactic, Treatment, WoundLevel

MAX_WIDTH_M = 100

SkillName = Annotated[str, Field(min_length=1, max_length=NAME_LENGTH)]
SkillLevel = Annotated[int, Field(strict=True, ge=0, le=MAX_SKILL_LEVEL)]


def default_skills() -> dict[str, int]:
    return dict.fromkeys(BASIC_SKILLS, 0)


class Character(Owned):
    SHAPES = {"skills": TypeAdapter(Annotated[dict[SkillName, SkillLevel], Field(max_length=MAX_SKILLS)])}

    name = models.CharField(max_length=NAME_LENGTH)
    kind = models.CharField(max_length=10, choices=CharacterKind.choices(), default=CharacterKind.PLAYER.value)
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
    width_m = fields.optional_measure("width (m)", high=MAX_WIDTH_M, help_text="Empty: one hex.")
    # The key of one of the rulebook's bodies.
    body = models.CharField(max_length=60, default=HUMAN)
    walk_m = fields.optional_measure("walk (m)", high=999, help_text="In an action. Empty: the rulebook's.")
    run_m = fields.optional_measure("run (m)", high=999, help_text="In an action. Empty: the rulebook's.")
    coolness = fields.whole(default=4, help_text="Sets initiative.")
    eyesight = models.CharField(max_length=12, choices=Eyesight.choices(), default=Eyesight.AVERAGE.value)
    night_sight = models.BooleanField(default=False, help_text="Dark is dim to him, and dim is bright.")
    consciousness = fields.optional_whole("Consciousness level", low=1, high=9999, help_text="Empty: from mass.")
    life = fields.optional_whole("Life level", low=1, high=9999, help_text="Empty: from mass.")
    tactic = models.CharField(
        max_length=8, choices=Tactic.choices(), blank=True, default="", help_text="How an NPC plays himself."
    )
    boldness = models.CharField(
        max_length=8, choices=Boldness.choices(), default=Boldness.STEADY.value, help_text="When he skirmishes."
    )
    starting_condition = models.CharField(
        max_length=NAME_LENGTH, blank=True, help_text="He has it on joining a fight. Its time runs once he is alert."
    )
    starting_turns = fields.optional_whole(low=1, high=999, help_text="Of that condition. Empty: the usual.")
    # These three are for a vehicle or another object, whose `height_m` is its size as a target and its length.
    hull = fields.measure("armour", high=10_000, default=Decimal(0), help_text="Damage up to this does nothing.")
    structure = fields.optional_measure("structure points", help_text="Empty: it cannot be wrecked.")
    cover_height_m = fields.optional_measure("height (m)", high=100, help_text="As cover. Empty: from its size.")
    # An absent skill means unskilled, which is worse than level 0.
    skills = models.JSONField(default=default_skills, blank=True)
    notes = fields.notes(help_text="The GM and the character's player can both read and edit these.")
    gm_notes = fields.notes("GM notes", help_text="Players never see these.")
    # As `campaign.gear` reads it.
    gear = fields.notes(default="")
    # The digest of its Portrait, if it has one.
    portrait = models.SlugField(max_length=16, blank=True, default="", db_index=False, editable=False)

    def __str__(self) -> str:
        return self.name


class Wound(Owned):
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    location = models.CharField(max_length=NAME_LENGTH)
    level = models.CharField(max_length=8, choices=WoundLevel.choices())
    shock = fields.whole(high=1_000_000, default=0)
    stun = fields.whole(high=1_000_000, default=0)
    # Empty until first aid is attempted. Each wound allows one attempt.
    first_aid = models.CharField(max_length=8, choices=Treatment.choices(), blank=True, default="")
    # The days of rest that count toward healing its next point.
    rested = fields.measure("days rested", default=Decimal(0))
    # The condition that did this harm, turn by turn. Such a wound has no level, and its location means nothing.
    cause = models.CharField(max_length=NAME_LENGTH, blank=True)

    def __str__(self) -> str:
        if self.cause:
            return f"harm from {self.cause}"
        return f"{WoundLevel(self.level).noun} to the {Location(self.location).label}"


class PrivateNote(models.Model):
    """Belongs to its author, so that the character's next player cannot read it."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    text = fields.notes("private notes", help_text="Only you can read these.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "user"], name="one_private_note")]

    def __str__(self) -> str:
        return f"{self.user}'s note on {self.character}"
