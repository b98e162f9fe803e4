import django.core.validators
import django.db.models.deletion
from django.db import migrations, models
from django.db.migrations.state import StateApps


def as_lines(apps: StateApps, schema_editor: object) -> None:
    """An edit that the players have yet to see listed its walls and doors apart."""
    for encounter in apps.get_model("combat", "Encounter").objects.exclude(unnoticed=[]).only("unnoticed"):
        for edit in encounter.unnoticed:
            doors = [
                {"ends": ends, "kind": "door", "id": id, "open": is_open} for id, is_open, ends in edit.pop("doors")
            ]
            edit["lines"] = [{"ends": ends} for ends in edit.pop("walls")] + doors
        encounter.save(update_fields=["unnoticed"])


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0019_one_log_format"),
    ]

    operations = [
        migrations.AddField(
            model_name="encounter",
            name="lines",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="encounter",
            name="seen_lines",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="map",
            name="lines",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.CreateModel(
            name="PartHeight",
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
                    "standing",
                    models.DecimalField(
                        decimal_places=3,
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
                "constraints": [models.UniqueConstraint(fields=("rulebook", "key"), name="partheight_key")],
            },
        ),
        migrations.RunPython(as_lines),
    ]
