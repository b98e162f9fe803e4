from django.db import migrations

import campaign.models.campaign


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0001_initial"),
    ]

    operations = [
        migrations.AlterModelManagers(
            name="user",
            managers=[
                ("objects", campaign.models.campaign.Accounts()),
            ],
        ),
    ]
