"""How far lists have been read, counted by the database."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, select

from papersearch.store.marks import UNREAD
from papersearch.store.resolving import resolved
from papersearch.store.schema.triage import list_entries, marks


def count(connection: Connection, list_id: int | None = None) -> Sequence[Row[*tuple[Any, ...]]]:
    """Rows of a list, a member, a status and a number of papers, for one list or for all.

    An unread paper counts for its assignee. A read one counts for someone who gave the verdict
    that prevails: the assignee if they did, or else the first who did.
    """
    listed = resolved(list_entries)
    if list_id is not None:
        listed = listed.where(list_entries.c.list_id == list_id)
    entry = listed.subquery().c
    # Of two entries that a merge made one, the surviving paper's assignee comes first.
    own = func.max(entry.assignee_id).filter(entry.paper_id == entry.paper)
    assignee = func.coalesce(own, func.min(entry.assignee_id)).label("assignee")
    entries = select(entry.list_id, entry.paper, assignee).group_by(entry.list_id, entry.paper)
    held = entries.cte("held")

    mark = resolved(marks).where(marks.c.verdict.is_not(None)).subquery().c
    age = func.row_number().over((mark.paper, mark.member_id), mark.decided_at.desc())
    given = select(mark.paper, mark.member_id, mark.verdict, mark.decided_at, age.label("age"))
    said = given.subquery().c

    # "keep" sorts before "skip".
    is_other = said.member_id.is_distinct_from(held.c.assignee)
    rank = func.row_number().over(
        (held.c.list_id, held.c.paper), (said.verdict, is_other, said.decided_at, said.member_id)
    )
    outcomes = select(
        held.c.list_id,
        func.coalesce(said.member_id, held.c.assignee).label("member_id"),
        func.coalesce(said.verdict, UNREAD).label("status"),
        rank.label("rank"),
    ).outerjoin_from(held, said.paper.table, (said.paper == held.c.paper) & (said.age == 1))
    outcome = outcomes.subquery().c
    kind = (outcome.list_id, outcome.member_id, outcome.status)
    counts = select(*kind, func.count()).where(outcome.rank == 1).group_by(*kind)
    return connection.execute(counts).all()
