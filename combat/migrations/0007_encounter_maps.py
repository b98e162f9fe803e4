from decimal import Decimal

import django.core.validators
from django.db import migrations, models

import combat.models.encounter


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0006_map_entries"),
    ]

    operations = [
        migrations.AddField(
            model_name="encounter",
            name="columns_put_away",
            field=models.IntegerField(
                default=0,
                validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(250)],
            ),
        ),
        migrations.AddField(
            model_name="encounter",
            name="doors",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="encounter",
            name="explored",
            field=models.TextField(blank=True, default="", validators=[combat.models.encounter.validate_hexes]),
        ),
        migrations.AddField(
            model_name="encounter",
            name="fog",
            field=models.CharField(
                choices=[("none", "None"), ("brush", "Revealed by brush"), ("sight", "By sight")],
                default="none",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="encounter",
            name="height_m",
            field=models.DecimalField(
                decimal_places=3,
                default=Decimal("0"),
                max_digits=12,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(1000000),
                ],
                verbose_name="height (m)",
            ),
        ),
        migrations.AddField(
            model_name="encounter",
            name="map_number",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="encounter",
            name="movement_follows_map",
            field=models.BooleanField(default=False, verbose_name="movement follows the map"),
        ),
        migrations.AddField(
            model_name="encounter",
            name="revealed",
            field=models.TextField(blank=True, default="", validators=[combat.models.encounter.validate_hexes]),
        ),
        migrations.AddField(
            model_name="encounter",
            name="seen_doors",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="encounter",
            name="seen_terrain",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="encounter",
            name="sight_m",
            field=models.DecimalField(
                blank=True,
                decimal_places=3,
                max_digits=12,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(1000000),
                ],
                verbose_name="sight range (m)",
            ),
        ),
        migrations.AddField(
            model_name="encounter",
            name="width_m",
            field=models.DecimalField(
                decimal_places=3,
                default=Decimal("0"),
                max_digits=12,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(1000000),
                ],
                verbose_name="width (m)",
            ),
        ),
        # Stored encounters play as they did.
        migrations.AlterField(
            model_name="encounter",
            name="movement_follows_map",
            field=models.BooleanField(default=True, verbose_name="movement follows the map"),
        ),
    ]
