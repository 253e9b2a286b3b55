"""The released `Marker`, which is given an engine query in place of what the query seeks."""

from collections.abc import Iterator
from typing import Any

from papersearch.search.engine.clauses import Sought
from papersearch.search.highlighting import highlights


class Marker(highlights.Marker):
    def __init__(self, matching: dict[str, Any]) -> None:
        super().__init__(_sought(matching))


def _sought(query: dict[str, Any]) -> Iterator[Sought]:
    (clause,) = query.values()
    if "fields" in clause and ".stems" not in clause["fields"][0]:
        yield Sought.of(clause["query"], clause["fields"], is_phrase="type" in clause)
    for part in (clause.get(name, []) for name in ("must", "should", "queries")):
        for child in part if isinstance(part, list) else [part]:
            yield from _sought(child)
