"""Runs a search: interprets it, asks the engine, re-ranks, and explains."""

from dataclasses import replace
from typing import Any

from papersearch.cluster import Cluster
from papersearch.encoder import Vector
from papersearch.names import name_key
from papersearch.search import engine, facets
from papersearch.search.chinese import team_terms
from papersearch.search.chinese.glossary import with_team_terms
from papersearch.search.engine.compiler import compile_query
from papersearch.search.facets import FACETS, Clause, FacetValue
from papersearch.search.highlighting.explaining import Explainer
from papersearch.search.highlighting.highlights import Marker
from papersearch.search.names import authors
from papersearch.search.parameters import MAX_WINDOW, SORTS, Search
from papersearch.search.query import spelling
from papersearch.search.query.interpretation import SENTENCE, Interpretation, interpret
from papersearch.search.ranking import reranking
from papersearch.search.results import Results
from papersearch.store import Store


class Searcher:
    def __init__(self, cluster: Cluster, store: Store) -> None:
        self.cluster = cluster
        self.store = store
        self.reranker = reranking.Reranker(cluster.settings, store)

    def search(self, search: Search) -> Results:
        meaning = self.interpret(search.q)
        results = self._results(search, meaning, relaxed=meaning.is_long)
        unfiltered = not (search.filters or search.scope)
        if not results.total and self._falls_back(meaning, finds_nothing=unfiltered):
            results = self._results(search, meaning, relaxed=True)
        if not results.total and not meaning.is_long:
            results = replace(results, did_you_mean=self._did_you_mean(search, meaning))
        return results

    def interpret(self, query: str) -> Interpretation:
        return interpret(query, with_team_terms(team_terms.entries(self.store) if query else ()))

    def matching(self, search: Search, *, without: str | None = None) -> Clause:
        """A query for exactly the papers that `search` finds."""
        meaning = self.interpret(search.q)
        relaxed = meaning.is_long or self._falls_back(meaning)
        words = compile_query(meaning, relaxed=relaxed).matching
        filters = facets.filter_clauses(search.filters, without=without)
        return _narrowed(words, [*filters, *search.restriction.clauses()])

    def all_ids(self, search: Search) -> list[str]:
        """Every match, past the paging limit too. Up to that limit they are in the search's order
        by words; more come in order of arrival, which an import meanwhile cannot disturb."""
        query = self.matching(search)

        def page(**order: Any) -> list[dict[str, Any]]:
            answer = engine.ask(self.cluster, query=query, size=MAX_WINDOW, _source=False, **order)
            return list(answer["hits"]["hits"])

        found = page(sort=SORTS[search.sort])
        if len(found) == MAX_WINDOW:
            found = page(sort=["position"])
            while more := page(sort=["position"], search_after=found[-1]["sort"]):
                found += more
        return list(dict.fromkeys(hit["_id"] for hit in found))

    def first_ids(self, search: Search, most: int) -> list[str]:
        """The first matches, in the search's order by words."""
        request = {"query": self.matching(search), "sort": SORTS[search.sort], "_source": False}
        return [
            hit["_id"] for hit in engine.ask(self.cluster, **request, size=most)["hits"]["hits"]
        ]

    def authors(self, search: Search, typed: str) -> list[FacetValue]:
        """The author facet of `search`, narrowed to names whose words start as typed."""
        if not name_key(typed):
            counting = facets.aggregations(search.filters, only="author")
            unfiltered = self.matching(replace(search, filters={}))
            counted = engine.ask(self.cluster, query=unfiltered, aggs=counting, size=0)
            found = facets.read_counts("author", counted["aggregations"], search.filters)
            return authors.spelt(self.store, found)
        among = self.matching(search, without="author")
        found = authors.starting_with(self.cluster, typed, FACETS["author"].size, among)
        selected = facets.terms_of("author", search.filters)
        return authors.spelt(self.store, [replace(v, selected=v.value in selected) for v in found])

    def coauthors(self, search: Search) -> list[FacetValue]:
        """The other authors of the papers that `search` finds under its author filter."""
        others = {
            "field": "author_keys",
            "size": 15,
            "exclude": facets.terms_of("author", search.filters),
        }
        answer = engine.ask(
            self.cluster, query=self.matching(search), aggs={"author": {"terms": others}}, size=0
        )
        return authors.spelt(self.store, facets.read_counts("author", answer["aggregations"], {}))

    def _falls_back(self, meaning: Interpretation, *, finds_nothing: bool = False) -> bool:
        """Whether a short query is ranked by best match, because no paper has all its words.
        Filters have no say in this, or facet counts would mislead."""
        concepts = meaning.concepts
        unread = any(concept.is_untranslated and not concept.name_forms for concept in concepts)
        words = sum(concept.word_count for concept in concepts)
        if meaning.is_long or len(concepts) < 2 or not (unread or words >= SENTENCE):
            return False
        return finds_nothing or not engine.count(self.cluster, compile_query(meaning).matching)

    def _results(self, search: Search, meaning: Interpretation, *, relaxed: bool) -> Results:
        compiled = compile_query(meaning, relaxed=relaxed)
        few_match = not relaxed and len(meaning.concepts) + len(meaning.conditions) > 1
        request: dict[str, Any] = {
            "query": _narrowed(compiled.ranking, search.restriction.clauses()),
            "aggs": facets.aggregations(search.filters, few_match=few_match),
            "sort": SORTS[search.sort],
            "track_total_hits": True,
        }
        if search.filters:
            request["post_filter"] = {"bool": {"filter": facets.filter_clauses(search.filters)}}
        end = min(search.offset + search.size, MAX_WINDOW)
        embedding = self.reranker.state()
        in_window = search.sort == "relevance" and search.offset < reranking.WINDOW
        ready = bool(search.q and in_window and embedding and embedding.done)
        vector = self.reranker.query_vector(meaning) if ready else None
        if not (meaning.concepts or meaning.conditions):
            answer, found = self._browse(request, search.offset, end)
        elif vector is None:
            page = {"from": search.offset, "size": end - search.offset}
            answer = engine.ask(self.cluster, **request, **page)
            found = answer["hits"]["hits"]
        else:
            answer = engine.ask(self.cluster, **request, size=max(end, reranking.WINDOW))
            found = self._reranked(answer["hits"]["hits"], vector)[search.offset : end]

        explainer = Explainer(
            meaning, Marker(compiled.matching), facets.terms_of("author", search.filters)
        )
        hits = tuple(map(explainer.hit, found))
        readings, untranslated = explainer.readings(hits)
        counted = answer["aggregations"]
        values = {name: facets.read_counts(name, counted, search.filters) for name in FACETS}
        return Results(
            total=answer["hits"]["total"]["value"],
            hits=hits,
            facets=values | {"author": authors.spelt(self.store, values["author"])},
            relaxed=relaxed,
            cut_lists=counted.get("cut_lists", {}).get("doc_count", 0),
            readings=readings,
            untranslated=untranslated,
            clipped=meaning.clipped,
            reranked=vector is not None,
            embedding=embedding,
        )

    def _browse(
        self, request: dict[str, Any], start: int, end: int
    ) -> tuple[engine.Answer, list[dict[str, Any]]]:
        """With no query, the facets count every paper. The engine keeps the answer to a request
        for no hits until the index changes, so they get a request of their own."""
        listing = {key: value for key, value in request.items() if key != "aggs"}
        page = {"from": start, "size": end - start, "track_total_hits": False}
        found = engine.ask(self.cluster, **listing | page)["hits"]["hits"]
        return engine.ask(self.cluster, **request, size=0), found

    def _reranked(self, found: list[dict[str, Any]], vector: Vector) -> list[dict[str, Any]]:
        """The window is the same for every page, so pages neither repeat nor skip a paper."""
        window = {hit["_id"]: hit for hit in found[: reranking.WINDOW]}
        scores = {id: hit["sort"][0] for id, hit in window.items()}
        order = self.reranker.reorder(scores, vector, reranking.MEANING)
        return [window[id] for id in order] + found[reranking.WINDOW :]

    def _did_you_mean(self, search: Search, meaning: Interpretation) -> str | None:
        query = spelling.corrected(self.cluster, search.q, meaning)
        better = query and engine.count(self.cluster, self.matching(replace(search, q=query))) > 0
        return query if better else None


def _narrowed(query: Clause, filters: list[Clause]) -> Clause:
    return {"bool": {"must": query, "filter": filters}} if filters else query
