"""The campaign's armoury, and the state of each piece that a character has from it."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django.db import models
from pydantic import StrictInt, TypeAdapter

from campaign.locations import HUMAN_LOCATIONS, Location
from campaign.models import fields
from campaign.models.character import Character
from campaign.models.owned import Owned
from campaign.skills import proper_name
from campaign.terms import MAX_SPARE, NAME_LENGTH, USUAL_SKILL, Residue, WeaponType, usual_skill


class Weapon(Owned):
    name = models.CharField(max_length=NAME_LENGTH)
    type = models.CharField(max_length=8, choices=WeaponType.choices(), default=WeaponType.SIDEARM.value)
    skill = models.CharField(max_length=NAME_LENGTH, blank=True, help_text="Empty: the usual one for the type.")
    dpv = fields.measure("DPV", high=10_000, default=Decimal("0.3"), help_text="Damage point value.")
    range_m = fields.optional_measure("range (m)", help_text="Where effective range ends.")
    rate_of_fire = fields.whole(low=1, default=1, help_text="Shots or bursts in an action.")
    magazine = fields.optional_whole(low=1, high=99_999, help_text="Empty: rounds are not counted.")
    afv = fields.optional_measure("AFV", high=100, help_text="Area fire value.")
    area_range_m = fields.optional_measure("area range (m)")
    rounds_per_burst = fields.whole(low=1, high=9999, default=10)
    blast_m = fields.optional_measure("blast radius (m)", high=10_000, help_text="Empty: it has no blast.")
    mq = fields.optional_whole("MQ", low=1, help_text="Mechanical quality. Empty: the rulebook's default.")
    condition = models.CharField(max_length=NAME_LENGTH, blank=True, help_text="Given to those whom it hits.")
    leaves = models.CharField("blast leaves", max_length=8, choices=Residue.choices(), blank=True, default="")
    turns = fields.optional_whole(low=1, high=999, help_text="Of the condition, smoke or light. Empty: the usual.")
    light_m = fields.optional_measure("light radius (m)", high=1000, help_text="For a torch that can be lit.")
    mounted = models.BooleanField(default=False)
    guided = models.BooleanField(
        default=False, help_text="The text's “missile fire”: the target's speed does not count. A bow may have it too."
    )
    thrown = models.BooleanField(
        default=False, help_text="Its range comes from Strength, and its magazine is how many are carried."
    )
    remote_sight = models.BooleanField(default=False)
    long = models.BooleanField(default=False)
    two_handed = models.BooleanField("two-handed", default=False)
    blunt = models.BooleanField(default=False)
    natural = models.BooleanField(default=False, help_text="Teeth or claws: never dropped, looted, jammed or broken.")
    quiet = models.BooleanField(default=False, help_text="Sentries do not hear it.")
    only_on_a_wound = models.BooleanField(default=False, help_text="Its condition needs a wound, not just a hit.")

    def __str__(self) -> str:
        return self.name

    @property
    def skill_name(self) -> str:
        return self.skill or usual_skill(WeaponType(self.type), self.thrown)

    def with_skill(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Adds the new type's usual skill to `changes`, unless the weapon has a custom skill."""
        is_usual = proper_name(self.skill) == USUAL_SKILL[WeaponType(self.type)]
        if "type" in changes and "skill" not in changes and is_usual:
            return {**changes, "skill": USUAL_SKILL[WeaponType(changes["type"])]}
        return dict(changes)

    @property
    def fires(self) -> bool:
        return WeaponType(self.type).fires

    @property
    def ranged(self) -> bool:
        """Includes melee weapons that can be thrown, such as a spear."""
        return self.fires or self.thrown

    def faults(self) -> dict[str, str]:
        """What does not go together among its condition and its blast, by field, as clauses."""
        found = {}
        if self.leaves and not self.blast_m:
            found["leaves"] = f"a weapon needs a blast radius to leave {self.leaves}"
        if self.only_on_a_wound and self.condition and self.fires and not self.dpv:
            found["only_on_a_wound"] = "a weapon with no damage never wounds, so it would never give its condition"
        return found

    @classmethod
    def traits_of(cls, weapon: object) -> list[str]:
        """The names of the flags that are set on a row, or on the engine's description of one."""
        flags = (field for field in cls._meta.fields if isinstance(field, models.BooleanField))
        return [
            str(flag.verbose_name) for flag in flags if getattr(weapon, flag.name) and flag.name != "only_on_a_wound"
        ]


class Armour(Owned):
    SHAPES = {"covers": TypeAdapter(list[Location])}

    name = models.CharField(max_length=NAME_LENGTH)
    value = fields.measure("armour value", high=10_000, default=Decimal("0.3"))
    rigid = models.BooleanField(default=False)
    covers = models.JSONField(default=list, blank=True)
    full_suit = models.BooleanField(default=False, help_text="A rigid full suit hinders its wearer in melee.")
    shield = models.BooleanField(default=False, help_text="Helps its bearer to block while he has a hand free.")
    night_sight = models.BooleanField(default=False, help_text="To its wearer, dark is dim and dim is bright.")
    initiative_penalty = fields.whole(default=0)

    def __str__(self) -> str:
        return self.name

    @property
    def covers_a_human(self) -> bool:
        return set(self.covers) == set(HUMAN_LOCATIONS)


class Piece(Owned):
    """A character's weapon or armour. Handing it over moves the same row, so undo can never duplicate it."""

    SHAPES = {"dropped_at": TypeAdapter(tuple[StrictInt, StrictInt] | None)}

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    # The number of the encounter where it lies on the ground, or 0. A dropped piece is also marked `removed`.
    dropped_in = models.PositiveIntegerField(default=0)
    # [column, row], or null when it was not dropped on a map.
    dropped_at = models.JSONField(null=True, blank=True)

    class Meta(Owned.Meta):
        abstract = True


class CarriedWeapon(Piece):
    weapon = models.ForeignKey(Weapon, models.CASCADE, related_name="+")
    rounds = fields.whole(high=99_999, default=0)
    spare = fields.optional_whole("spare rounds", high=MAX_SPARE, help_text="Empty: they are not counted.")
    # The spare rounds that restocking gives.
    full_spare = fields.optional_whole(high=MAX_SPARE)
    # Rounds taken out when the GM made the weapon's magazine smaller, to go back in if it grows again. Meanwhile they
    # are also among the spare rounds, if those are counted.
    unloaded = fields.whole(high=MAX_SPARE, default=0)
    # The weapon was empty when the GM cleared its magazine size, so it stays empty if a size is set again.
    was_empty = models.BooleanField(default=False)
    mq = fields.optional_whole("MQ", low=1)
    dam = fields.whole("DAM", high=9999, default=0)
    jammed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.weapon.name

    @property
    def stocked(self) -> int | None:
        """The spare rounds before any were spent."""
        return self.spare if self.full_spare is None else self.full_spare


class WornArmour(Piece):
    armour = models.ForeignKey(Armour, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.armour.name


def issued(character: Character, item: Weapon | Armour) -> CarriedWeapon | WornArmour:
    if isinstance(item, Weapon):
        return CarriedWeapon(character=character, weapon=item, rounds=item.magazine or 0)
    return WornArmour(character=character, armour=item)
