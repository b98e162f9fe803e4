from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0006_stock_offer"),
    ]

    operations = [
        migrations.AddField(
            model_name="carriedweapon",
            name="dropped_at",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="carriedweapon",
            name="dropped_in",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="wornarmour",
            name="dropped_at",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="wornarmour",
            name="dropped_in",
            field=models.PositiveIntegerField(default=0),
        ),
    ]
