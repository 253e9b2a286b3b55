"""Puts a plan's papers in order, the same for its pages as for its exports."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from papersearch.cluster import Cluster
from papersearch.encoder import Vector
from papersearch.search import engine
from papersearch.search.engine.clauses import narrowed
from papersearch.search.parameters import MAX_WINDOW, SORTS
from papersearch.search.plans import Plan
from papersearch.search.ranking.reranking import WINDOW, Reranker

if TYPE_CHECKING:
    from papersearch.search.ranking.likely import Learner

#: The engine's hits. The last sort value of each is the paper's position.
Hits = list[dict[str, Any]]


class Ordering:
    def __init__(self, cluster: Cluster, reranker: Reranker) -> None:
        self.cluster, self.reranker = cluster, reranker

    @cached_property
    def learner(self) -> "Learner":
        from papersearch.search.ranking.likely import Learner  # It loads scikit-learn.

        return Learner(self.cluster, self.reranker)

    def page(
        self, plan: Plan, request: dict[str, Any], vector: Vector | None
    ) -> tuple[engine.Answer, Hits]:
        """The answer to `request`, which has the counts, and the hits of the search's page."""
        search, meaning = plan.search, plan.meaning
        start, end = search.offset, min(search.offset + search.size, MAX_WINDOW)
        page = {"from": start, "size": end - start}
        if search.is_learnt or search.training.passed:
            answer, ranked = engine.ask(self.cluster, **request, size=0), self.first(plan, end)
        elif not (meaning.concepts or meaning.conditions):
            # With no query, the facets count every paper. The engine keeps the answer to a
            # request for no hits until the index changes, so they get a request of their own.
            listing = {key: value for key, value in request.items() if key != "aggs"}
            found = engine.hits(self.cluster, **listing | page | {"track_total_hits": False})
            return engine.ask(self.cluster, **request, size=0), found
        elif search.sort == "relevance" and (plan.found or (vector is not None and start < WINDOW)):
            size = _enough(plan, end)
            answer = engine.ask(self.cluster, **request, size=size, stored_fields="_none_")
            ranked = self._by_relevance(plan, answer["hits"]["hits"], vector)
        else:
            answer = engine.ask(self.cluster, **request, **page)
            return answer, answer["hits"]["hits"]
        return answer, engine.hits_at(self.cluster, [hit["sort"][-1] for hit in ranked[start:end]])

    def first(self, plan: Plan, most: int) -> Hits:
        """The first hits in the order of the search's pages, without their papers."""
        passed = plan.search.training.passed
        found = self._ordered(plan, min(most + len(passed), MAX_WINDOW))
        return sorted(found, key=lambda hit: hit["_id"] in passed)[:most]

    def _ordered(self, plan: Plan, most: int) -> Hits:
        search = plan.search
        if search.is_learnt:
            ranked = self.learner.ranked(search.training, plan.matching(), most)
            return [{"_id": id, "sort": [position]} for id, position in ranked]
        query = narrowed(plan.unfiltered(ranked=True), search.filter_clauses())
        request = {"query": query, "sort": SORTS[search.sort], "_source": False}
        found = engine.hits(self.cluster, **request, size=_enough(plan, most))
        if search.sort == "relevance":
            wanted = plan.needs_vector(self.reranker.state())
            vector = self.reranker.query_vector(plan.meaning) if wanted else None
            found = self._by_relevance(plan, found, vector)
        return found[:most]

    def _by_relevance(self, plan: Plan, found: Hits, vector: Vector | None) -> Hits:
        if plan.found:
            rank = {position: place for place, position in enumerate(plan.found.positions)}
            return sorted(found, key=lambda hit: rank[hit["sort"][-1]])
        if vector is None:
            return found
        # The window is the same for every page, so pages neither repeat nor skip a paper.
        order = self.reranker.order([hit["sort"] for hit in found[:WINDOW]], vector)
        return [found[place] for place in order] + found[WINDOW:]


def _enough(plan: Plan, wanted: int) -> int:
    """How many hits the application must see to order the first `wanted`."""
    return max(wanted, len(plan.found.positions) if plan.found else WINDOW)
