import json
import socket
import subprocess
import sys

import pytest

from tests.rules.test_cases import CASES
from tests.server import MANAGE, PASSWORD, ROOT, Visitor


@pytest.mark.long
def test_resolve_works_on_an_empty_data_folder_and_prints_only_answers(server, tmp_path):
    (tmp_path / "typed").write_text(f"{CASES['examples-1']}\n\nnonsense\n{CASES['examples-2']}\n", encoding="utf-8")
    with (tmp_path / "typed").open() as typed:
        done = server.manage("resolve", program=MANAGE, stdin=typed, check=False)
    first, refused, last = map(json.loads, done.stdout.splitlines())
    assert (first["rating"], list(refused), last["rating"], done.returncode) == ([20, 17], ["refused"], [22, 17], 1)

    (tmp_path / "windows.jsonl").write_text(CASES["examples-1"] + "\r\n", encoding="utf-16")
    assert json.loads(server.manage("resolve", tmp_path / "windows.jsonl").stdout)["rating"] == [20, 17]


@pytest.mark.long
def test_demo_refuses_to_touch_existing_accounts(server):
    again = server.demo().manage("demo", "--password", "other", check=False)
    assert (again.returncode, again.stderr) == (
        1,
        "CommandError: The account “gm” already exists. Nothing was changed.\n",
    )
    assert "/setup/" not in server.start(program=MANAGE).output
    assert PASSWORD not in server.output
    assert "You are up" in Visitor(server).sign_in("player").get("/c/demo/encounters/1/")[1]


def test_a_busy_port_gets_one_clear_line(server):
    with socket.create_server(("127.0.0.1", server.port)):
        (line,) = server.manage("serve", "--port", server.port, check=False).stderr.splitlines()
    assert f"Cannot listen on 127.0.0.1:{server.port}: Address already in use" in line


@pytest.mark.long
def test_an_unreachable_database_gets_one_clear_line(server):
    server.env["DATABASE_URL"] = f"postgres://nobody@127.0.0.1:{server.port}/none"
    (line,) = server.manage("serve", "--port", server.port, check=False).stderr.splitlines()
    assert line.startswith("CommandError: Cannot reach the database: ")


def test_the_bootstrap_needs_nothing_but_the_standard_library():
    subprocess.run([sys.executable, "-S", "-c", "import campaign.config.bootstrap"], cwd=ROOT, check=True)
