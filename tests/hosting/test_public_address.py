import asyncio

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from campaign.config import environment
from campaign.config.edge import SizeLimit, client_address
from combat.transfer.limits import MAX_REQUEST_BYTES
from tests.server import MANAGE, PASSWORD, Visitor

PUBLIC = "https://knockdown.example.org"


class Proxied(Visitor):
    """Sends what a proxy on this machine would, for a visitor at `address`."""

    address = "203.0.113.5"

    def open(self, method, path, data=None, headers=None):
        forwarded = {"Host": "knockdown.example.org", "X-Forwarded-Proto": "https", "X-Forwarded-For": self.address}
        self.reply = super().open(method, path, data, {**forwarded, "Origin": PUBLIC})
        return self.reply


@pytest.mark.long
def test_one_setting_serves_https_behind_a_proxy(server):
    server.env["KNOCKDOWN_PUBLIC_URL"] = f"{PUBLIC}/"
    assert (
        "no issues (1 silenced)" in server.manage("check", "--deploy", "--fail-level", "WARNING", program=MANAGE).stdout
    )
    gm = Proxied(server.demo().start()).sign_in("gm")
    assert f"Knockdown is at {PUBLIC}/" in server.output
    assert all("; Secure" in cookie for cookie in gm.reply.headers.get_all("Set-Cookie"))
    assert gm.reply.headers["Strict-Transport-Security"] == "max-age=15552000; includeSubDomains"
    gm.post("/c/demo/members/invitation/", hours=24)
    assert f"{PUBLIC}/join/" in gm.get("/c/demo/members/")[1]
    assert Visitor(server).open("GET", "/calculator/").headers["Location"] == f"{PUBLIC}/calculator/"
    assert Visitor(server).open("GET", "/healthz", headers={"Host": "other.example.org"}).status == 400

    stranger = Proxied(server)
    stranger.get("/accounts/login/")
    for attempt in range(6):
        # What he writes in the header himself comes before the proxy's own entry.
        stranger.address = f"192.0.2.{attempt}, 198.51.100.9"
        stranger.post("/accounts/login/", username="gm", password="a guess")
    assert stranger.post("/accounts/login/", username="gm", password=PASSWORD)[0] == 429
    Proxied(server).sign_in("gm")

    announced = {"Content-Length": str(MAX_REQUEST_BYTES + 1)}
    assert Visitor(server).open("POST", "/campaigns/import/", headers=announced).status == 413


@pytest.mark.parametrize(
    ("public", "peer", "forwarded", "expected"),
    [
        ("", "127.0.0.1", "203.0.113.5", "127.0.0.1"),
        (PUBLIC, "172.17.0.1", "10.0.0.1, 192.168.1.7", "192.168.1.7"),
        (PUBLIC, "127.0.0.1", "unknown", "127.0.0.1"),
        (PUBLIC, "1.2.3.4", "203.0.113.5", "1.2.3.4"),
    ],
)
def test_only_a_nearby_proxy_is_believed_about_the_address(rf, settings, public, peer, forwarded, expected):
    settings.PUBLIC_URL = public
    assert client_address(rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == expected


@pytest.mark.parametrize("stated", ["knockdown.example.org", "http://example.org", "https://example.org/knockdown"])
def test_a_public_address_that_cannot_work_is_refused(monkeypatch, stated):
    monkeypatch.setenv("KNOCKDOWN_PUBLIC_URL", stated)
    with pytest.raises(ImproperlyConfigured, match="must look like https://"):
        environment.public_url()


def test_a_body_of_unstated_length_is_cut_off_at_the_limit():
    taken, sent = [], []

    async def endless():
        return {"type": "http.request", "body": b"1234", "more_body": True}

    async def application(scope, receive, send):
        while (message := await receive())["type"] != "http.disconnect":
            taken.append(message["body"])

    async def send(message):
        sent.append(message.get("status"))

    asyncio.run(SizeLimit(application, limit=10)({"headers": []}, endless, send))
    assert (taken, sent[0]) == ([b"1234"] * 2, 413)


def test_a_number_of_workers_that_cannot_work_is_refused(server):
    assert "from 1 to 16" in server.manage("serve", "--workers", "0", check=False).stderr
    if connection.vendor == "sqlite":
        assert "needs PostgreSQL" in server.manage("serve", "--workers", "2", check=False).stderr
