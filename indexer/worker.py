"""The background work of a running site."""

import time
from collections.abc import Callable, Iterator
from threading import Thread
from typing import NoReturn

from indexer.areas.inferring import Inferrer
from indexer.digesting import Sender
from indexer.embedding import Embedder
from indexer.index import Index
from indexer.job_runner import JobRunner
from indexer.translating import Translator
from papersearch.cluster import Cluster
from papersearch.errors import ModelUnavailable, PapersearchError
from papersearch.store import Store
from papersearch.store.database import Busy
from papersearch.store.vectors import EmbeddingState

PAUSE = 2
REST = 2
MODEL_RETRY, ENDPOINT_RETRY = 600, 60
REPORT_EVERY = 60


class Worker:
    """Runs jobs, sends digests, keeps the index in step, and fills in vectors and areas."""

    def __init__(self, cluster: Cluster, store: Store, report: Callable[[str], None]) -> None:
        self.store, self.report = store, report
        self.index = Index(cluster, store)
        self.jobs = JobRunner(cluster, store, report)
        self.digests = Sender(cluster, store)
        self.embedder = Embedder(cluster.settings, store) if cluster.settings.model else None
        self.inferrer = Inferrer(cluster.settings, store)
        self._filling: Iterator[EmbeddingState] = iter(())
        self._filled_at: tuple[str, int] | None = None
        self._seen_at: tuple[str, int] | None = None
        self._rested = 0
        self._retry_at = self._report_at = 0.0

    def run(self) -> NoReturn:
        # In a thread, so that no import waits for vectors or for the model to download.
        jobs = Thread(target=self.jobs.run, daemon=True)
        jobs.start()
        Thread(target=self.inferrer.run, args=[self.report], daemon=True).start()
        Thread(target=self.digests.run, args=[self.report], daemon=True).start()
        Translator(self.index.cluster.settings, self.store, self.report).start()
        trouble = ""
        while jobs.is_alive():
            until = time.monotonic() + PAUSE
            try:
                self.index.sync()
                if trouble:
                    self.report("The index is up to date again.")
                trouble = ""
                self._compact()
                self._embed(until)
            except PapersearchError as error:
                if str(error) != trouble:
                    self.report(f"{error} Will keep trying.")
                trouble, self._filled_at = str(error), None
            time.sleep(max(0, until - time.monotonic()))
        raise PapersearchError("The worker can no longer run imports; see above.")

    def _compact(self) -> None:
        """Once for each state of the store, when it has rested for a few rounds."""
        position = self.store.position()
        self._rested = self._rested + 1 if position == self._seen_at else 0
        self._seen_at = position
        if self._rested == REST:
            self.index.compact()

    def _embed(self, until: float) -> None:
        if self.embedder is None or time.monotonic() < self._retry_at:
            return
        try:
            with self.store.lock("embedding", wait=False):
                if (position := self.store.position()) != self._filled_at:
                    self._filling, self._filled_at = self.embedder.fill(), position
                for state in self._filling:
                    self._tell(state)
                    if time.monotonic() > until:
                        break
        except Busy:
            self._filled_at = None
        except ModelUnavailable as error:
            self.report(f"{error} Search works meanwhile, by words alone.")
            wait = ENDPOINT_RETRY if self.embedder.settings.embed else MODEL_RETRY
            self._retry_at, self._filled_at = time.monotonic() + wait, None

    def _tell(self, state: EmbeddingState) -> None:
        if state.done == state.total or time.monotonic() > self._report_at:
            self.report(
                f"Vectors for ranking by meaning: {state.done:,} of {state.total:,} papers."
            )
            self._report_at = time.monotonic() + REPORT_EVERY
