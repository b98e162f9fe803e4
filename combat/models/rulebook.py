"""A rulebook's rows, one model a table, each mirroring its row type in `rules.tables`."""

from decimal import Decimal

from django.db import models
from django.utils import timezone

from campaign.models import Campaign, fields
from campaign.terms import NAME_LENGTH, WoundLevel
from combat.engine.state.duration import MAX_TURNS
from combat.rules.bodies import Use
from combat.rules.terms import FumbleEffect, Origin, Pace


class Rulebook(models.Model):
    # None for the site's rulebook.
    campaign = models.OneToOneField(Campaign, models.CASCADE, null=True, blank=True, related_name="house_rules")
    # The hash of the rows, used as their cache key. Empty while a campaign follows the site, and so has no rows.
    digest = models.CharField(max_length=64, blank=True)
    # The stock rows that this rulebook has had, so that an upgrade can tell a new row from one that the GM removed.
    offered = models.JSONField(default=list, blank=True)

    def __str__(self) -> str:
        return f"House rules of {self.campaign}" if self.campaign else "Site rulebook"

    @property
    def follows_site(self) -> bool:
        return self.campaign_id is not None and not self.digest

    @staticmethod
    def followers() -> "models.QuerySet[Campaign]":
        """The campaigns that play by the site's rulebook."""
        detached = Rulebook.objects.exclude(campaign=None).exclude(digest="")
        return Campaign.objects.exclude(pk__in=detached.values("campaign"))


class Snapshot(models.Model):
    """One version in a rulebook's history. No roll reads it."""

    rulebook = models.ForeignKey(Rulebook, models.CASCADE, related_name="snapshots")
    digest = models.CharField(max_length=64, db_index=True)
    tables = models.JSONField()
    author = models.CharField(max_length=150, blank=True)
    summary = models.CharField(max_length=200)
    # True if the campaign dropped its house rules in this version. `tables` then holds the site's at that time.
    follows_site = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.summary


class Row(models.Model):
    rulebook = models.ForeignKey(Rulebook, models.CASCADE, related_name="+")
    key = models.CharField(max_length=60)
    origin = models.CharField(max_length=5, choices=Origin.choices(), default=Origin.HOUSE.value)
    position = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["rulebook", "key"], name="%(class)s_key")]

    def __str__(self) -> str:
        return self.key


class CollisionColumn(Row):
    rating = fields.whole("CR", low=-99, high=999)
    knock_down = fields.whole("KD")
    knock_back = fields.whole("KB")


class ModifierRow(Row):
    label = models.CharField(max_length=NAME_LENGTH)
    value = fields.whole(low=-99)
    enabled = models.BooleanField(default=True)

    class Meta(Row.Meta):
        abstract = True


class CollisionModifier(ModifierRow):
    pass


class FireModifier(ModifierRow):
    pass


class MeleeModifier(ModifierRow):
    pass


class Band(Row):
    up_to = fields.optional_measure()
    value = fields.whole(low=-99)

    class Meta(Row.Meta):
        abstract = True


class SizeBand(Band):
    pass


class SpeedBand(Band):
    pass


class RangeBand(Row):
    label = models.CharField(max_length=NAME_LENGTH)
    multiple = fields.measure(high=1000)
    difficulty = models.CharField(max_length=60)
    damage_factor = fields.measure(high=100)
    shift = fields.optional_whole(high=9)


class Difficulty(Row):
    label = models.CharField(max_length=NAME_LENGTH)
    target = fields.whole(low=-99)


class BodyRow(Row):
    label = models.CharField(max_length=NAME_LENGTH)
    legs = fields.whole(default=2)


class PartRow(Row):
    key = models.CharField(max_length=130)
    body = models.CharField(max_length=60)
    label = models.CharField(max_length=NAME_LENGTH // 2)
    first_face = fields.optional_whole(low=1, high=10)
    last_face = fields.optional_whole(low=1, high=10)
    potential = models.CharField(max_length=8, choices=WoundLevel.choices())
    called = fields.optional_whole(low=-99)
    use = models.CharField(max_length=8, choices=Use.choices(), default=Use.NOTHING.value)
    armour = fields.measure(high=999, default=Decimal(0))
    rigid = models.BooleanField(default=False)
    rear_only = models.BooleanField(default=False)
    standing = fields.measure(high=99, default=Decimal(1))
    kneeling = fields.measure(high=99, default=Decimal("0.6"))
    lying = fields.measure(high=99, default=Decimal("0.2"))
    corner = models.BooleanField(default=False)
    shield = models.BooleanField(default=False)


class WoundRow(Row):
    points = fields.whole()
    initiative = fields.whole(low=-99, high=0)
    knocks_down = models.BooleanField(default=False)
    disables = models.BooleanField(default=False)


class FumbleRow(Row):
    lowest = fields.optional_whole(low=-99)
    highest = fields.optional_whole(low=-99)
    effect = models.CharField(max_length=10, choices=FumbleEffect.choices())


class ConditionRow(Row):
    label = models.CharField(max_length=NAME_LENGTH)
    rolls = fields.whole(low=-99, default=0)
    fire = fields.whole(low=-99, default=0)
    melee = fields.whole(low=-99, default=0)
    against = fields.whole(low=-99, default=0)
    collision = fields.whole(low=-99, default=0)
    skips = models.BooleanField(default=False)
    initiative = fields.whole(low=-99, default=0)
    pace = models.CharField(max_length=5, choices=Pace.choices(), default=Pace.RUN.value)
    damage = fields.whole(default=0)
    seen = models.BooleanField(default=True)
    turns = fields.optional_whole(low=1, high=MAX_TURNS)
    then = models.CharField(max_length=60, blank=True)


class Number(Row):
    value = fields.measure(high=999)


class Ruling(Row):
    choice = models.CharField(max_length=20)


# By the name of the table in `rules.tables.Rulebook`.
TABLE_MODELS: dict[str, type[Row]] = {
    "collision_columns": CollisionColumn,
    "collision_modifiers": CollisionModifier,
    "fire_modifiers": FireModifier,
    "melee_modifiers": MeleeModifier,
    "size_bands": SizeBand,
    "speed_bands": SpeedBand,
    "range_bands": RangeBand,
    "difficulties": Difficulty,
    "bodies": BodyRow,
    "parts": PartRow,
    "wounds": WoundRow,
    "fumbles": FumbleRow,
    "conditions": ConditionRow,
    "numbers": Number,
    "rulings": Ruling,
}
