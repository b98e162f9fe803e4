"""Plays an encounter through its routes, as the GM's page does."""

import html
import json
import re
import uuid

from campaign.models import Campaign, Character
from combat.engine.edits import drawing
from combat.engine.kinds import offers
from combat.geometry.hexes import Terrain
from combat.models import Combatant, Encounter
from combat.services.fights import Submission, perform
from combat.store.loading import load_fight
from tests.server import form_values


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.content.decode())).split())


class Table:
    def __init__(self, client, slug="demo", number=1):
        self.client, self.slug, self.number = client, slug, number
        self.url = f"/c/{slug}/encounters/{number}/"

    @property
    def _row(self):
        return Encounter.objects.filter(campaign__slug=self.slug, number=self.number)

    @property
    def encounter(self):
        return self._row.get()

    @property
    def campaign(self):
        return Campaign.objects.get(slug=self.slug)

    @property
    def fight(self):
        return load_fight(self.campaign, self.encounter)

    def character(self, label):
        """The row of a figure's sheet."""
        return Character.objects.get(pk=self[label].sheet.id)

    def __getitem__(self, label):
        return next(f for f in self.fight.figures.values() if f.label == label and not f.removed)

    def number_of(self, label):
        """Far quicker than loading the fight."""
        here = Combatant.objects.filter(campaign__slug=self.slug, encounter__number=self.number, deleted_at=None)
        return here.filter(label=label).values_list("number", flat=True).earliest("number")

    @property
    def up(self):
        fight = self.fight
        return fight.up and (fight.up.label, fight.turn().current.point)

    @property
    def last(self):
        return self.encounter.entries.latest("number")

    def _numbered(self, values):
        """Figures are named by label in tests."""
        for name in ("fighter", "actor", "target", "targets", "bystanders", "crossing"):
            if isinstance(value := values.get(name), str):
                values[name] = self.number_of(value)
            elif isinstance(value, list):
                values[name] = [self.number_of(item) if isinstance(item, str) else item for item in value]
        return values

    def post(self, path, values, status=200):
        values = {"token": uuid.uuid4().hex, **values}
        if "revision" not in values:
            values["revision"] = self._row.values_list("revision", flat=True).get()
        response = self.client.post(self.url + path, values)
        assert status is None or response.status_code == status, text_of(response)[-1500:]
        return response

    def do(self, command, /, status=200, **values):
        return self.post(f"do/{command}/", self._numbered(values), status)

    def draw(self, status=200, **stroke):
        return self.do("draw_on_map", status, stroke=json.dumps(stroke))

    def paint_solid(self, places):
        return self.draw(brush={"kind": "solid", "places": places.split()})

    def paint_door(self, place):
        """No tool paints one any more, but stored encounters have them."""
        perform(Submission(self.campaign, self.number, "gm"), lambda fight: drawing.paint(fight, {place: Terrain.DOOR}))

    def offer(self, figure, label):
        fight, number = self.fight, self.number_of(figure)
        return next(offer for offer in offers(fight, fight.figure(number)) if offer.label == label)

    def take(self, figure, label, status=200, **values):
        key = self.offer(figure, label).key
        return self.post("offer/", {"fighter": self.number_of(figure), "offer": key, **values}, status)

    def form(self, dice=None, entry=None, **choices):
        """The form as the page offers it, with `choices` set by hand."""
        choices = self._numbered(choices)
        start = {name: choices[name] for name in ("actor", "kind", "target") if name in choices}
        page = self.client.get(self.url + (f"reopen/{entry}/" if entry else "form/"), start)
        values = form_values(page.content.decode())
        values["auto"] = " ".join(name for name in values["auto"][0].split() if name not in choices)
        for purpose, faces in (dice or {}).items():
            # In area fire, faces are given by the figure's label.
            named = (
                {f"for{self.number_of(label)}": face for label, face in faces.items()}
                if isinstance(faces, dict)
                else {}
            )
            values |= {f"die-{purpose}-{key}": face for key, face in named.items() or enumerate(faces)}
        return values | {
            name: "on" if value is True else [] if value is False else value for name, value in choices.items()
        }

    def roll(self, status=200, mode="roll", **choices):
        return self.post("roll/", {**self.form(**choices), "mode": mode}, status)

    def uncovered(self, label):
        """For a roll's `waived`: the GM sets a figure's cover aside."""
        return [f"{self[label].number}:cover"]

    def preview(self, **choices):
        return text_of(self.client.get(self.url + "preview/", self.form(**choices)))

    def log(self, client=None, **query):
        return text_of((client or self.client).get(self.url + "log/", query))
