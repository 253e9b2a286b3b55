"""Holds some papers with their records while they are rearranged, then writes them back."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product

import orjson
from sqlalchemy import bindparam, or_

from indexer.merging.combining import combine
from indexer.merging.profile import Profile
from papersearch.paper import Paper
from papersearch.store import Change, papers, records, schema
from papersearch.store.papers import PaperRow
from papersearch.store.records import Pair, PairState
from papersearch.store.rows import in_chunks, insert_rows

ID_LENGTH = 12


@dataclass(eq=False)
class Member:
    """A record on the bench. `stored_in` is None until it has been saved."""

    id: int
    profile: Profile
    group: "Group"
    first_paper_id: str
    stored_in: str | None = None


@dataclass(eq=False)
class Group:
    """A paper and its records. A `removed` one keeps records only to be known again by."""

    id: str
    position: int
    members: list[Member] = field(default_factory=list)
    paper: Paper | None = None
    removed: bool = False
    merged_into: "Group | None" = None

    def recombine(self) -> None:
        self.members.sort(key=lambda member: member.id)
        gone = self.removed or not self.members
        self.paper = None if gone else combine(self.id, [m.profile for m in self.members])

    def row(self) -> PaperRow:
        target = self.merged_into
        while target and target.merged_into:
            target = target.merged_into
        return PaperRow(self.id, self.position, self.paper, target.id if target else None)


class Workbench:
    def __init__(self, change: Change) -> None:
        self.change = change
        self.connection = change.connection
        self.groups: dict[str, Group] = {}
        self.members: dict[int, Member] = {}
        self._stored: dict[str, PaperRow] = {}
        self._asked: set[str] = set()
        self._rulings: dict[tuple[int, int], PairState] = {}
        self._new_pairs: dict[tuple[int, int], Pair] = {}
        self._dropped: list[Member] = []

    def load(self, paper_ids: Iterable[str]) -> None:
        wanted = list(set(paper_ids) - self._asked)
        if not wanted:
            return
        self._asked.update(wanted)
        rows = papers.load(self.connection, wanted)
        self._stored |= rows
        for row in rows.values():
            removed = not row.paper
            self.groups[row.id] = Group(row.id, row.position, paper=row.paper, removed=removed)
        record_ids = []
        for stored in records.of_papers(self.connection, list(rows)):
            group = self.groups[stored.paper_id]
            member = Member(
                stored.id, Profile(stored.record), group, stored.first_paper_id, group.id
            )
            self.members[member.id] = member
            group.members.append(member)
            record_ids.append(member.id)
        for pair in records.rulings(self.connection, record_ids):
            self._rulings[pair.earlier, pair.later] = pair.state

    def new_group(self, wanted_id: str, position: int) -> Group:
        """An empty paper. Its id is `wanted_id` unless some records already hold that."""
        self.load([wanted_id])
        while wanted_id in self.groups and self.groups[wanted_id].members:
            wanted_id = hashlib.sha256(wanted_id.encode()).hexdigest()[:ID_LENGTH]
            self.load([wanted_id])
        self.groups[wanted_id] = Group(wanted_id, position)
        return self.groups[wanted_id]

    def add(self, record_id: int, profile: Profile, group: Group) -> Member:
        member = self.members[record_id] = Member(record_id, profile, group, group.id)
        group.members.append(member)
        return member

    def move(self, members: Sequence[Member], target: Group) -> None:
        for member in list(members):
            member.group.members.remove(member)
            member.group = target
            target.members.append(member)

    def drop(self, members: Sequence[Member]) -> None:
        for member in list(members):
            member.group.members.remove(member)
            del self.members[member.id]
            self._dropped.append(member)

    def join(self, first: Group, second: Group) -> Group:
        """The paper that came first keeps its id, and the other's id redirects to it."""
        kept, absorbed = sorted((first, second), key=lambda group: group.position)
        self.move(absorbed.members, kept)
        absorbed.merged_into, absorbed.paper = kept, None
        return kept

    def ruling(self, first: Member, second: Member) -> PairState | None:
        return self._rulings.get((min(first.id, second.id), max(first.id, second.id)))

    def mark(
        self, these: Sequence[Member], those: Sequence[Member], state: PairState, reason: str = ""
    ) -> None:
        for one, other in product(these, those):
            earlier, later = sorted((one.id, other.id))
            self._new_pairs[earlier, later] = Pair(earlier, later, state, reason)

    def save(self) -> None:
        self._delete_dropped()
        self._save_members()
        records.save_pairs(self.connection, list(self._new_pairs.values()))
        rows = [
            row
            for group in self.groups.values()
            if (row := group.row()) != (stored := self._stored.get(group.id))
            # An old redirect that was only looked at stays as it is.
            and (row.paper or row.merged_into or (stored and stored.paper))
        ]
        papers.save(self.change, rows, self._stored)

    def release(self) -> None:
        """Groups and members refer to each other; parted, their memory is freed at once."""
        for group in self.groups.values():
            group.members.clear()

    def _save_members(self) -> None:
        new, moved = [], []
        for member in self.members.values():
            profile, paper_id = member.profile, member.group.id
            if member.stored_in is None:
                data = orjson.dumps(profile.record).decode()
                new.append((member.id, profile.fingerprint, paper_id, member.first_paper_id, data))
            elif member.stored_in != paper_id:
                moved.append({"record": member.id, "paper": paper_id})
        insert_rows(self.connection, schema.records, new)
        if moved:
            update = schema.records.update().where(schema.records.c.id == bindparam("record"))
            self.connection.execute(update.values(paper_id=bindparam("paper")), moved)

    def _delete_dropped(self) -> None:
        keys, pairs = schema.match_keys, schema.pairs
        filed = [{"k": key, "r": m.id} for m in self._dropped for key in m.profile.keys[0]]
        if filed:
            mine = (keys.c.key == bindparam("k"), keys.c.record_id == bindparam("r"))
            self.connection.execute(keys.delete().where(*mine), filed)
        for ids in in_chunks([member.id for member in self._dropped]):
            involved = or_(pairs.c.earlier.in_(ids), pairs.c.later.in_(ids))
            self.connection.execute(pairs.delete().where(involved))
            self.connection.execute(schema.records.delete().where(schema.records.c.id.in_(ids)))
