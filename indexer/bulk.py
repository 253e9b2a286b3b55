"""Sends papers to one index in bulk."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import orjson
from elasticsearch import ApiError

from papersearch.cluster import Cluster, cause_of
from papersearch.errors import EngineUnavailable
from papersearch.search.engine.document import to_document
from papersearch.store.papers import PaperRow

#: The engine gives one thread to each request. Two leave a larger one cores for searching.
SENDERS = 2
#: Seconds to wait before each retry of what the engine rejected with 429.
BACKOFF = (0.25, 0.5, 1, 2, 4, 8)


def push(cluster: Cluster, index: str, batches: Iterable[Sequence[PaperRow]]) -> Iterator[int]:
    """Yield each batch's size once the engine has it. The next is prepared meanwhile."""
    with ThreadPoolExecutor(SENDERS) as senders:
        sending: deque[Future[int]] = deque()
        for batch in batches:
            actions = [_action(row) for row in batch]
            if len(sending) == SENDERS:
                yield sending.popleft().result()
            sending.append(senders.submit(_send, cluster, index, actions))
        yield from (sent.result() for sent in sending)


def _action(row: PaperRow) -> bytes:
    # A slow engine may still carry out a request that we gave up on, and after a newer one.
    target = {"_id": row.id, "version": row.revision, "version_type": "external_gte"}
    if row.paper is None:
        return orjson.dumps({"delete": target}) + b"\n"
    document = orjson.dumps(to_document(row.paper, row.position))
    return b"%s\n%s\n" % (orjson.dumps({"index": target}), document)


def _send(cluster: Cluster, index: str, actions: list[bytes]) -> int:
    waiting = _rejected(cluster, index, actions)
    for pause in BACKOFF:
        if not waiting:
            break
        time.sleep(pause)
        waiting = _rejected(cluster, index, waiting)
    if waiting:
        raise EngineUnavailable(
            "The search engine is overloaded: it answered 429 {n} times.", n=len(BACKOFF) + 1
        )
    return len(actions)


def _rejected(cluster: Cluster, index: str, actions: list[bytes]) -> list[bytes]:
    """Send `actions`, and return those worth sending again."""
    with cluster.writing() as client:
        try:
            answer = client.bulk(
                index=index,
                operations=b"".join(actions),  # type: ignore[arg-type]
                filter_path="errors,items.*.status,items.*.error",
            )
        except ApiError as error:
            if error.status_code == 429:
                return actions
            raise
    again = []
    for action, item in zip(actions, answer["items"], strict=True):
        (outcome,) = item.values()
        if "error" not in outcome:
            continue
        kind, reason = cause_of(outcome["error"])
        if kind == "version_conflict_engine_exception":
            continue
        if kind == "cluster_block_exception":
            raise EngineUnavailable(
                "The search engine blocks writes, as it does when its disk is full ({detail}). "
                "Free some space or lift the block.",
                detail=reason,
            )
        if outcome["status"] not in (429, 503):
            raise EngineUnavailable("The search engine refused a paper: {detail}.", detail=reason)
        again.append(action)
    return again
