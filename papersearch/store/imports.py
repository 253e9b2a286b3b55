"""The history of imports."""

from dataclasses import asdict, dataclass
from enum import StrEnum

from sqlalchemy import Connection, Row, select

from papersearch.errors import NotFound
from papersearch.store import clock
from papersearch.store.schema import imports


class Status(StrEnum):
    UNFINISHED = "unfinished"
    DONE = "done"
    UNDOING = "partly undone"
    UNDONE = "undone"


@dataclass(frozen=True)
class Counts:
    """Records that made a new paper, changed one, changed nothing, or could not be read."""

    added: int = 0
    enriched: int = 0
    unchanged: int = 0
    skipped: int = 0

    @property
    def read(self) -> int:
        return self.added + self.enriched + self.unchanged

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(**{name: n + getattr(other, name) for name, n in asdict(self).items()})


@dataclass(frozen=True)
class Import:
    id: int
    name: str
    venue: str | None
    year: int | None
    status: Status
    started_at: str
    counts: Counts


def begin(connection: Connection, name: str, venue: str | None, year: int | None) -> int:
    """The number of a new import, or of the same one that was cut short."""
    same = select(imports.c.id).filter_by(
        name=name, venue=venue, year=year, status=Status.UNFINISHED
    )
    if unfinished := connection.scalar(same):
        return int(unfinished)
    new = imports.insert().values(
        name=name, venue=venue, year=year, status=Status.UNFINISHED, started_at=clock.now()
    )
    return int(connection.execute(new.returning(imports.c.id)).scalar_one())


def add_counts(connection: Connection, import_id: int, counts: Counts) -> None:
    totals = {name: imports.c[name] + count for name, count in asdict(counts).items()}
    connection.execute(imports.update().where(imports.c.id == import_id).values(totals))


def finish(connection: Connection, import_id: int, counts: Counts) -> None:
    """`counts` are the last run's, in which the work of earlier runs showed as unchanged."""
    total = get(connection, import_id).counts
    unchanged = max(0, counts.read - total.added - total.enriched)
    done = imports.update().values(status=Status.DONE, unchanged=unchanged, skipped=counts.skipped)
    connection.execute(done.where(imports.c.id == import_id))


def set_status(connection: Connection, import_id: int, status: Status) -> None:
    connection.execute(imports.update().where(imports.c.id == import_id).values(status=status))


def history(connection: Connection) -> list[Import]:
    return [_import(row) for row in connection.execute(select(imports).order_by(imports.c.id))]


def get(connection: Connection, import_id: int) -> Import:
    for row in connection.execute(select(imports).where(imports.c.id == min(import_id, 2**31 - 1))):
        return _import(row)
    raise NotFound(f"There is no import {import_id}. `papersearch imports list` shows them all.")


def _import(row: Row[*tuple[object, ...]]) -> Import:
    counts = Counts(row.added, row.enriched, row.unchanged, row.skipped)
    return Import(row.id, row.name, row.venue, row.year, Status(row.status), row.started_at, counts)
