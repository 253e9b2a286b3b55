"""The team's own glossary terms."""

from collections.abc import Mapping

from sqlalchemy import Connection

from papersearch.store.database import Store
from papersearch.store.rows import Row, replace_rows
from papersearch.store.schema import terms


def every(store: Store) -> tuple[Row, ...]:
    return tuple(store.lookup("SELECT chinese, english FROM terms ORDER BY chinese"))


def save(connection: Connection, english_by_chinese: Mapping[str, str]) -> None:
    replace_rows(connection, terms, list(english_by_chinese.items()))


def delete(connection: Connection, chinese: str) -> bool:
    return bool(connection.execute(terms.delete().filter_by(chinese=chinese)).rowcount)
