"""An archive's rows, checked field by field. They wait in a temporary file, with only an index in memory."""

import io
import pickle
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from django.core.exceptions import ValidationError
from django.db import models

from campaign.models import Campaign, Owned
from campaign.terms import quoted
from combat.models import Snapshot
from combat.rulebook.files import book_from_tables
from combat.rulebook.store import digest_of
from combat.rules.tables import Rulebook
from combat.transfer.archive.parsing import Row
from combat.transfer.archive.scanning import NOT_AN_ARCHIVE
from combat.transfer.archive.schema import ADDED, FORMERLY, SECTIONS, fields_of, relations_of
from combat.transfer.archive.values import checked
from combat.transfer.limits import MEGABYTE, UnusableError

M = TypeVar("M", bound=models.Model)
T = TypeVar("T", bound=Owned)

_SECTION_OF = {model: name for name, model in SECTIONS.items()}
_BATCH_ROWS = 500
_BATCH_BYTES = MEGABYTE // 4


@contextmanager
def blaming(where: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise UnusableError(f"In {where}: {error.messages[0].rstrip('.')}.") from None


def place_of(model: type[Owned], number: int, field: str = "") -> str:
    place = f"{_SECTION_OF[model]}, number {number}"
    return f"{place}, {field}" if field else place


def _values(model: type[models.Model], row: Row) -> dict[str, Any]:
    """The arguments for the model. What an older archive lacks is left to its default."""
    fields = fields_of(model)
    if not isinstance(row.data, dict):
        raise UnusableError(f"In {row.where}: it is missing, or is not an object in braces.")
    for name in sorted(row.data.keys() ^ fields.keys()):
        if name not in fields:
            raise UnusableError(f"In {row.where}: {quoted(name)} is not a known field.")
        if f"{row.part}.{name}" not in ADDED:
            raise UnusableError(f"In {row.where}: {quoted(name)} is missing.")
    values = dict(FORMERLY.get(model, {}))
    for name, value in row.data.items():
        with blaming(f"{row.where}, {name}"):
            values[fields[name].attname] = checked(fields[name], value)
    return values


class _Kept(NamedTuple):
    offset: int
    length: int
    # The numbers of the rows that this one refers to, in the order of `relations_of`.
    links: tuple[int | None, ...]


class Contents:
    """A parsed archive. Its rows are unsaved, and a foreign key such as `encounter_id` holds the other row's number."""

    campaign: Campaign

    def __init__(self, rows: Iterable[Row]) -> None:
        self._file = tempfile.SpooledTemporaryFile(MEGABYTE)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._index: dict[type[models.Model], dict[int, _Kept]] = defaultdict(dict)
        # The last version of the house rules, which is in force, unless the campaign follows the site.
        self.house_rules: Rulebook | None = None
        # The tables of the site that the campaign followed. Versions 1 and 2 did not record them.
        self.site_rules: Rulebook | None = None
        for row in rows:
            try:
                self._take(row)
            except UnusableError as error:
                if row.declared:
                    raise
                raise UnusableError(f"{NOT_AN_ARCHIVE}, or it is damaged. {error}") from None

    def batches(self, model: type[M]) -> Iterator[list[M]]:
        """The rows in order, in batches that are small enough to hold in memory."""
        batch, length, index = list[M](), 0, self._index[model]
        for number in sorted(index):
            batch.append(self._load(model, index[number]))
            length += index[number].length
            if len(batch) == _BATCH_ROWS or length >= _BATCH_BYTES:
                yield batch
                batch, length = [], 0
        if batch:
            yield batch

    def all(self, model: type[T]) -> Iterator[T]:
        for number in sorted(self._index[model]):
            yield self.one(model, number)

    def one(self, model: type[T], number: int) -> T:
        self.require(model, number)
        return self._load(model, self._index[model][number])

    def require(self, model: type[Owned], number: int) -> None:
        if number not in self._index[model]:
            raise ValidationError(f"there is no number {number} in {_SECTION_OF[model]}")

    def numbers(self, model: type[Owned]) -> Iterable[int]:
        return self._index[model].keys()

    def links(self, model: type[Owned], number: int) -> dict[str, int | None]:
        """The numbers that a row points to, by the relation's name, without loading the row."""
        self.require(model, number)
        return dict(zip(relations_of(model), self._index[model][number].links, strict=True))

    def _take(self, row: Row) -> None:
        if row.part == "campaign":
            self.campaign = Campaign(**_values(Campaign, row))
        elif row.part == "house_rules":
            self._add_house_rules(row)
        elif row.part == "site_rules":
            with blaming(row.where):
                self.site_rules = None if row.data is None else book_from_tables(row.data)
        else:
            self._add(SECTIONS[row.part], row)

    def _add(self, model: type[Owned], row: Row) -> None:
        values = _values(model, row)
        number = values["number"]
        if number < 1 or number in self._index[model]:
            raise UnusableError(f"In {row.where}: the number {number} is 0 or is used twice.")
        self._keep(model, number, values)

    def _add_house_rules(self, row: Row) -> None:
        values = _values(Snapshot, row)
        with blaming(row.where):
            book = book_from_tables(values["tables"])
        self.house_rules = None if values.get("follows_site") else book
        values |= {"digest": digest_of(book), "tables": book.model_dump(mode="json")}
        self._keep(Snapshot, len(self._index[Snapshot]) + 1, values)

    def _keep(self, model: type[models.Model], number: int, values: dict[str, Any]) -> None:
        # Safe to unpickle: the file is private, and holds nothing but what is pickled here.
        offset = self._file.seek(0, io.SEEK_END)
        length = self._file.write(pickle.dumps(values))
        links = tuple(values.get(f"{name}_id") for name in relations_of(model))
        self._index[model][number] = _Kept(offset, length, links)

    def _load(self, model: type[M], kept: _Kept) -> M:
        self._file.seek(kept.offset)
        return model(**pickle.loads(self._file.read(kept.length)))
