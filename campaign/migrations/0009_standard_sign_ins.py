from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations


def keep_signed_in(apps: Any, schema_editor: Any) -> None:
    """A session names the backend that signed it in, and Django ends one whose backend is gone."""
    sessions, store = (
        apps.get_model("sessions", "Session").objects.using(schema_editor.connection.alias),
        SessionStore(),
    )
    for session in sessions.all():
        data = store.decode(session.session_data)
        if data.get("_auth_user_backend") == "campaign.config.sessions.Backend":
            data["_auth_user_backend"] = "django.contrib.auth.backends.ModelBackend"
            session.session_data = store.encode(data)
            session.save()


class Migration(migrations.Migration):
    dependencies = [("campaign", "0008_unloaded_rounds"), ("sessions", "0001_initial")]

    operations = [migrations.RunPython(keep_signed_in, migrations.RunPython.noop)]
