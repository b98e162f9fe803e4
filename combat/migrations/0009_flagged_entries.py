from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0002_user_names"),
        ("combat", "0008_sheet_steps"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("flagged", True), ("struck", False)), fields=["encounter"], name="entry_flagged"
            ),
        ),
    ]
