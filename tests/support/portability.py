"""Objections to requests that are well typed, yet fail on one engine or need a paid licence."""

MAX_WINDOW = 10_000
ID_SORT = "Elasticsearch cannot sort or aggregate on _id; use the id field"


def _without(*keys, because="OpenSearch refuses it"):
    def rule(value):
        return (f"{key} is ruled out: {because}" for key in keys if key in value)

    return rule


def _never(reason):
    return lambda _: iter([reason])


def _sort_key(key):
    if "_id" in ([key] if isinstance(key, str) else key):
        yield ID_SORT


def _aggregation(container):
    if any(isinstance(part, dict) and part.get("field") == "_id" for part in container.values()):
        yield ID_SORT


def _search(body):
    yield from _without("knn", "retriever", "rank", "runtime_mappings")(body)
    if "rescore" in body and "collapse" in body:
        yield "OpenSearch cannot rescore collapsed hits"
    by_score = ("_score", {"_score": "desc"}, {"_score": {"order": "desc"}})
    sort = body.get("sort", "_score")
    if "rescore" in body and not any(sort in (key, [key]) for key in by_score):
        yield "rescore allows no sort but by score"
    if body.get("from", 0) + body.get("size", 10) > MAX_WINDOW:
        yield f"from + size is over {MAX_WINDOW}"


def _query(container):
    yield from _without("knn", "sparse_vector", "semantic", "rule")(container)
    yield from _without("query_string", because="typed text would be read as syntax")(container)


def parameter_objections(parameters):
    if any(key.partition(":")[0] == "_id" for key in parameters.get("sort", "").split(",")):
        yield ID_SORT


#: By the name of the type in the specification.
RULES = {
    "_global.search.Request": _search,
    "_global.search._types.SearchRequestBody": _search,
    "_global.search._types.Highlight": _without("max_analyzed_offset"),
    "_global.search._types.HighlightField": _without("max_analyzed_offset"),
    "_types.SortCombinations": _sort_key,
    "_types.aggregations.AggregationContainer": _aggregation,
    "_types.analysis.SynonymGraphTokenFilter": _without("synonyms_set"),
    "_types.analysis.SynonymTokenFilter": _without("synonyms_set"),
    "_types.mapping.DenseVectorProperty": _never("OpenSearch has no dense_vector"),
    "_types.mapping.FlattenedProperty": _never("OpenSearch has no flattened"),
    "_types.query_dsl.CombinedFieldsQuery": _without(
        "zero_terms_query", "auto_generate_synonyms_phrase_query"
    ),
    "_types.query_dsl.QueryContainer": _query,
}
