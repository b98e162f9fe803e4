"""For the few statements that every roll makes. Django takes longer to build one than the database takes to run it."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

M = TypeVar("M", bound=models.Model)


def _places(count: int) -> str:
    # Nothing equals NULL, and PostgreSQL has no empty list.
    return ", ".join(["%s"] * count) or "NULL"


class Given(models.Expression):
    """Stands in a filter for the value that will be given under this name. For an `in` filter, give a set."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class _Built(NamedTuple):
    sql: str
    parameters: Sequence[Any]
    compiler: Any
    converters: Any


class Prepared(Generic[M]):
    """A query whose SQL is built once."""

    def __init__(self, query: "models.QuerySet[M, Any]") -> None:
        self._query = query

    @cached_property
    def _built(self) -> _Built:
        compiler = self._query.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return _Built(sql, parameters, compiler, compiler.get_converters([column for column, *_ in compiler.select]))

    def values(self, **given: Any) -> list[tuple[Any, ...]]:
        connection, built = connections[DEFAULT_DB_ALIAS], self._built
        places, values = [], []
        for parameter in built.parameters:
            value = given[parameter.name] if isinstance(parameter, Given) else parameter
            items = value if isinstance(value, set) else [value]
            places.append(_places(len(items)))
            values += [connection.ops.adapt_unknown_value(item) for item in items]
        with connection.cursor() as cursor:
            cursor.execute(built.sql % tuple(places), values)
            return list(map(tuple, built.compiler.apply_converters(cursor.fetchall(), built.converters)))

    def first(self, **given: Any) -> M | None:
        """For a query of one model's whole rows, which may have annotations."""
        found, model = self.values(**given), self._query.model
        if not found:
            return None
        names = [field.attname for field in model._meta.concrete_fields]
        row = model.from_db(DEFAULT_DB_ALIAS, names, found[0][: len(names)])
        vars(row).update(zip(self._query.query.annotation_select, found[0][len(names) :], strict=True))
        return row


def _stored(row: models.Model, fields: Iterable[Any]) -> dict[str, Any]:
    """The fields' values as the database takes them, by quoted column."""
    connection = connections[DEFAULT_DB_ALIAS]
    quote = connection.ops.quote_name
    return {quote(field.column): field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields}


def insert(row: models.Model) -> None:
    """As `save(force_insert=True)`, but with no signals."""
    connection, options = connections[DEFAULT_DB_ALIAS], row._meta
    fields = [field for field in options.concrete_fields if not field.primary_key]
    for field in fields:
        # The row that it refers to may have been saved only since.
        if isinstance(field, models.ForeignKey) and getattr(row, field.attname) is None and getattr(row, field.name):
            setattr(row, field.name, getattr(row, field.name))
    stored = _stored(row, fields)
    table = connection.ops.quote_name(options.db_table)
    sql = f"INSERT INTO {table} ({', '.join(stored)}) VALUES ({_places(len(stored))})"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(sql, list(stored.values()))
            row.pk = cursor.lastrowid
        else:
            cursor.execute(f"{sql} RETURNING id", list(stored.values()))
            (row.pk,) = cursor.fetchone()
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(row: models.Model, names: Collection[str], pks: Collection[int]) -> None:
    """Writes the row's values of the named fields to each of those primary keys."""
    connection = connections[DEFAULT_DB_ALIAS]
    stored = _stored(row, map(row._meta.get_field, sorted(names)))
    table, columns = connection.ops.quote_name(row._meta.db_table), ", ".join(f"{column} = %s" for column in stored)
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE {table} SET {columns} WHERE id IN ({_places(len(pks))})", [*stored.values(), *pks])
