"""Each member's verdict and note on a paper. They hold in every list that the paper is in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import Connection, select

from papersearch.errors import BadParameter
from papersearch.store import papers, typed
from papersearch.store.database import upsert
from papersearch.store.members import Member
from papersearch.store.resolving import IDS, belongs_to, resolved
from papersearch.store.rows import in_chunks
from papersearch.store.schema import members
from papersearch.store.schema.triage import marks

KEEP, SKIP, UNREAD = "keep", "skip", "unread"
MAX_NOTE = 10_000

_OLDEST_FIRST = (marks.c.decided_at.nulls_last(), marks.c.member_id, marks.c.paper_id)
_OF_PAPERS = (
    resolved(marks)
    .add_columns(members.c.name)
    .join(members, members.c.id == marks.c.member_id)
    .where(marks.c.verdict.is_not(None) | (marks.c.note != ""), belongs_to(marks, IDS))
    .order_by(*_OLDEST_FIRST)
)


@dataclass(frozen=True)
class Note:
    #: The id that it was written on, which a merge may since have retired.
    paper_id: str
    text: str


@dataclass(frozen=True)
class Mark:
    """A member has several notes on a paper when papers that they wrote on were merged."""

    member_id: int
    name: str | None
    verdict: str | None = None
    notes: tuple[Note, ...] = ()


def of_papers(connection: Connection, paper_ids: Sequence[str]) -> dict[str, list[Mark]]:
    """Papers with no mark are left out."""
    found: dict[str, dict[int, Mark]] = {}
    for chunk in in_chunks(paper_ids):
        for row in connection.execute(_OF_PAPERS, {"ids": chunk}):
            by_member = found.setdefault(row.paper, {})
            mark = by_member.get(row.member_id) or Mark(row.member_id, row.name)
            notes = (*mark.notes, Note(row.paper_id, row.note)) if row.note else mark.notes
            by_member[row.member_id] = replace(
                mark, verdict=row.verdict or mark.verdict, notes=notes
            )
    return {paper: list(by_member.values()) for paper, by_member in found.items()}


def verdicts(connection: Connection) -> dict[str, dict[int, str]]:
    """For every paper that has been read, its readers' verdicts, the first reader first."""
    query = resolved(marks).where(marks.c.verdict.is_not(None)).order_by(*_OLDEST_FIRST)
    found: dict[str, dict[int, str]] = {}
    for row in connection.execute(query):
        found.setdefault(row.paper, {})[row.member_id] = row.verdict
    return found


def status(given: Collection[str | None]) -> str:
    """What a paper's verdicts come to: one member who keeps it is enough."""
    return KEEP if KEEP in given else SKIP if SKIP in given else UNREAD


def decide(connection: Connection, member: Member, paper_id: str, verdict: str | None) -> None:
    """None takes the member's verdict back."""
    if verdict not in (KEEP, SKIP, None):
        raise BadParameter(f"A verdict is {KEEP} or {SKIP}.")
    present_id = _make_row(connection, member, paper_id)
    mine = marks.update().filter_by(member_id=member.id)
    if verdict:
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        change = mine.filter_by(paper_id=paper_id).values(verdict=verdict, decided_at=now)
    else:
        change = mine.where(belongs_to(marks, [present_id])).values(verdict=None, decided_at=None)
    connection.execute(change)


def write_note(
    connection: Connection, member: Member, paper_id: str, note: str, was: str | None
) -> bool:
    """Replace the note that read `was`. If it has changed since, keep both texts and say so."""
    _make_row(connection, member, paper_id)
    key = {"member_id": member.id, "paper_id": paper_id}
    stored = connection.execute(
        select(marks.c.note).filter_by(**key).with_for_update()
    ).scalar_one()
    note = typed.text(note)
    # Two texts that were both kept may be longer, and must still be open to editing.
    if len(note) > max(MAX_NOTE, len(stored)):
        raise BadParameter(f"A note has at most {MAX_NOTE:,} characters.")
    crossed = was is not None and typed.text(was) != stored and not note.startswith(stored)
    if crossed:
        says_more = note != typed.text(was or "") and f"\n\n{note}\n\n" not in f"\n\n{stored}\n\n"
        note = f"{stored}\n\n{note}".strip() if says_more else stored
    connection.execute(marks.update().filter_by(**key).values(note=note))
    return crossed


def _make_row(connection: Connection, member: Member, paper_id: str) -> str:
    """Returns the id that `paper_id` stands for now."""
    present_id = papers.get(connection, paper_id).id
    blank = upsert(connection, marks).values(paper_id=paper_id, member_id=member.id, note="")
    connection.execute(blank.on_conflict_do_nothing())
    return present_id
