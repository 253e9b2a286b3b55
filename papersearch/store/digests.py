"""Members' digests, and what each has told."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Connection, func, select
from sqlalchemy.exc import IntegrityError

from papersearch import messages
from papersearch.errors import NotFound
from papersearch.store.resolving import belongs_to, resolved
from papersearch.store.rows import in_chunks, insert_rows
from papersearch.store.schema import members
from papersearch.store.schema.digests import digests, told
from papersearch.store.schema.triage import saved_searches


@dataclass(frozen=True)
class DigestRow:
    id: int
    member_id: int
    search_id: int
    name: str
    kind: str
    address: str = field(repr=False)
    secret: str = field(repr=False)
    trusted: bool
    period: str
    prefix: str
    language: str
    seen: int
    unconfirmed: int | None
    due_at: str
    sent_at: str | None
    #: How many papers the last message told of.
    sent: int
    failures: int
    trouble: str | None


def find(connection: Connection, **having: object) -> list[DigestRow]:
    """Oldest first. Those of disabled members are left out."""
    name = func.coalesce(digests.c.name, saved_searches.c.name)
    query = (
        select(*(name if column is digests.c.name else column for column in digests.c))
        .outerjoin_from(digests, saved_searches, saved_searches.c.id == digests.c.search_id)
        .join(members, members.c.id == digests.c.member_id)
        .where(~members.c.is_disabled, *(digests.c[key] == value for key, value in having.items()))
    )
    found = (DigestRow(*row) for row in connection.execute(query.order_by(digests.c.id)))
    return [replace(one, trouble=one.trouble and messages.loads(one.trouble)) for one in found]


def insert(connection: Connection, **values: object) -> int:
    try:
        new = digests.insert().values(values).returning(digests.c.id)
        return int(connection.execute(new).scalar_one())
    except IntegrityError:  # Its text would show the address.
        raise NotFound("You have no such saved search. It may have been deleted.") from None


def update(connection: Connection, digest_id: int, **values: Any) -> bool:
    """False if the digest is gone."""
    if values.get("trouble"):
        values["trouble"] = messages.dumps(values["trouble"])
    changed = connection.execute(digests.update().filter_by(id=digest_id).values(values))
    return bool(changed.rowcount)


def delete(connection: Connection, digest_id: int) -> None:
    connection.execute(digests.delete().filter_by(id=digest_id))


def untold(connection: Connection, digest_id: int, paper_ids: Sequence[str]) -> list[str]:
    """Those that the digest has not told of, under these ids or any since merged into them."""
    known: set[str] = set()
    for chunk in in_chunks(paper_ids):
        query = resolved(told).where(told.c.digest_id == digest_id, belongs_to(told, chunk))
        known.update(row.paper for row in connection.execute(query))
    return [paper_id for paper_id in paper_ids if paper_id not in known]


def remember(connection: Connection, digest_id: int, paper_ids: Sequence[str]) -> None:
    insert_rows(connection, told, [(digest_id, paper_id) for paper_id in paper_ids])


def forget(connection: Connection, digest_id: int, paper_ids: Sequence[str]) -> None:
    for chunk in in_chunks(paper_ids):
        rows = told.delete().where(told.c.digest_id == digest_id, told.c.paper_id.in_(chunk))
        connection.execute(rows)
