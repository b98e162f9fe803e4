from django.db import migrations, models
from django.db.migrations.state import StateApps

from combat.rulebook.stock_bodies import PARTS


def mark_stock_parts(apps: StateApps, editor: object) -> None:
    """A part that the d10 gives in two places has a second row, whose key begins as the first one's does."""
    rows = apps.get_model("combat", "PartRow").objects
    for part in PARTS:
        if part.shield:
            rows.filter(key__startswith=part.key).update(shield=True)


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0023_bodies"),
    ]

    operations = [
        migrations.AddField(model_name="partrow", name="shield", field=models.BooleanField(default=False)),
        migrations.RunPython(mark_stock_parts, migrations.RunPython.noop),
    ]
