from decimal import Decimal

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models
from django.db.migrations.state import StateApps

from combat.rulebook.old_tables import OLD_TABLES, human_parts

_MODELS = {"called_shots": "CalledShot", "hit_locations": "HitLocation", "part_heights": "PartHeight"}


def make_human_bodies(apps: StateApps, editor: object) -> None:
    """The other stock bodies are added after the migrations, like any new stock row."""
    part_model = apps.get_model("combat", "PartRow")
    columns = {field.name for field in part_model._meta.fields}
    for record in apps.get_model("combat", "Rulebook").objects.exclude(digest=""):
        tables = {}
        for name, (_, kind) in OLD_TABLES.items():
            rows = apps.get_model("combat", _MODELS[name]).objects.filter(rulebook=record).order_by("position")
            if rows:
                tables[name] = [kind(**row) for row in rows.values(*kind.model_fields)]
        part_model.objects.bulk_create(
            part_model(rulebook=record, position=position, **part.model_dump(include=columns))
            for position, part in enumerate(human_parts(tables))
        )


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0022_playing_apart"),
    ]

    operations = [
        migrations.CreateModel(
            name="BodyRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=60)),
                (
                    "origin",
                    models.CharField(
                        choices=[("text", "Text"), ("base", "Base"), ("house", "House")], default="house", max_length=5
                    ),
                ),
                ("position", models.PositiveIntegerField(default=0)),
                ("label", models.CharField(max_length=80)),
                (
                    "legs",
                    models.IntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(99),
                        ],
                    ),
                ),
                (
                    "rulebook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="combat.rulebook"
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PartRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "origin",
                    models.CharField(
                        choices=[("text", "Text"), ("base", "Base"), ("house", "House")], default="house", max_length=5
                    ),
                ),
                ("position", models.PositiveIntegerField(default=0)),
                ("key", models.CharField(max_length=130)),
                ("body", models.CharField(max_length=60)),
                ("label", models.CharField(max_length=40)),
                (
                    "first_face",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10),
                        ],
                    ),
                ),
                (
                    "last_face",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10),
                        ],
                    ),
                ),
                (
                    "potential",
                    models.CharField(
                        choices=[
                            ("none", "None"),
                            ("graze", "Graze"),
                            ("light", "Light"),
                            ("serious", "Serious"),
                            ("kill", "Kill"),
                        ],
                        max_length=8,
                    ),
                ),
                (
                    "called",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(-99),
                            django.core.validators.MaxValueValidator(99),
                        ],
                    ),
                ),
                (
                    "use",
                    models.CharField(
                        choices=[
                            ("nothing", "Nothing"),
                            ("weapon", "Weapon"),
                            ("off_hand", "Off hand"),
                            ("walking", "Walking"),
                        ],
                        default="nothing",
                        max_length=8,
                    ),
                ),
                (
                    "armour",
                    models.DecimalField(
                        decimal_places=3,
                        default=Decimal("0"),
                        max_digits=12,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(999),
                        ],
                    ),
                ),
                ("rigid", models.BooleanField(default=False)),
                ("rear_only", models.BooleanField(default=False)),
                (
                    "standing",
                    models.DecimalField(
                        decimal_places=3,
                        default=Decimal("1"),
                        max_digits=12,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(99),
                        ],
                    ),
                ),
                (
                    "kneeling",
                    models.DecimalField(
                        decimal_places=3,
                        default=Decimal("0.6"),
                        max_digits=12,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(99),
                        ],
                    ),
                ),
                (
                    "lying",
                    models.DecimalField(
                        decimal_places=3,
                        default=Decimal("0.2"),
                        max_digits=12,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(99),
                        ],
                    ),
                ),
                ("corner", models.BooleanField(default=False)),
                (
                    "rulebook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="combat.rulebook"
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
                "abstract": False,
            },
        ),
        migrations.AddConstraint(
            model_name="bodyrow",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="bodyrow_key"),
        ),
        migrations.AddConstraint(
            model_name="partrow",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="partrow_key"),
        ),
        migrations.RunPython(make_human_bodies, migrations.RunPython.noop),
        migrations.DeleteModel(name="CalledShot"),
        migrations.DeleteModel(name="HitLocation"),
        migrations.DeleteModel(name="PartHeight"),
    ]
