"""Recent verdicts and removals from lists, by which a search can be run as of an earlier moment."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, select

from papersearch.store.resolving import resolved
from papersearch.store.schema.triage import triage_changes as changes

REMEMBERED = 100_000


def record(connection: Connection, paper_id: str, **before: str | int | None) -> None:
    insert = changes.insert().values(paper_id=paper_id, **before).returning(changes.c.id)
    number = connection.execute(insert).scalar_one()
    connection.execute(changes.delete().where(changes.c.id <= number - REMEMBERED))


def latest(connection: Connection) -> int:
    return connection.scalar(select(func.max(changes.c.id))) or 0


def since(connection: Connection, number: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """Newest first, which is the order in which to take them back."""
    query = resolved(changes).where(changes.c.id > number).order_by(changes.c.id.desc())
    return connection.execute(query).all()


def take_back_verdicts(
    verdicts: dict[str, dict[int, str]],
    later: Sequence[Row[*tuple[Any, ...]]],
    member_id: int | None = None,
) -> None:
    """Make `verdicts` as they were before the `later` changes: everyone's, or one member's."""
    for change in later:
        if change.list_id is None and member_id in (None, change.member_id):
            verdicts.setdefault(change.paper, {})[change.member_id] = change.verdict
