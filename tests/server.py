"""A real server on a scratch data folder, and on PostgreSQL a scratch database."""

import atexit
import hashlib
import html
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import closing
from functools import cache
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psycopg

from tests.forked import ForkedCommand

ROOT = Path(__file__).resolve().parents[1]
MANAGE = ROOT / "manage.py"
SEEDED = ROOT / "tests" / "seeded.py"
PASSWORD = "a long sample password"
DATABASE = Path("data", "knockdown.sqlite3")

# Not the `migrate` command, which would also put in the stock rulebook.
_MAKE_TABLES = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
executor = MigrationExecutor(connection)
executor.migrate(executor.loader.graph.leaf_nodes())
connection.close()
"""


def reserved_port():
    """A socket that is bound but not listening.

    While it is open, the system gives its port to nobody else, and refuses connections until a server listens there.
    So a server keeps its address between a stop and the next start.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
    # BSD and macOS let two sockets share a port only if their addresses differ.
    holder.bind(("127.0.0.1" if sys.platform == "linux" else "", 0))
    return holder


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return found


class Server:
    """Its commands are forked, which is quick. Where the process itself is under test, name a `program` to run."""

    def __init__(self, folder, database_url=None):
        self._reservation = reserved_port()
        self.folder, self.port, self.process = Path(folder), self._reservation.getsockname()[1], None
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {**os.environ, "KNOCKDOWN_DATA": str(self.folder / "data")}
        self._admin_url = database_url or os.environ.get("DATABASE_URL")
        if self._admin_url:
            self._database = f"knockdown_{uuid.uuid4().hex}"
            self._sql(f"CREATE DATABASE {self._database}")
            self.env["DATABASE_URL"] = urlsplit(self._admin_url)._replace(path=f"/{self._database}").geturl()

    def _sql(self, statement):
        with psycopg.connect(self._admin_url, autocommit=True) as connection:
            connection.execute(statement)

    def _launch(self, arguments, program, stdout, stderr, cwd=ROOT, **options):
        arguments = [str(argument) for argument in arguments]
        stdout.touch()
        stderr.touch()
        if not program:
            return ForkedCommand(arguments, self.env, stdout, stderr, cwd, **options)
        with stdout.open("a") as out, stderr.open("a") as err:
            command = [sys.executable, program, *arguments]
            return subprocess.Popen(command, env=self.env, stdout=out, stderr=err, cwd=cwd, **options)

    def manage(self, *arguments, check=True, program=None, timeout=120, **options):
        with tempfile.TemporaryDirectory() as folder:
            outputs = Path(folder, "stdout"), Path(folder, "stderr")
            process = self._launch(arguments, program, *outputs, **options)
            try:
                status = process.wait(timeout)
            finally:
                process.kill()
            done = subprocess.CompletedProcess(arguments, status, *(file.read_text("utf-8") for file in outputs))
        assert not check or done.returncode == 0, done.stderr
        return done

    def demo(self):
        """The sample campaign, copied from one made once per process."""
        original = _demo_server(self._admin_url)
        shutil.copytree(original.folder / "data", self.folder / "data", dirs_exist_ok=True)
        if self._admin_url:
            self._copy_database(original._database)
        return self

    def with_tables(self):
        """Every table and no rows, without the wait for migrations."""
        if self._admin_url:
            self._copy_database(empty_template(self._admin_url))
        else:
            (self.folder / DATABASE).parent.mkdir(mode=0o700)
            shutil.copyfile(empty_tables(), self.folder / DATABASE)
        return self

    def _copy_database(self, template):
        self._sql(f"DROP DATABASE {self._database}")
        self._sql(f"CREATE DATABASE {self._database} TEMPLATE {template}")

    @property
    def output(self):
        return (self.folder / "server.log").read_text(encoding="utf-8")

    def start(self, *arguments, program=None):
        """A fork is handed a socket that already listens. A `program` makes its own, as that is part of starting."""
        log, command = self.folder / "server.log", ["serve", "--port", self.port, *arguments]
        if program:
            self.process = self._launch(command, program, log, log)
            wait_until(self.answers, "the server")
        else:
            # Our copy is closed at once, so that connections are refused when the server has gone.
            with socket.create_server(("127.0.0.1", self.port), backlog=2048) as listener:
                self.process = self._launch(command, None, log, log, listener=listener)
            # The request waits in the socket's queue until the server is ready.
            assert self.answers(), self.output
        return self

    def answers(self):
        assert self.process.poll() is None, self.output
        try:
            return Visitor(self).get("/healthz")[0] == 200
        except OSError:
            return False

    def stop(self, how=signal.SIGINT):
        if self.process and self.process.poll() is None:
            self.process.send_signal(how)
            try:
                self.process.wait(20)
            finally:
                self.process.kill()

    def close(self):
        self.stop()
        self._reservation.close()
        if self._admin_url:
            self._sql(f"DROP DATABASE {self._database} WITH (FORCE)")


