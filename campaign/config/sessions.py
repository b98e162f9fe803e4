"""Django's sessions in the database, read with a prepared query. The class keeps Django's name, which salts them."""

from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from campaign.models.prepared import Given, Prepared

_CURRENT = Prepared(Session.objects.filter(pk=Given("key"), expire_date__gt=Given("now")).values_list("session_data"))


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for (data,) in _CURRENT.values(key=self.session_key, now=timezone.now()):
            return self.decode(data)
        # Django's own way also forgets a key that is unknown or has expired.
        return super().load()
