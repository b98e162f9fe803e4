from django.db import migrations, models

CHOICES = [("freely", "Act freely"), ("approved", "Act once the GM approves"), ("watch", "Only watch")]


class Migration(migrations.Migration):
    dependencies = [("campaign", "0002_user_names")]

    operations = [
        # The players of a stored campaign go on watching until its GM says otherwise.
        migrations.AddField(
            "campaign", "players_act", models.CharField(max_length=10, choices=CHOICES, default="watch")
        ),
        migrations.AlterField(
            "campaign", "players_act", models.CharField(max_length=10, choices=CHOICES, default="freely")
        ),
        migrations.AddField("campaign", "players_type_dice", models.BooleanField(default=True)),
        migrations.AddField(
            "campaign",
            "screen_token",
            models.CharField(max_length=32, null=True, blank=True, unique=True, editable=False),
        ),
    ]
