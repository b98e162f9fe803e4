"""Knockdown, imported and with its templates compiled. Only the process that `tests.forked` copies imports this."""

import gc
import os
import runpy
import socket
import sys
import tempfile
from importlib import import_module
from threading import Thread
from unittest import mock

import django
import servestatic
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.migrations.loader import MigrationLoader
from django.template.loader import get_template
from django.urls import reverse
from servestatic import ServeStaticASGI

from tests import seeded
from tests.roomy_stack import with_roomy_stack

SETTINGS = "campaign.config.settings"
LOADED_LATE = ("campaign.config.management.commands.serve", "uvicorn.protocols.http.auto")


def _load():
    django.setup()
    for module in (*LOADED_LATE, *(path.rpartition(".")[0] for path in settings.MIDDLEWARE)):
        import_module(module)
    # These compile every route and import every migration.
    reverse("login")
    MigrationLoader(None)
    (templates,) = settings.TEMPLATES[0]["DIRS"]
    for template in templates.rglob("*.html"):
        get_template(template.relative_to(templates).as_posix())
    # Otherwise the collector would touch every object, and each fork would copy all of this memory.
    gc.freeze()
    # Collecting less often takes a fifth off the migrations.
    gc.set_threshold(20_000)


def _caching_for_an_hour(application, **options):
    return ServeStaticASGI(application, **options | {"max_age": 3600})


def run(arguments, environment, listener):
    """In a fork, does what manage.py would do in this environment, with the tests' dice."""
    os.environ.clear()
    os.environ.update(environment)
    for name, value in runpy.run_path(import_module(SETTINGS).__file__).items():
        if name.isupper():
            setattr(settings, name, value)
    connections.settings = connections.configure_settings(settings.DATABASES)
    connections[DEFAULT_DB_ALIAS] = connections.create_connection(DEFAULT_DB_ALIAS)
    if listener:
        socket.create_server = lambda address, **options: listener
    # No file changes in the course of a test, and asking again for each would be a third of loading a page.
    servestatic.ServeStaticASGI = _caching_for_an_hour
    sys.argv = ["manage.py", *arguments]
    in_thread = Thread.run
    Thread.run = lambda thread: with_roomy_stack(in_thread, thread)
    with_roomy_stack(seeded.main)


with (
    tempfile.TemporaryDirectory() as scratch,
    mock.patch.dict(os.environ, DJANGO_SETTINGS_MODULE=SETTINGS, KNOCKDOWN_DATA=scratch),
):
    _load()
