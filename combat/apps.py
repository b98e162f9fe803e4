from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import post_migrate


def _install_stock(**kwargs: Any) -> None:
    from combat.services.rulebooks import install_stock

    # install_stock uses the current models, which do not match a partly migrated database.
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        install_stock()


def _announce(campaign: int, **kwargs: Any) -> None:
    from combat.live.hub import announce

    announce(campaign)


class CombatConfig(AppConfig):
    name = "combat"

    def ready(self) -> None:
        from campaign.services.writing import written

        post_migrate.connect(_install_stock, sender=self)
        written.connect(_announce)
