"""Records become papers."""

import base64
import hashlib
from collections.abc import Sequence

import orjson
from sqlalchemy import func, select

from indexer.reading import Sighting
from papersearch.paper import Appearance, Paper, Record
from papersearch.store import Change, papers
from papersearch.store.database import upsert
from papersearch.store.imports import Counts
from papersearch.store.schema import records, sightings


def fingerprint(record: Record) -> str:
    data = {key: value for key, value in record.to_json().items() if value}
    data["abstract"] = "".join((record.abstract or "").split())
    digest = hashlib.sha256(orjson.dumps(data, option=orjson.OPT_SORT_KEYS)).digest()
    return base64.b32encode(digest[:15]).decode().lower()


def merge(change: Change, import_id: int, batch: Sequence[Sighting]) -> Counts:
    connection = change.connection
    seen = {fingerprint(sighting.record): sighting for sighting in batch}
    known = select(records.c.fingerprint, records.c.id).where(records.c.fingerprint.in_(seen))
    ids = dict(connection.execute(known).all())
    last = connection.scalar(select(func.max(records.c.id))) or 0
    new = [mark for mark in seen if mark not in ids]
    rows = []
    for position, mark in enumerate(new, last + 1):
        ids[mark] = position
        record = seen[mark].record
        at = (Appearance(record.venue, record.year),) if record.venue or record.year else ()
        paper = Paper(mark[:12], record, record.make_heading(), at)
        rows.append(papers.PaperRow(paper.id, position, paper))
    if new:
        data = [
            {
                "id": ids[mark],
                "fingerprint": mark,
                "paper_id": mark[:12],
                "data": orjson.dumps(seen[mark].record.to_json()).decode(),
            }
            for mark in new
        ]
        connection.execute(records.insert(), data)
    connection.execute(
        upsert(connection, sightings).on_conflict_do_nothing(),
        [
            {"import_id": import_id, "record_id": ids[mark], "file": at.file, "line": at.line}
            for mark, at in seen.items()
        ],
    )
    papers.save(change, rows, {})
    return Counts(added=len(new), unchanged=len(batch) - len(new))
