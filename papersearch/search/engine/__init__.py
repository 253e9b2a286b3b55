"""One search request, and the check that all of the index answered it."""

from typing import Any

from papersearch.cluster import Cluster
from papersearch.errors import EngineUnavailable

Answer = dict[str, Any]


def ask(cluster: Cluster, **body: Any) -> Answer:
    with cluster.reading() as client:
        answer: Answer = client.search(index=cluster.alias, body=body).body
    shards = answer["_shards"]
    if answer["timed_out"] or shards["successful"] < shards["total"]:
        raise EngineUnavailable("Part of the index did not answer, so results would be short.")
    return answer


def count(cluster: Cluster, query: dict[str, Any] | None = None) -> int:
    answer = ask(cluster, query=query or {"match_all": {}}, size=0, track_total_hits=True)
    return int(answer["hits"]["total"]["value"])
