"""What an import would do, found by merging its records in a transaction that is rolled back."""

import random
from collections.abc import Sequence
from dataclasses import replace

from indexer import readers
from indexer.merging.merger import Merger
from indexer.merging.profile import Profile
from indexer.readers import Source
from indexer.reading import Reading, Sighting
from papersearch.errors import InputError
from papersearch.paper import Record
from papersearch.progress import SILENT, Progress
from papersearch.store import Store, schema
from papersearch.store.imports import Counts, Status
from papersearch.store.jobs import Options, Preview

#: The most records that are tried. The write lock is held meanwhile.
SAMPLE = 1000
EXAMPLES = 3
REMARKS = 50


def preview(store: Store, source: Source, options: Options, progress: Progress = SILENT) -> Preview:
    """Raises `InputError` for a file that is refused, or in which nothing can be read."""
    remarks = _Remarks()
    reading = Reading([source], remarks.add, options.venue, options.year, options.columns)
    chance = random.Random(0)
    sample: list[Sighting] = []
    examples: list[Record] = []
    total = 0
    for total, sighting in enumerate(reading, 1):
        if total <= EXAMPLES:
            examples.append(sighting.record)
        if total <= SAMPLE:
            sample.append(sighting)
        elif (place := chance.randrange(total)) < SAMPLE:
            sample[place] = sighting
        if total % 2000 == 0:
            progress.step("Reading", total)
    if reading.failed_files or not total:
        raise InputError("\n".join(dict.fromkeys([remarks.last, *remarks.first[:3]])))
    tried = _rehearsed(store, sample)
    added = tried.added * total // len(sample)
    enriched = tried.enriched * total // len(sample)
    return Preview(
        format=readers.format_name(replace(source, columns=options.columns)),
        total=total,
        tried=len(sample),
        counts=Counts(added, enriched, total - added - enriched, reading.skipped),
        remarks=tuple(remarks.first),
        more_remarks=remarks.count - len(remarks.first),
        examples=tuple(examples),
    )


class _Remarks:
    """A file may have a fault on each of a million lines."""

    def __init__(self) -> None:
        self.first: list[str] = []
        self.last = ""
        self.count = 0

    def add(self, remark: str) -> None:
        # A remark may quote the very bytes that could not be read.
        text = remark[:600].replace("\0", "").replace("\n", " ")
        self.last = text.encode(errors="replace").decode()
        self.count += 1
        if self.count <= REMARKS:
            self.first.append(self.last)


def _rehearsed(store: Store, sample: Sequence[Sighting]) -> Counts:
    batch = [(sighting, Profile(sighting.record)) for sighting in sample]
    for _, profile in batch:
        _ = profile.fingerprint, profile.keys  # The slow part, done before the lock is taken.
    with store.change() as change:
        # Number 0 is no import's, and unlike a new number leaves no gap in PostgreSQL's sequence.
        trial = {"id": 0, "name": "", "status": Status.UNFINISHED, "started_at": ""}
        change.connection.execute(schema.imports.insert().values(trial))
        counts = Merger(change).merge(0, batch)
        change.connection.rollback()
    return counts
