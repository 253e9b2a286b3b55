"""Source records: where each was seen, and which pairs of them are in question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

import orjson
from sqlalchemy import Connection, or_, select

from papersearch.paper import Paper, Record
from papersearch.store.rows import in_chunks, replace_rows
from papersearch.store.schema import imports, pairs, records, sightings


class PairState(StrEnum):
    DOUBTFUL = "doubtful"
    JOINED = "joined"
    APART = "apart"


@dataclass(frozen=True, slots=True)
class Pair:
    earlier: int
    later: int
    state: PairState
    reason: str = ""
    #: Who made the ruling, and when.
    member_id: int | None = None
    decided_at: str | None = None


@dataclass(frozen=True, slots=True)
class RecordRow:
    id: int
    paper_id: str
    first_paper_id: str
    record: Record


@dataclass(frozen=True, slots=True)
class Origin:
    """Which import gave a record. `gave` names the paper's fields that have its values."""

    record_id: int
    import_id: int
    imported_at: str
    file: str
    line: int
    gave: tuple[str, ...]
    record: Record


_CREDITED = ("title", "authors", "abstract", "area", "venue", "year", "url", "doi", "decision")


def of_papers(connection: Connection, paper_ids: Sequence[str]) -> Iterator[RecordRow]:
    columns = select(records.c.id, records.c.paper_id, records.c.first_paper_id, records.c.data)
    for chunk in in_chunks(paper_ids):
        query = columns.where(records.c.paper_id.in_(chunk)).order_by(records.c.id)
        for id, paper_id, first_paper_id, data in connection.execute(query):
            yield RecordRow(id, paper_id, first_paper_id, Record.from_json(orjson.loads(data)))


def origins(connection: Connection, paper: Paper) -> list[Origin]:
    query = (
        select(records.c.id, records.c.data, imports.c.started_at, sightings)
        .select_from(records.join(sightings).join(imports))
        .where(records.c.paper_id == paper.id)
        .order_by(sightings.c.import_id, records.c.id)
    )
    found = []
    for row in connection.execute(query):
        record = Record.from_json(orjson.loads(row.data))
        given = (name for name in _CREDITED if getattr(record, name))
        gave = tuple(name for name in given if getattr(record, name) == getattr(paper.record, name))
        found.append(
            Origin(row.id, row.import_id, row.started_at, row.file, row.line, gave, record)
        )
    return found


def rulings(connection: Connection, record_ids: Sequence[int]) -> Iterator[Pair]:
    """What people have decided about pairs that involve these records."""
    for chunk in in_chunks(record_ids):
        involved = or_(pairs.c.earlier.in_(chunk), pairs.c.later.in_(chunk))
        query = select(pairs).where(involved, pairs.c.state != PairState.DOUBTFUL)
        for earlier, later, state, *rest in connection.execute(query):
            yield Pair(earlier, later, PairState(state), *rest)


def save_pairs(connection: Connection, new: Sequence[Pair]) -> None:
    rows = [(p.earlier, p.later, p.state.value, p.reason, p.member_id, p.decided_at) for p in new]
    replace_rows(connection, pairs, rows)
