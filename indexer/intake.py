"""Makes one import of what the sources give, and keeps count of what they fail to give."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

from sqlalchemy import Connection

from indexer.importing import BATCH, import_lock
from indexer.merging.merger import Merger
from indexer.merging.profile import Profile
from indexer.readers import Problem
from indexer.reading import Sighting
from indexer.sources.session import Download, Failure, Outcome
from papersearch.errors import InputError
from papersearch.messages import Message
from papersearch.paper import Record
from papersearch.progress import Progress
from papersearch.store import Store, imports, jobs
from papersearch.store.imports import Counts
from papersearch.store.jobs import Job, Preview, State

EXAMPLES = 3
SHOWN = 50

Batch = list[tuple[Sighting, Profile]]


@dataclass
class Intake(Progress):
    """It passes progress on, and keeps the remarks for a job's page."""

    store: Store
    name: str
    progress: Progress
    #: The job that it works for, if any. It ends that job's step in its own last transaction.
    job: Job | None = None
    counts: Counts = field(default_factory=Counts)
    import_id: int | None = None
    _names_by_cause: dict[str, list[str]] = field(default_factory=dict)
    _remarks: list[str] = field(default_factory=list)
    _more_remarks: int = 0
    _examples: list[Record] = field(default_factory=list)

    def step(self, label: str, done: int | None = None, total: int | None = None) -> None:
        self.progress.step(label, done, total)

    def note(self, message: str) -> None:
        self.progress.note(message)
        if len(self._remarks) < SHOWN:
            self._remarks.append(message)
        else:
            self._more_remarks += 1

    @property
    def failures(self) -> list[str]:
        """What did not arrive, a line for each cause."""
        lines: list[str] = []
        for cause, names in self._names_by_cause.items():
            shown = [*names[:SHOWN], *["…"][: len(names) > SHOWN]]
            is_named = len(names) == 1 and cause.startswith(names[0])
            lines.append(cause if is_named else Message("{names}: {why}", names=shown, why=cause))
        return lines

    @contextmanager
    def opened(self) -> Iterator[set[str]]:
        """Continue the import of this name that was cut short, if any. Yields the names of the
        downloads that it has records of."""
        with import_lock(self.store, self.name):
            with self.store.reading() as connection:
                self.import_id = imports.unfinished(connection, self.name)
                stored = imports.files(connection, self.import_id) if self.import_id else set()
            yield stored

    def take(self, outcome: Outcome, *, counting: bool = True) -> None:
        if isinstance(outcome, Failure):
            self._names_by_cause.setdefault(outcome.cause, []).append(outcome.name)
            return
        done = 0
        for batch in self.batches(outcome):
            self.merge(batch)
            if counting:
                self.step("Storing", done := done + len(batch), outcome.total)

    def batches(self, download: Download) -> Iterator[Batch]:
        sightings = self._sightings(download)
        while batch := [(seen, Profile(seen.record)) for seen in islice(sightings, BATCH)]:
            yield batch

    def merge(self, batch: Batch) -> None:
        with self.store.change() as change:
            connection, job = change.connection, self.job
            import_id = self.import_id or imports.begin(
                connection, self.name, None, None, job.member_id if job else None
            )
            if job:
                jobs.update(connection, job.id, import_id=import_id)
            merged = Merger(change).merge(import_id, batch)
            imports.add_counts(connection, import_id, merged)
        self.import_id, self.counts = import_id, self.counts + merged
        self._examples += [seen.record for seen, _ in batch[: EXAMPLES - len(self._examples)]]

    def finish(self, connection: Connection) -> None:
        failures = self.failures
        if self.import_id:
            imports.finish(connection, self.import_id, self.counts, next(iter(failures), None))
        if self.job:
            report = Preview(
                format="",
                total=self.counts.read,
                tried=self.counts.read,
                counts=self.counts,
                remarks=tuple(self._remarks),
                more_remarks=self._more_remarks,
                examples=tuple(self._examples),
                failures=tuple(failures[:SHOWN]),
            )
            nothing = State.FAILED if failures else State.DONE
            state = State.INDEXING if self.import_id else nothing
            jobs.update(connection, self.job.id, import_id=self.import_id)
            jobs.advance(connection, self.job.id, State.STORING, state, preview=report)

    def _sightings(self, download: Download) -> Iterable[Sighting]:
        try:
            for item in download.items:
                if isinstance(item, Problem):
                    self.counts += Counts(skipped=1)
                    self.note(_skipped(download, item))
                else:
                    yield Sighting(item.record, download.name, item.line)
        except InputError as error:
            self.take(Failure(download.name, error.message))


def _skipped(download: Download, problem: Problem) -> Message:
    return Message(
        "{name}, at {at}: {why}.", name=download.name, at=problem.line, why=problem.cause
    )
