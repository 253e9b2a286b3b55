"""Which papers count as new, and how far each member has seen them."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, select

from papersearch.store.rows import insert_rows, replace_rows, select_among
from papersearch.store.schema import papers, records
from papersearch.store.schema.following import backfill, visits

_RECORDS = (
    "SELECT fingerprint, papers.data IS NOT NULL "
    "FROM records JOIN papers ON papers.id = paper_id WHERE fingerprint IN"
)


def known_records(connection: Connection, fingerprints: Sequence[str]) -> dict[str, bool]:
    """Those that were stored before, and whether each one's paper is still here."""
    return {mark: bool(here) for mark, here in select_among(connection, _RECORDS, fingerprints)}


def mark_backfill(connection: Connection, fingerprints: Sequence[str]) -> None:
    insert_rows(connection, backfill, [(fingerprint,) for fingerprint in fingerprints])


def backfill_after(connection: Connection, position: int) -> frozenset[str]:
    """The papers that arrived after `position` and yet are not new."""
    return _backfill(connection, records.c.id > position)


def backfill_among(connection: Connection, paper_ids: Sequence[str]) -> frozenset[str]:
    return _backfill(connection, papers.c.id.in_(paper_ids))


def _backfill(connection: Connection, condition: ColumnElement[bool]) -> frozenset[str]:
    # A paper's position is the number of the record that made it.
    query = (
        select(papers.c.id)
        .join(records, records.c.paper_id == papers.c.id)
        .join(backfill, backfill.c.fingerprint == records.c.fingerprint)
        .where(condition, records.c.id == papers.c.position)
    )
    return frozenset(connection.scalars(query))


def seen(connection: Connection, member_id: int) -> int | None:
    found: int | None = connection.scalar(select(visits.c.seen).filter_by(member_id=member_id))
    return found


def set_seen(connection: Connection, member_id: int, position: int) -> None:
    replace_rows(connection, visits, [(member_id, position)])
