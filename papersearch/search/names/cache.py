"""The whole library's names or people in memory, so that the author box needs no engine."""

from collections.abc import Iterable
from contextlib import suppress
from threading import Lock, Thread

import numpy as np

from papersearch import engine
from papersearch.db import Store
from papersearch.db.store import Version
from papersearch.engine.cluster import Cluster
from papersearch.errors import PapersearchError
from papersearch.papers import library
from papersearch.papers.names import name_of_person
from papersearch.search.facets import FACETS, Clause, FacetValue
from papersearch.search.names.forms import box_words

#: A library with more papers or names than these has no cache.
MOST_PAPERS, MOST_NAMES = 400_000, 1_000_000
#: The letters of each word that are kept.
LETTERS = 14
#: The engine allows 65,535 buckets in an answer.
_PAGE = 60_000


class _Terms:
    """A facet's terms, the commonest first, and their words in the order of the alphabet."""

    def __init__(self, counts: Iterable[tuple[str, int]], spelt: dict[str, str]) -> None:
        ranked = sorted(counts, key=lambda one: -one[1])
        self._terms = np.array([term for term, _ in ranked], np.dtypes.StringDType())
        self._counts = np.array([count for _, count in ranked], np.int32)
        keys = (name_of_person(term) for term, _ in ranked)
        pairs = (
            (word.encode(), rank)
            for rank, key in enumerate(keys)
            for word in box_words.__wrapped__(spelt.get(key, key))
        )
        table = np.fromiter(pairs, [("word", f"S{LETTERS}"), ("rank", np.int32)])
        order = table["word"].argsort()
        self._words, self._ranks = table["word"][order], table["rank"][order]

    def starting_with(self, word: str, size: int) -> list[FacetValue]:
        start = self._words.searchsorted(word.encode())
        end = self._words.searchsorted(word.encode().ljust(LETTERS, b"\xff"), "right")
        ranks = np.sort(self._ranks[start:end])
        best = ranks[np.diff(ranks, prepend=-1) > 0][:size]
        found = zip(self._terms[best].tolist(), self._counts[best].tolist(), strict=True)
        return [FacetValue(term, count, False) for term, count in found]


class AuthorCache:
    def __init__(self, cluster: Cluster, store: Store, facet: str) -> None:
        self.cluster, self.store, self.field = cluster, store, FACETS[facet].field
        self._held: dict[Version, _Terms | None] = {}
        self._renewing = Lock()

    def starting_with(self, word: str, size: int) -> list[FacetValue] | None:
        """The terms with a word that starts so. None if only the engine can tell."""
        version, held = self.store.version(), self._held
        if version not in held and version.is_indexed and self._renewing.acquire(blocking=False):
            Thread(target=self._renew, args=[version], daemon=True).start()
        terms = held.get(version)
        return terms.starting_with(word, size) if terms else None

    def _renew(self, version: Version) -> None:
        try:
            with suppress(PapersearchError):
                is_small = engine.count(self.cluster) <= MOST_PAPERS
                self._held = {version: self._read() if is_small else None}
        finally:
            self._renewing.release()

    def _read(self) -> _Terms | None:
        counts: list[tuple[str, int]] = []
        paging: Clause = {"size": _PAGE, "sources": [{"term": {"terms": {"field": self.field}}}]}
        while len(counts) < MOST_NAMES:
            answer = engine.ask(self.cluster, aggs={"names": {"composite": paging}}, size=0)
            page = answer["aggregations"]["names"]
            counts += [(bucket["key"]["term"], bucket["doc_count"]) for bucket in page["buckets"]]
            if len(page["buckets"]) < _PAGE:
                with self.store.reading() as connection:
                    spelt = library.spellings_with(connection, "äöüÄÖÜ")
                return _Terms(counts, spelt)
            paging["after"] = page["after_key"]
        return None
