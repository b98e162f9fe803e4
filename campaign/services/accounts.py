"""The first account."""

from pathlib import Path

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.utils.crypto import constant_time_compare

from campaign.models import User
from campaign.models.campaign import new_token


def _token_file() -> Path:
    return Path(settings.DATA_FOLDER) / "setup-token"


def setup_token() -> str | None:
    """The secret of the link that creates the administrator, while there is no account."""
    if User.objects.exists():
        return None
    if not _token_file().exists():
        _token_file().touch(mode=0o600)
        _token_file().write_text(new_token())
    return _token_file().read_text()


def opens_setup(token: str) -> bool:
    expected = setup_token()
    return bool(expected and constant_time_compare(token, expected))


@transaction.atomic
def create_administrator(token: str, user: User) -> bool:
    # This row is sure to exist, so its lock orders two uses of the link.
    ContentType.objects.select_for_update().get(app_label="campaign", model="user")
    if not opens_setup(token):
        return False
    user.is_staff = user.is_superuser = True
    user.save()
    _token_file().unlink()
    return True
