"""Edits a rulebook through its admin pages, as a browser does."""

from html.parser import HTMLParser

from combat.models import Rulebook
from combat.rulebook.store import in_force
from tests.table import text_of


def with_row(book, table, key, **values):
    """The rulebook with one row changed. The values are not checked."""
    rows = (row.model_copy(update=values) if row.key == key else row for row in getattr(book, table))
    return book.replaced(**{table: tuple(rows)})


class _Fields(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.values, self.names, self._select = {}, {}, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name = attributes.get("name", "")
        if "__prefix__" in name:
            self._select = None
            return
        self.names[attributes.get("aria-label")] = name
        if tag == "select":
            self._select = name
        elif tag == "option" and self._select and "selected" in attributes:
            self.values[self._select] = attributes["value"]
        elif tag == "input" and (attributes["type"] not in ("checkbox", "radio") or "checked" in attributes):
            self.values[name] = attributes.get("value", "on" if "checked" in attributes else "")


def filled(response, changes=None, add=()):
    """What the page's form sends, with `changes` by field label or name, and with new rows."""
    fields = _Fields(response.content.decode())
    values = fields.values | {fields.names.get(label, label): value for label, value in (changes or {}).items()}
    for row in add:
        place = int(values["row-TOTAL_FORMS"])
        values |= {f"row-{place}-{name}": value for name, value in {"enabled": "on", **row}.items()}
        values["row-TOTAL_FORMS"] = place + 1
    return {name: "on" if value is True else value for name, value in values.items() if value is not False}


class Editor:
    def __init__(self, client, slug="demo"):
        """With no slug, edits the site's rulebook."""
        if slug:
            assert client.post(f"/c/{slug}/house-rules/").status_code == 302
        self.client, self.pk = client, Rulebook.objects.get(campaign__slug=slug).pk
        self.url = f"/admin/combat/rulebook/{self.pk}/"

    @property
    def record(self):
        return Rulebook.objects.get(pk=self.pk)

    @property
    def book(self):
        return in_force(self.record).book

    @property
    def seen(self):
        return in_force(self.record).digest

    def get(self, path):
        response = self.client.get(self.url + path)
        assert response.status_code == 200
        return response

    def form(self, table, changes=None, add=()):
        return filled(self.get(f"tables/{table}/"), changes, add)

    def post(self, path, values, status=302):
        response = self.client.post(self.url + path, values)
        assert response.status_code == status, text_of(response)[:900]
        return response

    def save(self, table, changes=None, add=(), status=302):
        return self.post(f"tables/{table}/", self.form(table, changes, add), status)

    def confirm(self, path):
        return self.post(path, filled(self.get(path)))
