from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0005_notices"),
    ]

    operations = [
        migrations.AlterField(
            model_name="entry",
            name="kind",
            field=models.CharField(
                choices=[
                    ("roll", "Roll"),
                    ("change", "Change"),
                    ("turn", "Turn"),
                    ("sheet", "Sheet"),
                    ("note", "Note"),
                    ("end", "End"),
                    ("undo", "Undo"),
                    ("redo", "Redo"),
                    ("notice", "Notice"),
                    ("map", "Map"),
                ],
                max_length=8,
            ),
        ),
    ]
