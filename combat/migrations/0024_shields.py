from django.db import migrations, models
from django.db.migrations.state import StateApps

BEHIND_A_SHIELD = (
    "four_legged-ribcage",
    "human-upper_torso",
    "human-off_arm",
    "human-lower_torso",
    "shelled-upper_torso",
    "shelled-off_arm",
    "shelled-lower_torso",
)


def mark_stock_parts(apps: StateApps, editor: object) -> None:
    """A part that the d10 gives in two places has a second row, whose key begins as the first one's does."""
    rows = apps.get_model("combat", "PartRow").objects
    for key in BEHIND_A_SHIELD:
        rows.filter(key__startswith=key).update(shield=True)


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0023_bodies"),
    ]

    operations = [
        migrations.AddField(model_name="partrow", name="shield", field=models.BooleanField(default=False)),
        migrations.RunPython(mark_stock_parts, migrations.RunPython.noop),
    ]
