"""Imports, and their undoing. Both change only the store; the index is left to the caller."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import islice, repeat

from indexer.merging.merger import Merger
from indexer.merging.profile import Profile
from indexer.merging.regrouping import withdraw
from indexer.reading import Reading, Sighting
from papersearch import traffic
from papersearch.errors import BadParameter
from papersearch.progress import SILENT, Progress
from papersearch.store import Store, imports
from papersearch.store.imports import Counts, Status

#: A commit rewrites much of each SQL index, so a long import goes on to larger batches.
BATCH, LARGE_BATCH, LARGEST_BATCH = 1000, 5000, 25_000
#: After this many records, a batch is committed early if another writer is waiting.
STEP = 100


def run_import(
    store: Store,
    reading: Reading,
    progress: Progress = SILENT,
    *,
    if_long: Callable[[], None] | None = None,
    member_id: int | None = None,
) -> Counts:
    """Store what `reading` yields, a batch to a transaction.

    If an import of the same files was cut short, this one continues it under its number.
    `if_long` is called once it is clear that there is more than one batch.
    """
    progress.step("Reading")
    names = [source.name for source in reading.sources]
    name = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
    sightings = iter(reading)
    counts = Counts()
    import_id, step = None, STEP
    with import_lock(store, name):
        batch: list[tuple[Sighting, Profile]] = []
        for _ in traffic.yielding(store.home, repeat(None)):
            if not (batch := batch or _next_batch(sightings, _batch_size(store, counts.read))):
                break
            with store.change() as change:
                connection = change.connection
                import_id = import_id or imports.begin(
                    connection, name, reading.venue, reading.year, member_id
                )
                merged = Counts()
                while batch and not (merged.read and store.is_wanted()):
                    merger = Merger(change)
                    merged += merger.merge(import_id, batch[:step])
                    del batch[:step]
                    # Each step reads its papers' records again, so it must be worth that.
                    step = max(STEP, merger.largest)
                imports.add_counts(connection, import_id, merged)
            counts += merged
            store.give_way()
            if if_long and counts.read == BATCH:
                if_long()
            progress.step("Storing", counts.read)
        counts += Counts(skipped=reading.skipped)
        if import_id:
            with store.writing() as connection:
                imports.finish(connection, import_id, counts, next(iter(reading.failures), None))
    return counts


def undo_import(
    store: Store, import_id: int, progress: Progress = SILENT, member_id: int | None = None
) -> None:
    """Leave the papers as they would be without this import. If cut short, run it again."""
    with store.reading() as connection:
        undone = imports.get(connection, import_id)
    if undone.status is Status.UNDONE:
        raise BadParameter("Import {number} has already been undone.", number=import_id)
    with import_lock(store, undone.name):
        done = 0
        while True:
            with store.change() as change:
                count = withdraw(change, import_id, STEP)
                status = Status.UNDOING if count == STEP else Status.UNDONE
                imports.set_status(change.connection, import_id, status)
                imports.set_undoer(change.connection, import_id, member_id)
            if status is Status.UNDONE:
                return
            store.give_way()
            done += count
            progress.step("Undoing", done, max(done, undone.counts.read))


def _batch_size(store: Store, done: int) -> int:
    if done and traffic.is_busy(store.home):
        return STEP
    return BATCH if done < 10 * BATCH else min(max(done // 20, LARGE_BATCH), LARGEST_BATCH)


def _next_batch(sightings: Iterator[Sighting], size: int) -> list[tuple[Sighting, Profile]]:
    return [(seen, Profile(seen.record)) for seen in islice(sightings, size)]


def import_lock(store: Store, name: str) -> AbstractContextManager[None]:
    """Imports of different files run side by side; those of the same files take turns."""
    return store.lock(f"import-{zlib.crc32(name.encode()) % 4096}")
