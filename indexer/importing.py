"""An import: what the readers yield goes through the merger into the store."""

from itertools import islice

from indexer.merging import merge
from indexer.reading import Reading
from papersearch.progress import SILENT, Progress
from papersearch.store import Store, imports
from papersearch.store.imports import Counts, Status

BATCH = 1000


def run_import(store: Store, reading: Reading, progress: Progress = SILENT) -> Counts:
    """Store what `reading` yields, a batch to a transaction. The index is left to the caller."""
    progress.step("Reading")
    sightings = iter(reading)
    counts = Counts()
    import_id = None
    while batch := list(islice(sightings, BATCH)):
        with store.change() as change:
            if import_id is None:
                name = ", ".join(source.name for source in reading.sources)
                import_id = imports.begin(change.connection, name, reading.venue, reading.year)
            merged = merge(change, import_id, batch)
            imports.add_counts(change.connection, import_id, merged)
        counts += merged
        progress.step("Storing", counts.added + counts.enriched + counts.unchanged)
    skipped = Counts(skipped=reading.skipped)
    if import_id is not None:
        with store.writing() as connection:
            imports.add_counts(connection, import_id, skipped)
            imports.set_status(connection, import_id, Status.DONE)
    return counts + skipped
