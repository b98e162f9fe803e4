"""`serve --public-url` behind the least helpful kind of tunnel."""

import json
import re
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.server import Visitor

PUBLIC = "https://evening.example.org"
FIGHT = "/c/demo/encounters/1/"


class Tunnel(BaseHTTPRequestHandler):
    """It passes on a reply only once it is whole, puts localhost for the host's name, and does not say HTTPS."""

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = dict(self.headers) | {"Host": "localhost", "Origin": PUBLIC, "X-Forwarded-For": "203.0.113.5"}
        upstream = HTTPConnection("127.0.0.1", self.server.upstream)
        upstream.request(self.command, self.path, body, headers)
        reply = upstream.getresponse()
        whole = reply.read()
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name.lower() != "transfer-encoding":
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(whole)

    do_GET = do_POST = relay


@pytest.fixture
def tunnel(server):
    with ThreadingHTTPServer(("127.0.0.1", 0), Tunnel) as proxy:
        proxy.upstream, proxy.port = server.port, proxy.server_port
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        yield proxy
        proxy.shutdown()


def polled(visitor):
    return json.loads(visitor.get(f"{FIGHT}live/?poll=")[1])["parts"]


def test_one_option_is_all_that_a_tunnel_needs(server, tunnel):
    server.demo().start("--public-url", f"{PUBLIC}/")
    assert f"Knockdown is at {PUBLIC}/" in server.output
    gm, player = (Visitor(tunnel).sign_in(name) for name in ("gm", "player"))
    gm.post("/c/demo/members/invitation/", hours=24)
    assert f"{PUBLIC}/join/" in gm.get("/c/demo/members/")[1]

    player.post("/c/demo/say/", text="Can you hear me?", to="all")
    gm.post(f"{FIGHT}ping/", column=2, row=3)
    assert 'data-pinged="2,3"' in polled(player)["pings"]
    assert "Can you hear me?" in polled(gm)["chat"]
    assert re.search("player.* is connected", polled(gm)["connected"])


def test_an_address_that_cannot_work_is_refused(server):
    refused = server.manage("serve", "--public-url", "http://evening.example.org", check=False)
    assert "--public-url must look like https://" in refused.stderr
