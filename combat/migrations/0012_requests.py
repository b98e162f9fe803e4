from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0011_tactics"),
    ]

    operations = [
        migrations.AddField(
            model_name="encounter",
            name="requests",
            field=models.JSONField(blank=True, default=list),
        ),
    ]
