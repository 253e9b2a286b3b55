"""What to offer when a query finds little: related papers, or another query."""

from dataclasses import replace

from papersearch.cluster import Cluster
from papersearch.encoder import Vector
from papersearch.search.chinese.glossary import english_key, neighbours
from papersearch.search.engine.compiler import compile_query
from papersearch.search.ordering import Page
from papersearch.search.plans import Plan
from papersearch.search.query import spelling
from papersearch.search.query.interpretation import Interpretation
from papersearch.search.query.parser import Not
from papersearch.search.ranking.related import related
from papersearch.search.ranking.reranking import Reranker

_NO_QUOTES = str.maketrans(dict.fromkeys('"“”「」『』', " "))


def related_positions(
    cluster: Cluster, reranker: Reranker, plan: Plan, page: Page, vector: Vector | None
) -> list[int]:
    """Exclusions, years and fields hold for related papers too. Their words need not."""
    search, meaning = plan.search, plan.meaning
    if vector is None and english_key(meaning.text(translated=True)) not in neighbours():
        return []
    firm = [
        node
        for node in meaning.conditions
        if isinstance(node, Not) or not replace(meaning, conditions=(node,)).topic_terms
    ]
    filters = [
        *compile_query(Interpretation(meaning.glossary, conditions=tuple(firm))).conditions,
        *search.filter_clauses(),
        *search.narrowings(),
        *search.restriction.clauses(),
    ]
    matching = plan.wordings[0].compiled.matching
    matches = None if search.has_conditions else page.by_words
    return related(cluster, meaning, matching, filters, reranker.matrix(), vector, matches)


def other_query(cluster: Cluster, plan: Plan, *, is_dead_end: bool) -> str | None:
    """The query respelt, or else without the quotes that keep Chinese from being translated."""
    query, meaning = plan.search.q, plan.meaning
    if respelt := spelling.corrected(cluster, query, meaning, wary=not is_dead_end):
        return respelt
    quotes_chinese = any(term.quoted and not term.text.isascii() for term in meaning.wanted_terms)
    return " ".join(query.translate(_NO_QUOTES).split()) if is_dead_end and quotes_chinese else None
