"""Fills in the sentence vectors, after the papers are already searchable."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from zlib import crc32

import numpy as np

from papersearch.encoder import Encoder, download
from papersearch.errors import ModelUnavailable
from papersearch.markup import plain
from papersearch.paper import Paper
from papersearch.progress import SILENT, Progress
from papersearch.search.ranking.matrix import Matrix
from papersearch.settings import Settings
from papersearch.store import Store, papers, vectors
from papersearch.store.rows import in_chunks
from papersearch.store.vectors import EmbeddingState, VectorRow

BATCH = 32


class Embedder:
    def __init__(self, settings: Settings, store: Store, progress: Progress = SILENT) -> None:
        if settings.model is None:
            raise ModelUnavailable("PAPERSEARCH_MODEL is off, so there are no vectors to compute.")
        self.settings, self.model = settings, settings.model
        self.store = store
        self.progress = progress

    def fill(self) -> Iterator[EmbeddingState]:
        """Yields after each stored batch. Stopping at any point loses at most one batch."""
        _, revision = self.store.position()
        with self.store.reading() as connection:
            missing = vectors.missing(connection, self.model)
            total = papers.count(connection)
        state = EmbeddingState(self.model, total - len(missing), total)
        self._publish(state)
        for ids in in_chunks(missing, BATCH):
            try:
                rows = self._compute(list(ids), revision)
            except ModelUnavailable as error:
                self._publish(replace(state, trouble=str(error)))
                raise
            state = replace(state, done=state.done + len(ids))
            with self.store.writing() as connection:
                # A restore may have replaced the papers meanwhile.
                present = papers.load(connection, ids)
                vectors.save(connection, [row for row in rows if row.paper_id in present])
                vectors.set_state(connection, state)
            self.progress.step("Computing vectors", state.done, state.total)
            yield state
        # Here, so that no search has to do it.
        Matrix(self.store, self.model, self.settings.home).snapshot(patiently=True)

    @cached_property
    def _encoder(self) -> Encoder:
        download(self.settings, self.progress)
        return Encoder(self.settings)

    def _compute(self, ids: list[str], revision: int) -> list[VectorRow]:
        with self.store.reading() as connection:
            found = [row.paper for row in papers.load(connection, ids).values() if row.paper]
            old = vectors.rows(connection, ids)
        encoder = self._encoder

        def row(paper: Paper) -> VectorRow:
            title = paper.heading if paper.record.title else ""
            abstract = plain(paper.record.abstract or "")
            text_hash = crc32(f"{title}\n{abstract}".encode())
            before = old.get(paper.id)
            if before and (before.model, before.text_hash) == (self.model, text_hash):
                return replace(before, revision=revision)
            vector = encoder.encode_paper(title, abstract)
            packed = None if vector is None else vector.astype(np.dtype("<f2")).tobytes()
            return VectorRow(paper.id, self.model, revision, text_hash, packed)

        # A paper to a core is faster than all cores on one paper.
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(row, found))

    def _publish(self, state: EmbeddingState) -> None:
        with self.store.writing() as connection:
            vectors.set_state(connection, state)