def _schema_digest():
    sources = [ROOT / "uv.lock"]
    for app in ("campaign", "combat"):
        sources += sorted([*ROOT.glob(f"{app}/migrations/*.py"), *ROOT.glob(f"{app}/models/*.py")])
    return hashlib.sha256(b"".join(file.name.encode() + file.read_bytes() for file in sources)).hexdigest()


def empty_tables():
    """A SQLite file with every table and no rows. Migrating is slow, so it is kept until its sources change."""
    kept = ROOT / ".pytest_cache" / "tables" / f"{_schema_digest()}.sqlite3"
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as folder, closing(Server(folder)) as server:
            server.manage("shell", "--command", _MAKE_TABLES)
            # In one step, since another worker may be doing the same.
            (server.folder / DATABASE).replace(kept)
    return kept


def empty_template(url):
    """The same on PostgreSQL: the name of a database to copy."""
    kept = f"knockdown_tables_{_schema_digest()[:16]}"
    with psycopg.connect(url, autocommit=True) as admin:
        # Other workers wait here until this connection closes.
        admin.execute("SELECT pg_advisory_lock(hashtext(%s))", [kept])
        if not admin.execute("SELECT 1 FROM pg_database WHERE datname = %s", [kept]).fetchone():
            with tempfile.TemporaryDirectory() as folder, closing(Server(folder, url)) as server:
                server.manage("shell", "--command", _MAKE_TABLES)
                admin.execute(f"CREATE DATABASE {kept} TEMPLATE {server._database}")
    return kept


@cache
def _demo_server(database_url):
    server = Server(tempfile.mkdtemp(prefix="knockdown-demo-"), database_url)
    atexit.register(shutil.rmtree, server.folder)
    atexit.register(server.close)
    server.with_tables().manage("migrate")
    # As in the `table` fixture. A test of movement or fog switches it on under Scene.
    plain = "movement_follows_map=False, fog='none', fog_declined=True, explored=''"
    by_hand = (
        "from tests.flat import flatten_the_sample; flatten_the_sample()",
        f"from django.core.management import call_command; call_command('demo', password={PASSWORD!r})",
        "from campaign.models import Character; from combat.models import Combatant, Encounter",
        f"Encounter.objects.update({plain})",
        "Combatant.objects.update(usual_tactic='advance')",
        "Combatant.objects.filter(label='Guard A').update(label='Guard 3')",
        "Character.objects.filter(name='Guard A').update(name='Guard 3')",
    )
    server.manage("shell", "--command", "\n".join(by_hand))
    # Starting it once also collects the static files.
    server.start().stop()
    return server


class Visitor:
    """A browser without the browser: one connection, cookies and the CSRF header."""

    def __init__(self, server, cookies=None):
        self.server, self.cookies = server, dict(cookies or {})
        self.connection = HTTPConnection("127.0.0.1", server.port, timeout=60)

    def open(self, method, path, data=None, headers=None):
        headers = {"Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items()), **(headers or {})}
        if data is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            headers["X-CSRFToken"] = self.cookies.get("csrftoken", "")
        self.connection.request(method, path, data and urlencode(data, doseq=True), headers)
        reply = self.connection.getresponse()
        for header in reply.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: morsel.value for name, morsel in SimpleCookie(header).items()}
        return reply

    def _send(self, method, path, data=None):
        try:
            reply = self.open(method, path, data)
            return reply.status, reply.read().decode()
        finally:
            self.connection.close()

    def get(self, path):
        return self._send("GET", path)

    def post(self, path, **data):
        return self._send("POST", path, data)

    def sign_in(self, name):
        self.get("/accounts/login/")
        assert self.post("/accounts/login/", username=name, password=PASSWORD)[0] == 302
        return self

    def twin(self):
        return Visitor(self.server, self.cookies)

    def stream(self, path):
        reply = self.twin().open("GET", f"{path}live/")
        assert reply.status == 200
        return reply


def next_parts(stream):
    """The data of the stream's next update, or None when it ends."""
    for line in stream:
        if line.startswith(b"data: {"):
            return line[6:].decode()
    return None


def revision_in(page):
    return int(re.search(r'(?:id="version" hidden|innerHTML:#version")>(\d+)', page)[1])


def form_values(page, form_id="roll"):
    """What a browser would send for the roll form, or another, in a page or reply."""
    form = re.search(rf'<form id="{form_id}".*?</form>', page, re.DOTALL)[0]
    values = {}
    for tag in re.findall(r"<input [^>]*>", form):
        if not re.search('type="(checkbox|radio)"', tag) or " checked" in tag:
            value = re.search(r' value="([^"]*)"', tag)
            values.setdefault(re.search(r' name="([^"]*)"', tag)[1], []).append(
                html.unescape(value[1]) if value else "on"
            )
    for name, options in re.findall(r'<select [^>]*?name="([^"]*)"(.*?)</select>', form, re.DOTALL):
        chosen = re.search(r'value="([^"]*)" selected', options) or re.search(r'value="([^"]*)"', options)
        values[name] = [html.unescape(chosen[1])] if chosen else []
    return values
