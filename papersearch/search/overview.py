"""The picture of a search: where its papers fall, and the terms that set them apart."""

from dataclasses import dataclass, replace
from typing import Any

from papersearch.folding import HAS_CJK
from papersearch.search import engine, facets, phrases
from papersearch.search.engine.clauses import Words
from papersearch.search.facets import FACETS, Clause
from papersearch.search.names import authors
from papersearch.search.parameters import Search
from papersearch.search.plans import Plan
from papersearch.search.searcher import Searcher

BARS = {"area": 20, "subarea": 15, "author": 15, "venue": 15, "year": 30}
TERMS = 15
#: Terms are drawn from this many papers, then counted in all of them.
SAMPLE = 300
CANDIDATES = 40
#: How many times commoner a term must be among the matches than in the library.
MIN_LIFT = 1.5


@dataclass(frozen=True)
class Bar:
    value: str | int
    count: int
    #: The search for the papers that the bar counts.
    search: Search


@dataclass(frozen=True)
class Overview:
    total: int
    #: The facets by name, and "term".
    charts: dict[str, list[Bar]]
    #: False when the search finds most of the library; its terms are then the commonest ones.
    distinctive: bool

    def to_json(self) -> dict[str, Any]:
        charts = {
            name: [
                {"value": bar.value, "count": bar.count, "search": bar.search.query_string()}
                for bar in bars
            ]
            for name, bars in self.charts.items()
        }
        return {"total": self.total, "distinctive": self.distinctive, "charts": charts}


def overview(searcher: Searcher, search: Search) -> Overview:
    search = replace(search, page=1)
    plan = searcher.plan(search)
    matching = plan.matching()
    shuffled = {
        "query": matching,
        "functions": [{"random_score": {"seed": 1, "field": "position"}}],
    }
    answer = engine.ask(
        searcher.cluster,
        query={"function_score": shuffled | {"boost_mode": "replace"}},
        aggs={name: _counting(name, search) for name in BARS},
        size=SAMPLE,
        _source=["heading", "abstract", "keywords"],
        track_total_hits=True,
    )
    charts = {}
    for name in BARS:
        values = facets.read_counts(name, answer["aggregations"], {})
        values = authors.spelt(searcher.store, values) if name == "author" else values
        charts[name] = [Bar(v.value, v.count, _narrowed(plan, name, v.value)) for v in values]
    total = answer["hits"]["total"]["value"]
    share = total / max(1, engine.count(searcher.cluster))
    distinctive = share < 0.5
    sample = [hit["_source"] for hit in answer["hits"]["hits"]]
    candidates = _candidates(search, sample, with_words=distinctive)
    counted = _counted(searcher, matching, candidates)
    if distinctive:
        lifted = {term: n / everywhere / share for term, (n, everywhere) in counted.items()}
        scores = {t: counted[t][0] * (lift - 1) for t, lift in lifted.items() if lift >= MIN_LIFT}
    else:
        scores = {term: float(count) for term, (count, _) in counted.items()}
    best = sorted(scores, key=lambda term: -scores[term])[:TERMS]
    bars = [Bar(term, counted[term][0], search.narrowed("term", term)) for term in best]
    charts["term"] = sorted(bars, key=lambda bar: -bar.count)
    return Overview(total, charts, distinctive)


def _counting(name: str, search: Search) -> Clause:
    facet = FACETS[name]
    order = {"order": facet.order} if facet.order else {}
    return {"terms": {"field": facet.counted_in(search.with_inferred), "size": BARS[name], **order}}


def _narrowed(plan: Plan, name: str, value: str | int) -> Search:
    """A plain filter, unless that would find papers beyond those that the bar counts."""
    search = plan.search
    chosen = facets.terms_of(name, search.filters)
    if (plan.found and not plan.found.is_whole) or (
        chosen and FACETS[name].term(str(value)) not in chosen
    ):
        return search.narrowed(name, value)
    return replace(search, filters={**search.filters, name: (str(value),)})


def _candidates(search: Search, sample: list[dict[str, Any]], *, with_words: bool) -> list[str]:
    """Lone words are of use only beside the library's counts; the commonest say nothing."""
    papers = (
        (f"{paper['heading']}. {(paper.get('abstract') or '')[:2000]}", paper.get("keywords", ()))
        for paper in sample
    )
    found = [term for term in phrases.recurring(papers) if len(term) <= 60]
    found = [term for term in found if not _echoes(term, search.q)]
    longer = [term for term in found if " " in term or HAS_CJK.match(term)][:CANDIDATES]
    words = [term for term in found if " " not in term and not HAS_CJK.match(term)]
    return longer + words[: CANDIDATES * 2 * with_words]


def _echoes(term: str, query: str) -> bool:
    """Whether `term` is a part of the query, or the query's own phrase with a word around it."""
    asked, words = (set(phrases.key(text.replace('"', " ")).split()) for text in (query, term))
    return words <= asked or (len(asked) > 1 and asked <= words)


def _counted(searcher: Searcher, matching: Clause, terms: list[str]) -> dict[str, tuple[int, int]]:
    """For each term, its papers among the matches and in the whole library."""
    if not terms:
        return {}
    quoted = [Words().quoted(term) for term in terms]

    def counts(query: Clause) -> list[int]:
        each = {"terms": {"filters": {"filters": quoted}}}
        answer = engine.ask(searcher.cluster, query=query, aggs=each, size=0)
        return [bucket["doc_count"] for bucket in answer["aggregations"]["terms"]["buckets"]]

    counted = zip(terms, counts(matching), counts({"match_all": {}}), strict=True)
    return {term: (here, max(here, everywhere)) for term, here, everywhere in counted if here > 1}
