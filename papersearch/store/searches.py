"""Members' saved searches."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from papersearch.store import clock
from papersearch.store.schema import imports, records, sightings
from papersearch.store.schema.triage import saved_searches as saved


@dataclass(frozen=True)
class SearchRow:
    id: int
    member_id: int
    name: str
    query: str
    seen: int
    feed_digest: str | None
    created_at: str


def find(connection: Connection, **values: object) -> list[SearchRow]:
    """Newest first."""
    query = select(saved).filter_by(**values).order_by(saved.c.id.desc())
    return [SearchRow(*row) for row in connection.execute(query)]


def insert(connection: Connection, **values: object) -> int:
    new = saved.insert().values(created_at=clock.now(), **values)
    return int(connection.execute(new.returning(saved.c.id)).scalar_one())


def update(connection: Connection, search_id: int, **values: object) -> None:
    connection.execute(saved.update().filter_by(id=search_id).values(values))


def delete(connection: Connection, search_id: int) -> None:
    connection.execute(saved.delete().filter_by(id=search_id))


def mark_seen(connection: Connection, found: SearchRow, position: int) -> None:
    behind = saved.update().where(saved.c.id == found.id, saved.c.seen < position)
    connection.execute(behind.values(seen=position))


def arrivals(connection: Connection, paper_ids: Sequence[str]) -> dict[str, str]:
    """When each paper was first imported."""
    query = select(records.c.paper_id, func.min(imports.c.started_at))
    query = query.select_from(records.join(sightings).join(imports)).group_by(records.c.paper_id)
    return dict(connection.execute(query.where(records.c.paper_id.in_(paper_ids))).all())
