"""The papers of a list. A process reads a whole list once, and again only after a change."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import ColumnElement, Connection, select

from papersearch.store.resolving import arrived_after, resolved
from papersearch.store.schema import identity
from papersearch.store.schema.triage import list_entries, lists


@dataclass(frozen=True)
class Contents:
    """Both are by paper id, in order of arrival."""

    positions: Mapping[str, int]
    #: The id of the member who is to read the paper, if anyone is.
    assignees: Mapping[str, int | None]


def of(connection: Connection, list_id: int, after: int | None = None) -> Contents:
    """All of the list's papers, or those after a position."""
    if after is not None:
        return some(connection, list_id, after=after)
    # Read first, so that the contents are never older than the version that they are kept under.
    stamp = select(lists.c.stamp).filter_by(id=list_id).scalar_subquery()
    now = connection.execute(select(identity.c.store_id, identity.c.revision, stamp)).one()
    kept = _kept(now.store_id, list_id)
    if (found := kept.get(version := tuple(now))) is None:
        found = some(connection, list_id)
        kept.clear()
        kept[version] = found
    return found


@lru_cache(maxsize=16)
def _kept(store_id: str, list_id: int) -> dict[object, Contents]:
    return {}


def some(
    connection: Connection, list_id: int, *conditions: ColumnElement[bool], after: int | None = None
) -> Contents:
    """Of two entries that a merge made one, the surviving paper's assignee comes first."""
    query = resolved(list_entries).where(list_entries.c.list_id == list_id, *conditions)
    columns = query.selected_columns
    query = query if after is None else query.where(arrived_after(list_entries, after))
    query = query.order_by(columns.position, columns.paper_id != columns.paper, columns.assignee_id)
    positions: dict[str, int] = {}
    assignees: dict[str, int | None] = {}
    lean = query.with_only_columns(columns.paper, columns.position, columns.assignee_id)
    for paper, position, assignee in connection.execute(lean).all():
        positions[paper] = position
        assignees[paper] = assignees.get(paper) or assignee
    return Contents(positions, assignees)
