"""Giving one paper to one member. It stays with them until someone says that it is done."""

from datetime import date

from sqlalchemy import Connection

from papersearch.errors import BadParameter, NotFound
from papersearch.paper import Paper
from papersearch.store import assignments, locks, members, papers
from papersearch.store.assignments import Assignment
from papersearch.store.members import Member
from papersearch.team.transactions import reads, writes


@writes
def give(
    connection: Connection, member: Member, paper_id: str, name: str, due: str | None
) -> Assignment:
    """Giving it to the same member again changes the date."""
    paper_id, reader = papers.get(connection, paper_id).id, members.named(connection, name)
    if reader.is_disabled:
        raise BadParameter("Choose at least one member, and none who is disabled.")
    try:
        day = date.fromisoformat(due).isoformat() if due else None
    except ValueError:
        raise BadParameter("Give the date as year, month and day, like 2027-03-14.") from None
    locks.hold(connection, "assignments")
    assignments.delete(connection, paper_id, reader.id)
    assignments.insert(connection, paper_id, reader.id, member.id, day)
    given = assignments.of_papers(connection, [paper_id])[paper_id]
    return next(one for one in given if one.reader_id == reader.id)


@writes
def close(connection: Connection, member: Member, assignment_id: str) -> None:
    if not (found := assignments.find(connection, assignment_id)):
        raise NotFound("There is no such assignment. It may be done already.")
    assignments.delete(connection, found.paper_id, found.reader_id)


@reads
def pending(
    connection: Connection, member: Member, *, own: bool = False
) -> list[tuple[Assignment, Paper]]:
    """The team's, or the member's own, the soonest first."""
    found = assignments.every(connection, member.id if own else None)
    rows = papers.load(connection, [one.paper_id for one in found])
    return [(one, paper) for one in found if (paper := rows[one.paper_id].paper)]
