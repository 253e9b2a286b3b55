"""Sends searches to the engine and reads its answers."""

import re
from dataclasses import replace
from typing import Any

from papersearch.cluster import Cluster
from papersearch.errors import EngineUnavailable
from papersearch.folding import HAS_CJK
from papersearch.names import name_key, name_words, tidy_case
from papersearch.search import facets, highlights
from papersearch.search.compiler import compile_query
from papersearch.search.document import SOURCE_FIELDS, from_document
from papersearch.search.facets import FACETS, FacetValue
from papersearch.search.parameters import MAX_WINDOW, SORTS, Search
from papersearch.search.query import parse
from papersearch.search.results import Hit, Results
from papersearch.store import Store, spellings


class Searcher:
    def __init__(self, cluster: Cluster, store: Store) -> None:
        self.cluster = cluster
        self.store = store

    def search(self, search: Search) -> Results:
        answer = self.ask(
            query=compile_query(parse(search.q)),
            post_filter={"bool": {"filter": facets.filter_clauses(search.filters)}},
            aggs=facets.aggregations(search.filters),
            highlight=highlights.request(exact=True),
            sort=SORTS[search.sort],
            from_=search.offset,
            size=min(search.size, MAX_WINDOW - search.offset),
            source=SOURCE_FIELDS,
            track_total_hits=True,
        )
        counted = answer["aggregations"]
        values = {name: facets.read_counts(name, counted[name], search.filters) for name in FACETS}
        return Results(
            total=answer["hits"]["total"]["value"],
            hits=tuple(_hit(hit, search) for hit in answer["hits"]["hits"]),
            facets=values | {"author": self._spelt(values["author"])},
            cut_lists=counted.get("cut_lists", {}).get("doc_count", 0),
        )

    def authors(self, search: Search, typed: str) -> list[FacetValue]:
        """The author facet of `search`, narrowed to names whose words start as typed."""
        facet = FACETS["author"]
        words = [word[:15] for word in name_key(typed).split()[:2]]
        if not words:
            return self.search(replace(search, page=1, size=1)).facets["author"]
        escaped = [re.sub(r"(\W)", r"\\\1", word) for word in words]
        orders = dict.fromkeys([tuple(escaped), tuple(escaped[::-1])])
        # Chinese names have no spaces, so there a match may start anywhere.
        lead = ".*" if HAS_CJK.search(typed) else "(.*[ (\\-])?"
        pattern = "|".join(lead + ".*[ \\-]".join(order) + ".*" for order in orders)
        others = facets.filter_clauses(search.filters, without="author")
        answer = self.ask(
            query={"bool": {"filter": [compile_query(parse(search.q)), *others]}},
            aggs={"top": {"terms": {"field": facet.field, "size": facet.size, "include": pattern}}},
            size=0,
        )
        selected = facets.terms_of("author", search.filters)
        found = facets.read_counts("author", answer["aggregations"], {})
        return self._spelt([replace(value, selected=value.value in selected) for value in found])

    def count(self) -> int:
        return int(self.ask(size=0, track_total_hits=True)["hits"]["total"]["value"])

    def ask(self, **request: Any) -> dict[str, Any]:
        with self.cluster.reading() as client:
            answer: dict[str, Any] = client.search(index=self.cluster.alias, **request).body
        shards = answer["_shards"]
        if answer["timed_out"] or shards["successful"] < shards["total"]:
            raise EngineUnavailable("Part of the index did not answer, so results would be short.")
        return answer

    def _spelt(self, values: list[FacetValue]) -> list[FacetValue]:
        """The author facet counts folded names; give each its best spelling."""
        keys = [str(value.value) for value in values]
        with self.store.reading() as connection:
            names = spellings.best(connection, keys)
        return [
            replace(value, value=names.get(key) or tidy_case(key))
            for key, value in zip(keys, values, strict=True)
        ]


def _hit(hit: dict[str, Any], search: Search) -> Hit:
    heading, abstract = (highlights.read_marks(hit, name) for name in ("heading", "abstract"))
    paper = from_document(hit["_source"])
    keys, typed = facets.terms_of("author", search.filters), set(name_words(search.q))
    authors = tuple(
        name
        for name in paper.record.authors
        if name_key(name) in keys or (typed and typed.issuperset(name_words(name)))
    )
    return Hit(paper, heading, abstract, authors)
