"""The real settings, on a scratch data folder."""

import atexit
import os
import shutil
import tempfile

_scratch = tempfile.mkdtemp(prefix="knockdown-tests-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
os.environ["KNOCKDOWN_DATA"] = _scratch

from campaign.config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):  # noqa: F405
    # A file, as in real use: locking and WAL do not exist in memory.
    DATABASES["default"]["TEST"] = {"NAME": os.path.join(_scratch, "test.sqlite3")}  # noqa: F405
    # PostgreSQL returns unordered rows in any order, so whatever counts on one should fail here, and every time.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA reverse_unordered_selects=ON"  # noqa: F405
