"""Elasticsearch: search requests, each checked to have been answered by the whole index."""

from collections.abc import Sequence
from typing import Any

from papersearch.engine.cluster import Cluster
from papersearch.errors import EngineUnavailable

Answer = dict[str, Any]


def ask(cluster: Cluster, **body: Any) -> Answer:
    with cluster.reading() as client:
        return _whole(client.search(index=cluster.alias, body=body).body)


def ask_at_once(cluster: Cluster, bodies: Sequence[dict[str, Any]]) -> list[Answer]:
    """The engine gives each request a thread of its own."""
    if len(bodies) == 1:
        return [ask(cluster, **bodies[0])]
    lines = [line for body in bodies for line in ({}, body)]
    with cluster.reading() as client:
        found = client.msearch(
            index=cluster.alias, searches=lines, max_concurrent_searches=len(bodies)
        )
    # A request that failed is sent again alone, which raises its error.
    return [
        ask(cluster, **body) if "error" in answer else _whole(answer)
        for body, answer in zip(bodies, found["responses"], strict=True)
    ]


def _whole(answer: Answer) -> Answer:
    shards = answer["_shards"]
    if answer["timed_out"] or shards["successful"] < shards["total"]:
        raise EngineUnavailable("Part of the index did not answer, so results would be short.")
    return answer


def count(cluster: Cluster, query: dict[str, Any] | None = None) -> int:
    answer = ask(cluster, query=query or {"match_all": {}}, size=0, track_total_hits=True)
    return int(answer["hits"]["total"]["value"])


def hits(cluster: Cluster, **body: Any) -> list[dict[str, Any]]:
    return list(ask(cluster, **body)["hits"]["hits"])


def positions(cluster: Cluster, query: dict[str, Any], most: int) -> dict[int, float]:
    """The best matches' scores by position. No stored field is read, which makes many cheap."""
    bare = {"sort": ["_score", "position"], "stored_fields": "_none_", "track_total_hits": False}
    return {hit["sort"][1]: hit["sort"][0] for hit in hits(cluster, query=query, size=most, **bare)}


def rescored(
    cluster: Cluster, rough: dict[str, Any], window: int, query: dict[str, Any], most: int
) -> dict[int, float] | None:
    """Like `positions`, among the first `window` matches of `rough`. None if it has fewer."""
    found = ask(
        cluster,
        query=rough,
        rescore={"window_size": window, "query": {"rescore_query": query, "query_weight": 0}},
        size=most,
        track_total_hits=window,
        stored_fields="_none_",
        docvalue_fields=["position"],
    )["hits"]
    if found["total"]["value"] < window:
        return None
    return {hit["fields"]["position"][0]: hit["_score"] for hit in found["hits"] if hit["_score"]}


def hits_at(cluster: Cluster, wanted: list[int]) -> list[dict[str, Any]]:
    """The papers at these positions, in the same order."""
    query = {"terms": {"position": wanted}}
    found = hits(cluster, query=query, size=len(wanted), sort=["position"]) if wanted else []
    return sorted(found, key=lambda hit: wanted.index(hit["sort"][0]))
