"""The commonest authors of the whole library, in memory, so that most of what is typed in the
author box needs no engine."""

import re
import time
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from threading import Lock, Thread

from papersearch.cluster import Cluster
from papersearch.errors import PapersearchError
from papersearch.search import engine
from papersearch.search.facets import FacetValue
from papersearch.store import Store

#: The engines allow 65,535 buckets in an answer.
SIZE = 60_000
#: Seconds. A copy is renewed sooner just after a change, which the index may still be taking in.
LONGEST_KEPT = 300


@dataclass(frozen=True)
class _Copy:
    position: tuple[str, int]
    first_made: float
    made: float
    #: A line for each folded name, the commonest first.
    text: str
    starts: list[int]
    counts: list[int]


class Roster:
    def __init__(self, cluster: Cluster, store: Store) -> None:
        self.cluster, self.store = cluster, store
        self._copy: _Copy | None = None
        self._renewing = Lock()

    def starting_with(self, word: str, size: int) -> list[FacetValue] | None:
        """The names with a word that starts so. None if only the engine can tell."""
        copy, position, now = self._copy, self.store.position(), time.monotonic()
        copy = copy if copy and copy.position == position else None
        is_old = not copy or now - copy.made > min(LONGEST_KEPT, 2 + copy.made - copy.first_made)
        if is_old and self._renewing.acquire(blocking=False):
            Thread(target=self._renew, args=(position, copy), daemon=True).start()
        if not copy:
            return None
        found: dict[int, FacetValue] = {}
        for match in re.finditer(rf"{re.escape(word)}(?<![^\n (-].{{{len(word)}}})", copy.text):
            line = bisect_right(copy.starts, match.start()) - 1
            name = copy.text[copy.starts[line] : copy.starts[line + 1] - 1]
            found[line] = FacetValue(name, copy.counts[line], False)
            if len(found) == size:
                break
        return list(found.values()) if len(found) == size or len(copy.counts) < SIZE else None

    def _renew(self, position: tuple[str, int], old: _Copy | None) -> None:
        started = time.monotonic()
        try:
            with suppress(PapersearchError):
                counting = {"names": {"terms": {"field": "author_keys", "size": SIZE}}}
                answer = engine.ask(self.cluster, aggs=counting, size=0)
                buckets = answer["aggregations"]["names"]["buckets"]
                lines = [f"{bucket['key']}\n" for bucket in buckets]
                self._copy = _Copy(
                    position,
                    old.first_made if old else started,
                    started,
                    "".join(lines),
                    list(accumulate(map(len, lines), initial=0)),
                    [bucket["doc_count"] for bucket in buckets],
                )
            time.sleep(5 * (time.monotonic() - started))  # An import must not keep this busy.
        finally:
            self._renewing.release()
