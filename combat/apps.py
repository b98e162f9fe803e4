from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import post_delete, post_migrate, post_save


def _install_stock(**kwargs: Any) -> None:
    from combat.services.rulebooks import install_stock

    # install_stock uses the current models, which do not match a partly migrated database.
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        install_stock()


def _announce(campaign: int, **kwargs: Any) -> None:
    from combat.live.hub import announce

    announce(campaign)


def _renew_recipients(instance: Any, **kwargs: Any) -> None:
    """Say or roll lists the members, and is cached under the campaign's `chat_stamp`."""
    from campaign.models.campaign import Campaign, new_token

    Campaign.objects.filter(pk=instance.campaign_id).update(chat_stamp=new_token())


class CombatConfig(AppConfig):
    name = "combat"

    def ready(self) -> None:
        from campaign.services.writing import written

        post_migrate.connect(_install_stock, sender=self)
        written.connect(_announce)
        for signal in (post_save, post_delete):
            signal.connect(_renew_recipients, sender="campaign.Membership")
