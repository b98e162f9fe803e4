"""Resolves a roll over HTTP with an installed copy: `python -m tests.hosting.installed PATH/TO/knockdown`."""

import subprocess
import sys
import tempfile

from tests.hosting.play import ENCOUNTER, hears, roll
from tests.server import PASSWORD, Server, Visitor, wait_until


def main(command, folder):
    server = Server(folder)
    # Away from the clone, so that nothing missing from the wheel can be found there instead.
    apart = {"cwd": folder, "env": {name: value for name, value in server.env.items() if name != "PYTHONPATH"}}
    try:
        subprocess.run([command, "demo", "--password", PASSWORD], check=True, **apart)
        with open(server.folder / "server.log", "w") as log:
            server.process = subprocess.Popen([command, "serve", "--port", str(server.port)], stderr=log, **apart)
        wait_until(server.answers, "the server")
        gm, player = (Visitor(server).sign_in(name) for name in ("gm", "player"))
        for path in ("/static/css/base.css", "/static/js/live.js", "/c/demo/transfer/weapons.xlsx"):
            assert gm.twin().open("GET", path).status == 200, path
        stream = player.stream(ENCOUNTER)
        assert "hits the low wall in front of Guard 1" in roll(gm)
        assert hears(stream, "hits the low wall in front of Guard 1")
    finally:
        server.close()
    print("The installed copy resolved a roll, and a player saw it.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], scratch)
