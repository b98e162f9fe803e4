"""For the few statements that every roll makes. Django takes longer to build one than the database takes to run it."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import connection, models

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


class Prepared(Generic[M]):
    """A query whose SQL is built once."""

    def __init__(self, query: "models.QuerySet[M, Any]") -> None:
        self._query = query

    @cached_property
    def _built(self) -> tuple[str, tuple[Any, ...]]:
        return self._query.query.sql_with_params()

    def _statement(self, given: Mapping[str, Any]) -> tuple[str, list[Any]]:
        sql, parameters = self._built
        places, values = [], []
        for parameter in parameters:
            value = given[parameter.name] if isinstance(parameter, Given) else parameter
            items = value if isinstance(value, set) else [value]
            places.append(_places(len(items)))
            values += [connection.ops.adapt_unknown_value(item) for item in items]
        return sql % tuple(places), values

    def first(self, **given: Any) -> M | None:
        """For a query of one model's rows, which may have annotations."""
        return next(iter(self._query.model._default_manager.raw(*self._statement(given))), None)

    def values(self, **given: Any) -> list[tuple[Any, ...]]:
        """For a `values_list` of texts and whole numbers, which need no conversion."""
        with connection.cursor() as cursor:
            cursor.execute(*self._statement(given))
            return list(cursor.fetchall())


def update(row: models.Model, names: Collection[str], pks: Collection[int]) -> None:
    """Writes the row's values of the named fields to each of those primary keys."""
    quote, options = connection.ops.quote_name, row._meta
    columns, values = [], []
    for name in sorted(names):
        field = options.get_field(name)
        assert isinstance(field, models.Field)
        columns.append(f"{quote(str(field.column))} = %s")
        values.append(field.get_db_prep_save(field.value_from_object(row), connection))
    with connection.cursor() as cursor:
        sql = f"UPDATE {quote(options.db_table)} SET {', '.join(columns)} WHERE id IN ({_places(len(pks))})"
        cursor.execute(sql, [*values, *pks])
