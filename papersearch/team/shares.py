"""Splitting a list among members, and how far each has come."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from sqlalchemy import Connection

from papersearch.errors import BadParameter
from papersearch.store import lists, marks, members
from papersearch.store.lists import Assignees, PaperList
from papersearch.store.members import Member
from papersearch.team.marks import status
from papersearch.team.transactions import reads, writes

Verdicts = Mapping[str, Mapping[int, str]]


@dataclass(frozen=True)
class Tally:
    keep: int = 0
    skip: int = 0
    unread: int = 0

    @property
    def read(self) -> int:
        return self.keep + self.skip

    @property
    def total(self) -> int:
        return self.read + self.unread


@dataclass(frozen=True)
class Progress:
    """The share of None is the unread papers that are assigned to nobody."""

    of: PaperList
    tally: Tally
    shares: dict[Member | None, Tally]


@reads
def progress(connection: Connection, member: Member, list_id: str | int) -> Progress:
    found = lists.get(connection, list_id)
    entries = lists.assignees(connection, found.id)
    return _progress(found, entries, marks.verdicts(connection), members.everyone(connection))


@reads
def progress_of_all(connection: Connection, member: Member) -> list[Progress]:
    entries, verdicts = lists.assignees_by_list(connection), marks.verdicts(connection)
    team = members.everyone(connection)
    return [
        _progress(one, entries.get(one.id, {}), verdicts, team) for one in lists.every(connection)
    ]


@writes
def split(connection: Connection, member: Member, list_id: str | int, names: Sequence[str]) -> None:
    share_out(connection, list_id, [members.named(connection, name) for name in names])


def share_out(connection: Connection, list_id: str | int, among: Sequence[Member]) -> None:
    found = lists.get(connection, list_id, lock=True)
    if not among or any(member.is_disabled for member in among):
        raise BadParameter("Choose at least one member, and none who is disabled.")
    before = lists.assignees(connection, found.id)
    after = dealt(before, marks.verdicts(connection), [member.id for member in among])
    moved = defaultdict(list)
    for paper, member_id in after.items():
        if member_id != before[paper]:
            moved[member_id].append(paper)
    for member_id, paper_ids in moved.items():
        lists.assign(connection, found.id, paper_ids, member_id)


def dealt(before: Assignees, verdicts: Verdicts, among: Sequence[int]) -> dict[str, int]:
    """A read paper goes to its reader. The rest are shared evenly, moving as few as can be."""
    after = {
        paper: assignee if assignee and assignee in readers else next(iter(readers))
        for paper, assignee in before.items()
        if (readers := verdicts.get(paper))
    }
    unread = {paper: assignee for paper, assignee in before.items() if paper not in after}
    held, finished = Counter(unread.values()), Counter(after.values())
    order = sorted(set(among), key=lambda member: (-held[member], finished[member], member))
    each, odd = divmod(len(unread), len(order))
    room = {member: each + (place < odd) for place, member in enumerate(order)}
    for paper, assignee in unread.items():
        if assignee and room.get(assignee):
            after[paper] = assignee
            room[assignee] -= 1
    places = chain.from_iterable(repeat(member, count) for member, count in room.items())
    return after | dict(zip((paper for paper in unread if paper not in after), places, strict=True))


def _progress(
    found: PaperList, entries: Assignees, verdicts: Verdicts, team: Sequence[Member]
) -> Progress:
    counts: dict[int | None, Counter[str]] = defaultdict(Counter)
    for paper, assignee in entries.items():
        readers = verdicts.get(paper, {})
        outcome = status(readers.values())
        # The credit goes to someone who gave that verdict: the assignee, if they did.
        givers = [reader for reader, verdict in readers.items() if verdict == outcome]
        counts[givers[0] if givers and assignee not in givers else assignee][outcome] += 1
    holders = [(member, member.id if member else None) for member in (*team, None)]
    shares = {member: Tally(**counts[id]) for member, id in holders if id in counts}
    return Progress(found, Tally(**sum(counts.values(), Counter[str]())), shares)
