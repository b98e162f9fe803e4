from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db import migrations
from django.db.migrations.state import StateApps

from combat.store import old_logs

BATCH = 200


def oldest_first(entries: Any) -> Iterator[old_logs.Json]:
    """A query for each batch, since SQLite cannot safely write to a table that a cursor is still reading."""
    rows, after = entries.order_by("number").values("pk", *old_logs.ENTRY_COLUMNS), 0
    while batch := list(rows.filter(number__gt=after)[:BATCH]):
        after = batch[-1]["number"]
        yield from batch


def convert_logs(apps: StateApps, schema_editor: object) -> None:
    entry, combatant, wound = map(apps.get_model, ("combat.Entry", "combat.Combatant", "campaign.Wound"))
    for campaign in apps.get_model("campaign.Campaign").objects.values_list("pk", flat=True):
        converted = old_logs.convert(
            oldest_first(entry.objects.filter(campaign=campaign)),
            combatant.objects.filter(campaign=campaign).values(*old_logs.COMBATANT_COLUMNS),
            wound.objects.filter(campaign=campaign).values(*old_logs.WOUND_COLUMNS),
        )
        changed = (entry(pk=row["pk"], turn=row["turn"], payload=row["payload"]) for row in converted)
        while batch := list(islice(changed, BATCH)):
            entry.objects.bulk_update(batch, ["turn", "payload"])


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0007_dropped_equipment"),
        ("combat", "0018_unnoticed_map_edits"),
    ]

    operations = [
        migrations.RunPython(convert_logs),
    ]
