from django.db import migrations, models
from django.db.migrations.state import StateApps

import combat.models.encounter
from combat.store import old_endings


def keep_maps(apps: StateApps, schema_editor: object) -> None:
    classes = [apps.get_model("combat", name) for name in ("Encounter", "Map", "Entry")]
    for campaign in apps.get_model("campaign", "Campaign").objects.all():
        old_endings.keep_maps(campaign, *classes)
        campaign.save(update_fields=["counters"])


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0016_remarks_and_ambushes"),
    ]

    operations = [
        migrations.AddField(
            model_name="combatant",
            name="fogged",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="encounter",
            name="final_map",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="encounter",
            name="final_view",
            field=models.TextField(blank=True, null=True, validators=[combat.models.encounter.validate_hexes]),
        ),
        migrations.AddField(
            model_name="encounter",
            name="fog_declined",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="map",
            name="copy_of",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="map",
            name="withheld",
            field=models.CharField(
                blank=True, choices=[("drawing", "Drawing"), ("all", "All")], default="", max_length=8
            ),
        ),
        migrations.RunPython(keep_maps, migrations.RunPython.noop),
    ]
