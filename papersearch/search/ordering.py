"""Puts a plan's papers in order, the same for its pages as for its exports."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import orjson

from papersearch import engine
from papersearch.engine.cluster import Cluster
from papersearch.llm.encoder import Vector
from papersearch.search import facets
from papersearch.search.parameters import MAX_WINDOW, SORTS
from papersearch.search.plans import Plan
from papersearch.search.query.clauses import Clause, narrowed
from papersearch.search.ranking.reranking import WINDOW, Reranker

if TYPE_CHECKING:
    from papersearch.search.ranking.likely import Learner

#: The engine's hits. The last sort value of each is the paper's position.
Hits = list[dict[str, Any]]
#: In bytes. Such a query lists papers, and costs more to read again than to count in one thread.
_LONG_QUERY = 20_000


@dataclass(frozen=True)
class Page:
    total: int
    aggregations: dict[str, Any]
    #: The page's hits with their papers, or else their positions, for `engine.hits_at`.
    hits: Hits = field(default_factory=list)
    wanted: Sequence[int] = ()
    #: The positions of the first matches, the best by words first, if they had to be asked for.
    by_words: list[int] | None = None


class Ordering:
    def __init__(self, cluster: Cluster, reranker: Reranker) -> None:
        self.cluster, self.reranker = cluster, reranker

    @cached_property
    def learner(self) -> "Learner":
        from papersearch.search.ranking.likely import Learner  # It loads scikit-learn.

        return Learner(self.cluster, self.reranker)

    def vector(self, plan: Plan) -> Vector | None:
        """For a keyword query whose order meaning can refine."""
        is_wanted = plan.search.q and not plan.found and self.reranker.is_of_use()
        return self.reranker.query_vector(plan.meaning) if is_wanted else None

    def page(self, plan: Plan, counting: dict[str, Clause], vector: Vector | None) -> Page:
        """The search's page, from as few requests as its order allows."""
        search = plan.search
        start, end = search.offset, min(search.offset + search.size, MAX_WINDOW)
        paging = {"from": start, "size": end - start}
        if search.is_learnt or search.training.passed:
            ranked = _positions(self.first(plan, end))
            return replace(self._counted(plan, counting, size=0), wanted=ranked[start:end])
        if not plan.has_words:
            # With no query, the facets count every paper. The engine keeps the answer to a
            # request for no hits until the index changes, so they get a request of their own.
            return replace(self._counted(plan, counting, size=0), hits=self._hits(plan, **paging))
        if search.sort != "relevance" or not (
            plan.found or (vector is not None and start < WINDOW)
        ):
            return self._counted(plan, counting, **paging)
        if plan.found and not search.has_conditions:
            shown = {"terms": {"position": plan.found.positions[start:end]}}
            page = self._counted(plan, counting, size=end - start, post_filter=shown)
            hits = self._by_relevance(plan, page.hits, None)
            return replace(page, total=len(plan.found.positions), hits=hits)
        page = self._counted(plan, counting, size=_enough(plan, end), stored_fields="_none_")
        ranked = _positions(self._by_relevance(plan, page.hits, vector))
        return replace(page, hits=[], wanted=ranked[start:end], by_words=_positions(page.hits))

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
        found = self._hits(plan, size=_enough(plan, most), _source=False)
        if search.sort == "relevance":
            found = self._by_relevance(plan, found, self.vector(plan))
        return found[:most]

    def _counted(self, plan: Plan, counting: dict[str, Clause], **options: Any) -> Page:
        query = plan.unfiltered(ranked=True)
        is_listed = plan.found or len(orjson.dumps(query)) > _LONG_QUERY
        first, *others = [counting] if is_listed else facets.apart(counting)
        request = {"query": query, "aggs": first, "sort": _sort(plan), "track_total_hits": True}
        if filters := plan.search.filter_clauses():
            request["post_filter"] = {"bool": {"filter": filters}}
        beside = [
            {"query": plan.unfiltered(), "aggs": part, "size": 0, "track_total_hits": False}
            for part in others
        ]
        answers = engine.ask_at_once(self.cluster, [request | options, *beside])
        counts = {key: one for answer in answers for key, one in answer["aggregations"].items()}
        return Page(answers[0]["hits"]["total"]["value"], counts, answers[0]["hits"]["hits"])

    def _hits(self, plan: Plan, **options: Any) -> Hits:
        query = narrowed(plan.unfiltered(ranked=True), plan.search.filter_clauses())
        return engine.hits(
            self.cluster, query=query, sort=_sort(plan), track_total_hits=False, **options
        )

    def _by_relevance(self, plan: Plan, found: Hits, vector: Vector | None) -> Hits:
        if plan.found:
            rank = {position: place for place, position in enumerate(plan.found.positions)}
            return sorted(found, key=lambda hit: rank[hit["sort"][-1]])
        if vector is None:
            return found
        # The window is the same for every page, so pages neither repeat nor skip a paper.
        order = self.reranker.order([hit["sort"] for hit in found[:WINDOW]], vector)
        return [found[place] for place in order] + found[WINDOW:]


def _sort(plan: Plan) -> list[Any]:
    """With no words all scores are equal, and without them the engine can stop early."""
    return [key for key in SORTS[plan.search.sort] if plan.has_words or key != "_score"]


def _positions(hits: Hits) -> list[int]:
    return [hit["sort"][-1] for hit in hits]


def _enough(plan: Plan, wanted: int) -> int:
    """How many hits the application must see to order the first `wanted`."""
    return max(wanted, len(plan.found.positions) if plan.found else WINDOW)
