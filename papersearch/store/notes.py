"""Finding papers by the words of their notes. Notes never go to the engine."""

import re

from sqlalchemy import Connection

from papersearch.folding import folded_words
from papersearch.store.database import Store
from papersearch.store.resolving import resolved
from papersearch.store.rows import replace_rows
from papersearch.store.schema.triage import note_words

MAX_TERMS = 20

_NOTED = resolved(note_words)


def spaced(text: str) -> str:
    """Each word folded and after a space, so that a match can be held to a word's start."""
    return "".join(f" {word}" for word in folded_words(text))


def record(connection: Connection, paper_id: str, member_id: int, note: str) -> None:
    if note:
        replace_rows(connection, note_words, [(paper_id, member_id, spaced(note))])
    else:
        connection.execute(note_words.delete().filter_by(paper_id=paper_id, member_id=member_id))


def any_exist(store: Store) -> bool:
    return bool(store.lookup("SELECT 1 FROM note_words LIMIT 1"))


def matching(connection: Connection, query: str) -> frozenset[str]:
    """The papers with a note that has every word and quoted phrase. `*` finds every note."""
    pieces = re.findall('["“]([^"“”]*)["”]|([^\\s"“”]+)', query)
    terms = [term for phrase, word in pieces if (term := spaced(phrase or word))][:MAX_TERMS]
    if not terms and query != "*":
        return frozenset()
    papers = _NOTED.with_only_columns(_NOTED.selected_columns.paper)
    having = (note_words.c.words.contains(term[:1000]) for term in terms)
    return frozenset(connection.scalars(papers.where(*having)))
