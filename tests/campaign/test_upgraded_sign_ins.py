from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from campaign.models import User

migration = import_module("campaign.migrations.0009_standard_sign_ins")


def test_a_sign_in_from_before_the_upgrade_lasts_until_the_account_is_switched_off(cast):
    session = cast.gm.session
    session["_auth_user_backend"] = "campaign.config.sessions.Backend"
    session.save()
    migration.keep_signed_in(apps, SimpleNamespace(connection=connection))
    assert cast.gm.get("/c/demo/").status_code == cast.player.get("/c/demo/").status_code == 200
    User.objects.filter(username="gm").update(is_active=False)
    assert cast.gm.get("/c/demo/").url.startswith("/accounts/login/")
