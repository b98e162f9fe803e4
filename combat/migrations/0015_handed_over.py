import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0007_dropped_equipment"),
        ("combat", "0014_downtime"),
    ]

    operations = [
        migrations.AddField(
            model_name="sheetstep",
            name="taker",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaign.character",
            ),
        ),
    ]
