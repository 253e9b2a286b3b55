"""The team's additions to the glossary, as entries."""

from functools import lru_cache

from papersearch.search.chinese.glossary import Entry
from papersearch.store import Store, terms
from papersearch.store.rows import Row


def entries(store: Store) -> tuple[Entry, ...]:
    return _parsed(terms.every(store))


@lru_cache(maxsize=1)
def _parsed(rows: tuple[Row, ...]) -> tuple[Entry, ...]:
    return tuple(Entry.parse(chinese, english) for chinese, english in rows)
