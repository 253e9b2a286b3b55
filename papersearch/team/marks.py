"""Each member's verdict and note on a paper. They hold in every list that the paper is in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection

from papersearch.errors import BadParameter
from papersearch.store import assignments, lists, marks, papers, tags
from papersearch.store.assignments import Assignment
from papersearch.store.lists import PaperList
from papersearch.store.marks import KEEP, MAX_NOTE, SKIP, UNREAD, Mark
from papersearch.store.members import Member
from papersearch.team import validation
from papersearch.team.transactions import reads, writes

#: How many of the team's tags are offered under each paper.
OFFERED_TAGS = 12


@dataclass(frozen=True)
class Triage:
    """What the team has done with some papers, as one member sees it."""

    me: Member
    marks: dict[str, list[Mark]]
    #: Every list, with those of the papers that it holds and their assignees.
    lists: dict[PaperList, dict[str, Member | None]]
    tags: dict[str, list[str]] = field(default_factory=dict)
    common_tags: Sequence[str] = ()
    given: dict[str, list[Assignment]] = field(default_factory=dict)

    def touches(self, paper_id: str) -> bool:
        kinds: list[Collection[str]] = [self.marks, self.tags, self.given, *self.lists.values()]
        return any(paper_id in some for some in kinds)

    def mine(self, paper_id: str) -> Mark:
        own = (mark for mark in self.marks.get(paper_id, ()) if mark.member_id == self.me.id)
        return next(own, Mark(self.me.id, self.me.name))


@reads
def triage(connection: Connection, member: Member, paper_ids: Sequence[str]) -> Triage:
    common = tags.commonest(connection, OFFERED_TAGS)
    return Triage(
        member,
        marks.of_papers(connection, paper_ids),
        lists.holding(connection, paper_ids),
        tags.of_papers(connection, paper_ids) if common else {},
        common,
        assignments.of_papers(connection, paper_ids) if member.name else {},
    )


def status(given: Collection[str | None]) -> str:
    """What a paper's verdicts come to: one member who keeps it is enough."""
    return KEEP if KEEP in given else SKIP if SKIP in given else UNREAD


@writes
def decide(connection: Connection, member: Member, paper_id: str, verdict: str | None) -> None:
    """None takes the member's verdict back."""
    if verdict not in (KEEP, SKIP, None):
        raise BadParameter("A verdict is keep or skip.")
    marks.set_verdict(connection, member, paper_id, papers.get(connection, paper_id).id, verdict)


@writes
def write_note(
    connection: Connection, member: Member, paper_id: str, note: str, was: str | None
) -> bool:
    """Replace the note that read `was`. If it has changed since, keep both texts and say so."""
    papers.get(connection, paper_id)
    stored, note = marks.locked_note(connection, member, paper_id), validation.text(note)
    # Two texts that were both kept may be longer, and must still be open to editing.
    if len(note) > max(MAX_NOTE, len(stored)):
        raise BadParameter("A note has at most {most:,} characters.", most=MAX_NOTE)
    was = stored if was is None else validation.text(was)
    crossed = was != stored and not note.startswith(stored)
    if crossed:
        says_more = note != was and f"\n\n{note}\n\n" not in f"\n\n{stored}\n\n"
        note = f"{stored}\n\n{note}".strip() if says_more else stored
    marks.set_note(connection, member, paper_id, note)
    return crossed


@writes
def change(
    connection: Connection,
    member: Member,
    paper_id: str,
    verdict: str | None,
    note: str,
    was: str | None,
) -> bool:
    """Both a verdict and a note, or neither."""
    decide.within(connection, member, paper_id, verdict)
    return write_note.within(connection, member, paper_id, note, was)
