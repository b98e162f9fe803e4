"""A document's rows as unsaved model instances that point to each other."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from django.core.exceptions import ValidationError
from django.db import models

from campaign.models import Campaign, Owned
from combat.models import Snapshot
from combat.rulebook.files import book_from_tables
from combat.rules.tables import Rulebook
from combat.transfer.archive.schema import SECTIONS, Document, fields_of
from combat.transfer.archive.values import checked
from combat.transfer.limits import UnusableError, quoted

M = TypeVar("M", bound=models.Model)
T = TypeVar("T", bound=Owned)

_SECTION_OF = {model: name for name, model in SECTIONS.items()}


@contextmanager
def blaming(where: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise UnusableError(f"In {where}: {error.messages[0].rstrip('.')}.") from None


def place_of(row: Owned, field: str = "") -> str:
    return f"{_SECTION_OF[type(row)]}, number {row.number}" + f", {field}" * bool(field)


class Contents:
    def __init__(self, document: Document) -> None:
        self._rows: dict[type[Owned], dict[int, Owned]] = {}
        self.campaign = self._instance(Campaign, document.get("campaign"), "campaign")
        # Every version of the house rules, oldest first. The last is in force.
        self.house_rules: list[tuple[Snapshot, Rulebook]] = []
        for place, data in enumerate(document["house_rules"], 1):
            snapshot = self._instance(Snapshot, data, f"house_rules, row {place}")
            with blaming(f"house_rules, row {place}"):
                self.house_rules.append((snapshot, book_from_tables(snapshot.tables)))
        for name, model in SECTIONS.items():
            numbered = self._rows[model] = {}
            for place, data in enumerate(document[name], 1):
                row = self._instance(model, data, f"{name}, row {place}")
                if row.number < 1 or numbered.setdefault(row.number, row) is not row:
                    raise UnusableError(f"In {name}, row {place}: the number {row.number} is 0 or is used twice.")

    def all(self, model: type[T]) -> list[T]:
        return [cast(T, row) for _, row in sorted(self._rows[model].items())]

    def one(self, model: type[T], number: int) -> T:
        if number not in self._rows[model]:
            raise ValidationError(f"there is no number {number} in {_SECTION_OF[model]}")
        return cast(T, self._rows[model][number])

    def _instance(self, model: type[M], data: Any, where: str) -> M:
        fields = fields_of(model)
        if not isinstance(data, dict):
            raise UnusableError(f"In {where}: it is missing, or is not an object in braces.")
        for name in sorted(data.keys() ^ fields.keys()):
            raise UnusableError(
                f"In {where}: {quoted(name)} is {'missing' if name in fields else 'not a known field'}."
            )
        values = {}
        for name, field in fields.items():
            with blaming(f"{where}, {name}"):
                value = checked(field, data[name])
                related = cast(type[Owned], field.related_model)
                values[name] = self.one(related, value) if field.is_relation and value is not None else value
        return model(**values)
