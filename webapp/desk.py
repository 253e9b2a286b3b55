"""What the team has done with the papers on one page, in two queries."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from flask import g

from papersearch.search.results import Hit
from papersearch.store import lists, marks
from papersearch.store.lists import PaperList
from papersearch.store.marks import Mark
from papersearch.store.members import Member
from webapp.services import services


@dataclass(frozen=True)
class Desk:
    me: Member
    marks: dict[str, list[Mark]]
    #: Every list, with those of the page's papers that it holds and their assignees.
    lists: dict[PaperList, dict[str, Member | None]]

    def mine(self, paper_id: str) -> Mark:
        own = (mark for mark in self.marks.get(paper_id, ()) if mark.member_id == self.me.id)
        return next(own, Mark(self.me.id, self.me.name))


def for_papers(paper_ids: Sequence[str]) -> Desk | None:
    """None for the visitors of a public site, who see nothing of the team's work."""
    if not g.member:
        return None
    with services().store.reading() as connection:
        return Desk(
            g.member, marks.of_papers(connection, paper_ids), lists.holding(connection, paper_ids)
        )


def for_hits(hits: Iterable[Hit]) -> Desk | None:
    return for_papers([hit.paper.id for hit in hits])
