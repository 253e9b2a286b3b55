"""The team's own glossary terms. They apply to the next search, with no reindex."""

from functools import lru_cache

from sqlalchemy import Connection

from papersearch.errors import BadParameter, NotFound
from papersearch.folding import HAS_CJK
from papersearch.search.chinese.glossary import Entry, split_forms
from papersearch.search.chinese.scripts import simplified
from papersearch.store.database import Store
from papersearch.store.rows import Row, replace_rows
from papersearch.store.schema import terms

MAX_FORMS = 5


def entries(store: Store) -> tuple[Entry, ...]:
    return _parsed(tuple(store.lookup("SELECT chinese, english FROM terms ORDER BY chinese")))


@lru_cache(maxsize=1)
def _parsed(rows: tuple[Row, ...]) -> tuple[Entry, ...]:
    return tuple(Entry.parse(chinese, english) for chinese, english in rows)


def add(connection: Connection, chinese: str, english: str) -> None:
    """Either side may list several forms, with commas between."""
    variants, forms = split_forms(simplified(chinese)), split_forms(english)
    if not variants or not all(HAS_CJK.search(term) and len(term) <= 20 for term in variants):
        raise BadParameter("The term must be Chinese, and at most 20 characters long.")
    usable = all(len(form) <= 80 and any(map(str.isalnum, form)) for form in forms)
    if not 0 < len(forms) <= MAX_FORMS or not usable or not (chinese + english).isprintable():
        raise BadParameter(f"Give 1 to {MAX_FORMS} English forms of at most 80 characters each.")
    replace_rows(connection, terms, [(term, ", ".join(forms)) for term in dict.fromkeys(variants)])


def remove(connection: Connection, chinese: str) -> None:
    known = chinese.isprintable()
    if (
        not known
        or not connection.execute(
            terms.delete().where(terms.c.chinese == simplified(chinese))
        ).rowcount
    ):
        raise NotFound(f"The team's glossary has no term {chinese!r}.")
