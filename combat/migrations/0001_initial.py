from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaign", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Encounter",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("deleted_at", models.DateTimeField(blank=True, null=True)),
                ("name", models.CharField(max_length=80)),
                (
                    "gm_notes",
                    models.TextField(
                        blank=True,
                        help_text="Players never see these.",
                        max_length=20000,
                        validators=[django.core.validators.MaxLengthValidator(20000)],
                        verbose_name="GM notes",
                    ),
                ),
                (
                    "range_m",
                    models.DecimalField(
                        decimal_places=3,
                        default=Decimal("20"),
                        help_text="Filled in for each first shot.",
                        max_digits=12,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="opening range (m)",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("planned", "Planned"), ("running", "Running"), ("ended", "Ended")],
                        default="planned",
                        max_length=8,
                    ),
                ),
                ("rehearsal", models.BooleanField(default=False)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("turn", models.PositiveIntegerField(default=0)),
                ("count", models.IntegerField(blank=True, null=True)),
                ("floor", models.IntegerField(blank=True, null=True)),
                ("up", models.JSONField(blank=True, null=True)),
                ("conditions", models.JSONField(blank=True, default=list)),
                ("redo", models.JSONField(blank=True, default=list)),
                (
                    "columns",
                    models.IntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "rows",
                    models.IntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "hex_m",
                    models.DecimalField(
                        decimal_places=3,
                        default=Decimal("2"),
                        max_digits=12,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="metres per hex",
                    ),
                ),
                ("terrain", models.JSONField(blank=True, default=dict)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaign.campaign"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Combatant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("deleted_at", models.DateTimeField(blank=True, null=True)),
                ("label", models.CharField(max_length=90)),
                (
                    "role",
                    models.CharField(
                        choices=[("fighter", "Fighter"), ("bystander", "Bystander"), ("object", "Object")],
                        default="fighter",
                        max_length=10,
                    ),
                ),
                (
                    "side",
                    models.CharField(
                        choices=[
                            ("party", "Party"),
                            ("allies", "Allies"),
                            ("enemies", "Enemies"),
                            ("rivals", "Rivals"),
                            ("neutral", "Neutral"),
                        ],
                        default="enemies",
                        max_length=8,
                    ),
                ),
                ("hidden", models.BooleanField(default=False)),
                ("left", models.BooleanField(default=False)),
                (
                    "posture",
                    models.CharField(
                        choices=[("standing", "Standing"), ("kneeling", "Kneeling"), ("lying", "Lying")],
                        default="standing",
                        max_length=8,
                    ),
                ),
                (
                    "movement",
                    models.CharField(
                        choices=[
                            ("stationary", "Stationary"),
                            ("walking", "Walking"),
                            ("running", "Running"),
                            ("vehicle", "Vehicle"),
                            ("vehicle_evading", "Vehicle evading"),
                        ],
                        default="walking",
                        max_length=16,
                    ),
                ),
                (
                    "speed_m",
                    models.DecimalField(
                        decimal_places=3,
                        default=Decimal("0"),
                        max_digits=12,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="speed (m an action)",
                    ),
                ),
                ("weapon", models.PositiveIntegerField(default=0)),
                (
                    "down",
                    models.IntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(99),
                        ],
                    ),
                ),
                ("wrong_hand", models.BooleanField(default=False)),
                ("two_weapons", models.BooleanField(default=False)),
                ("one_handed", models.BooleanField(default=False)),
                ("shield", models.BooleanField(default=False)),
                ("cover", models.JSONField(blank=True, null=True)),
                ("conditions", models.JSONField(blank=True, default=list)),
                ("actions", models.JSONField(blank=True, default=list)),
                ("tie", models.JSONField(blank=True, null=True)),
                ("habit", models.JSONField(blank=True, default=dict)),
                ("hex", models.JSONField(blank=True, null=True)),
                (
                    "facing",
                    models.IntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(5),
                        ],
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaign.campaign"
                    ),
                ),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaign.character"
                    ),
                ),
                (
                    "encounter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="combatants", to="combat.encounter"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("deleted_at", models.DateTimeField(blank=True, null=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("roll", "Roll"),
                            ("change", "Change"),
                            ("turn", "Turn"),
                            ("sheet", "Sheet"),
                            ("note", "Note"),
                            ("end", "End"),
                            ("undo", "Undo"),
                            ("redo", "Redo"),
                        ],
                        max_length=8,
                    ),
                ),
                ("turn", models.PositiveIntegerField(default=0)),
                ("author", models.CharField(blank=True, max_length=150)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("payload", models.JSONField()),
                ("effects", models.JSONField(blank=True, default=list)),
                ("figures", models.TextField(blank=True)),
                ("secret", models.BooleanField(default=False)),
                ("token", models.CharField(blank=True, db_index=True, max_length=64)),
                ("struck", models.BooleanField(default=False)),
                ("flagged", models.BooleanField(default=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaign.campaign"
                    ),
                ),
                (
                    "encounter",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="combat.encounter",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "log entries",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Rulebook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("offered", models.JSONField(blank=True, default=list)),
                (
                    "campaign",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="house_rules",
                        to="campaign.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RangeBand",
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
                    "multiple",
                    models.DecimalField(
                        decimal_places=3,
                        max_digits=12,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                ("difficulty", models.CharField(max_length=60)),
                (
                    "damage_factor",
                    models.DecimalField(
                        decimal_places=3,
                        max_digits=12,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "shift",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(9),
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
            name="Number",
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
                (
                    "value",
                    models.DecimalField(
                        decimal_places=3,
                        max_digits=12,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(999),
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
            name="MeleeModifier",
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
                    "value",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(-99),
                            django.core.validators.MaxValueValidator(99),
                        ]
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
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
            name="HitLocation",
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
                (
                    "location",
                    models.CharField(
                        choices=[
                            ("head", "Head"),
                            ("upper_torso", "Upper torso"),
                            ("weapon_arm", "Weapon arm"),
                            ("off_arm", "Off arm"),
                            ("hand", "Hand"),
                            ("lower_torso", "Lower torso"),
                            ("leg", "Leg"),
                            ("foot", "Foot"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "first_face",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10),
                        ]
                    ),
                ),
                (
                    "last_face",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10),
                        ]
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
            name="FumbleRow",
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
                (
                    "lowest",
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
                    "highest",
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
                    "effect",
                    models.CharField(
                        choices=[
                            ("no_effect", "No effect"),
                            ("stray", "Stray"),
                            ("jammed", "Jammed"),
                            ("broken", "Broken"),
                        ],
                        max_length=10,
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
            name="FireModifier",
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
                    "value",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(-99),
                            django.core.validators.MaxValueValidator(99),
                        ]
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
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
            name="Difficulty",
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
                    "target",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(-99),
                            django.core.validators.MaxValueValidator(99),
                        ]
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
            name="CollisionModifier",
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
                    "value",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(-99),
                            django.core.validators.MaxValueValidator(99),
                        ]
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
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
            name="CollisionColumn",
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
                (
                    "rating",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(-99),
                            django.core.validators.MaxValueValidator(999),
                        ],
                        verbose_name="CR",
                    ),
                ),
                (
                    "knock_down",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(99),
                        ],
                        verbose_name="KD",
                    ),
                ),
                (
                    "knock_back",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(99),
                        ],
                        verbose_name="KB",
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
            name="CalledShot",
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
                (
                    "location",
                    models.CharField(
                        choices=[
                            ("head", "Head"),
                            ("upper_torso", "Upper torso"),
                            ("weapon_arm", "Weapon arm"),
                            ("off_arm", "Off arm"),
                            ("hand", "Hand"),
                            ("lower_torso", "Lower torso"),
                            ("leg", "Leg"),
                            ("foot", "Foot"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "value",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(-99),
                            django.core.validators.MaxValueValidator(99),
                        ]
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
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
            name="Ruling",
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
                ("choice", models.CharField(max_length=20)),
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
            name="SizeBand",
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
                (
                    "up_to",
                    models.DecimalField(
                        blank=True,
                        decimal_places=3,
                        max_digits=12,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                    ),
                ),
                (
                    "value",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(-99),
                            django.core.validators.MaxValueValidator(99),
                        ]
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
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("tables", models.JSONField()),
                ("author", models.CharField(blank=True, max_length=150)),
                ("summary", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "rulebook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="snapshots", to="combat.rulebook"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SpeedBand",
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
                (
                    "up_to",
                    models.DecimalField(
                        blank=True,
                        decimal_places=3,
                        max_digits=12,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                    ),
                ),
                (
                    "value",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(-99),
                            django.core.validators.MaxValueValidator(99),
                        ]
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
            name="WoundRow",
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
                (
                    "points",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(99),
                        ]
                    ),
                ),
                (
                    "initiative",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(-99),
                            django.core.validators.MaxValueValidator(0),
                        ]
                    ),
                ),
                ("knocks_down", models.BooleanField(default=False)),
                ("disables", models.BooleanField(default=False)),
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
            model_name="encounter",
            constraint=models.UniqueConstraint(fields=("campaign", "number"), name="encounter_number"),
        ),
        migrations.AddConstraint(
            model_name="combatant",
            constraint=models.UniqueConstraint(fields=("campaign", "number"), name="combatant_number"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["encounter", "-number"], name="entry_newest"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("campaign", "number"), name="entry_number"),
        ),
        migrations.AddConstraint(
            model_name="rangeband",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="rangeband_key"),
        ),
        migrations.AddConstraint(
            model_name="number",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="number_key"),
        ),
        migrations.AddConstraint(
            model_name="meleemodifier",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="meleemodifier_key"),
        ),
        migrations.AddConstraint(
            model_name="hitlocation",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="hitlocation_key"),
        ),
        migrations.AddConstraint(
            model_name="fumblerow",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="fumblerow_key"),
        ),
        migrations.AddConstraint(
            model_name="firemodifier",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="firemodifier_key"),
        ),
        migrations.AddConstraint(
            model_name="difficulty",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="difficulty_key"),
        ),
        migrations.AddConstraint(
            model_name="collisionmodifier",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="collisionmodifier_key"),
        ),
        migrations.AddConstraint(
            model_name="collisioncolumn",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="collisioncolumn_key"),
        ),
        migrations.AddConstraint(
            model_name="calledshot",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="calledshot_key"),
        ),
        migrations.AddConstraint(
            model_name="ruling",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="ruling_key"),
        ),
        migrations.AddConstraint(
            model_name="sizeband",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="sizeband_key"),
        ),
        migrations.AddConstraint(
            model_name="speedband",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="speedband_key"),
        ),
        migrations.AddConstraint(
            model_name="woundrow",
            constraint=models.UniqueConstraint(fields=("rulebook", "key"), name="woundrow_key"),
        ),
    ]
