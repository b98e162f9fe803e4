"""Plays a figure through the player's routes, as his page does."""

import html
import json
import re
import uuid

from campaign.models import Campaign, Character
from campaign.services import writing
from tests.table import text_of


def set_campaign(**values):
    campaign = Campaign.objects.get(slug="demo")
    writing.edit(campaign, campaign, values)


def give(name, client):
    writing.edit(Campaign.objects.get(slug="demo"), Character.objects.get(name=name), {"owner": client.user})


def request_keys(table):
    return re.findall(r'"request": "([\w-]+)"', table.client.get(table.url).content.decode())


def answer(table, status=200, **values):
    return table.post("requests/", {"request": request_keys(table)[0], **values}, status)


class Phone:
    def __init__(self, client, url="/c/demo/encounters/1/"):
        self.client, self.url = client, url

    def panel(self, **picks):
        return self.client.get(self.url + "turn/", picks)

    def sees(self, **picks):
        return text_of(self.panel(**picks))

    def fields(self, **picks):
        """Those that every button of the panel sends."""
        found = re.findall(r'name="(actor|moment)" value="([^"]*)"', self.panel(**picks).content.decode())
        return {name: html.unescape(value) for name, value in found}

    def post(self, path, status=200, **values):
        response = self.client.post(self.url + path, {"token": uuid.uuid4().hex, **values})
        assert status is None or response.status_code == status, text_of(response)[-600:]
        return response

    def act(self, deed, status=200, **values):
        return self.post("act/", status, **{**self.fields(), "deed": deed, **values})

    def refusal(self, deed, **values):
        return text_of(self.act(deed, 422, **values))

    def buttons(self, **picks):
        """What each button sends or picks, by its words."""
        found = re.findall(r'<button[^>]*(?:hx-vals|data-picks)="([^"]*)"[^>]*>([^<]*)', self.panel(**picks).text)
        return {html.unescape(label).strip(): json.loads(html.unescape(values)) for values, label in found}

    def press(self, label, picks=None, **values):
        """Through the odds, if the button shows them first."""
        sent = {"deed": "offer", **self.buttons(**picks or {})[label], **values}
        return self.act(sent.pop("deed"), **sent)
