"""Changes that people make: joining, dismissing, splitting, and taking an import back."""

from collections.abc import Collection, Sequence

from sqlalchemy import select

from indexer.merging.verdicts import Kind, compare
from indexer.merging.workbench import ID_LENGTH, Group, Member, Workbench
from papersearch.errors import BadParameter
from papersearch.store import Change, Store, papers
from papersearch.store.records import PairState
from papersearch.store.schema import records, sightings


def join(store: Store, first_id: str, second_id: str) -> str:
    """Make two papers one, and return its id."""
    with store.change() as change:
        bench, first, second = _two_papers(change, first_id, second_id)
        bench.mark(first.members, second.members, PairState.JOINED)
        kept = bench.join(first, second)
        kept.recombine()
        bench.save()
    return kept.id


def dismiss(store: Store, first_id: str, second_id: str) -> None:
    """Say that two papers are different. No later import joins them."""
    with store.change() as change:
        bench, first, second = _two_papers(change, first_id, second_id)
        bench.mark(first.members, second.members, PairState.APART)
        bench.save()


def split(store: Store, paper_id: str, record_ids: Collection[int]) -> tuple[str, str]:
    """Part some records from the rest. The side with the oldest record keeps the paper's id."""
    with store.change() as change:
        bench = Workbench(change)
        paper_id = papers.get(change.connection, paper_id).id
        bench.load([paper_id])
        group = bench.groups[paper_id]
        taken = [member for member in group.members if member.id in record_ids]
        rest = [member for member in group.members if member.id not in record_ids]
        if len(taken) != len(set(record_ids)) or not taken or not rest:
            numbers = ", ".join(str(member.id) for member in group.members)
            raise BadParameter(f"Choose some, but not all, of this paper's records: {numbers}.")
        bench.mark(taken, rest, PairState.APART)
        (other,) = _scatter(bench, group, [taken, rest])
        bench.save()
    return group.id, other.id


def withdraw(change: Change, import_id: int, limit: int) -> int:
    """Take back up to `limit` of an import's records, and return how many that was."""
    connection = change.connection
    ours = sightings.c.import_id == import_id
    seen = select(records.c.id, records.c.paper_id).join(sightings).where(ours)
    found = dict(connection.execute(seen.order_by(sightings.c.record_id.desc()).limit(limit)).all())
    among = sightings.c.record_id.in_(found)
    connection.execute(sightings.delete().where(ours, among))
    unseen = found.keys() - set(connection.scalars(select(sightings.c.record_id).where(among)))

    bench = Workbench(change)
    paper_ids = {found[id] for id in unseen}
    bench.load(paper_ids)
    for group in [bench.groups[id] for id in sorted(paper_ids)]:
        leaving = [member for member in group.members if member.id in unseen]
        if len(leaving) == len(group.members):
            group.removed = True
            group.recombine()
        else:
            bench.drop(leaving)
            _scatter(bench, group, _linked_sets(bench, group.members))
    bench.save()
    return len(found)


def _two_papers(change: Change, *paper_ids: str) -> tuple[Workbench, Group, Group]:
    first, second = (papers.get(change.connection, id).id for id in paper_ids)
    if first == second:
        raise BadParameter("These two ids already stand for one paper.")
    bench = Workbench(change)
    bench.load([first, second])
    return bench, bench.groups[first], bench.groups[second]


def _linked_sets(bench: Workbench, members: Sequence[Member]) -> list[list[Member]]:
    """The sets of records that still belong together by our rules or by a person's word."""

    def linked(one: Member, other: Member) -> bool:
        ruling = bench.ruling(one, other)
        return ruling is PairState.JOINED or compare(one.profile, other.profile).kind is Kind.SAME

    sets: list[list[Member]] = []
    for member in members:
        touched = [found for found in sets if any(linked(member, other) for other in found)]
        sets = [found for found in sets if found not in touched]
        sets.append([*(other for found in touched for other in found), member])
    return sets


def _scatter(bench: Workbench, group: Group, sets: list[list[Member]]) -> list[Group]:
    """Leave the oldest set in `group`; each other set gets back the id it had, or a new one."""
    ordered = sorted((sorted(found, key=lambda m: m.id) for found in sets), key=lambda s: s[0].id)
    others = []
    for members in ordered[1:]:
        oldest = members[0]
        had_own_id = oldest.first_paper_id != group.id
        wanted = oldest.first_paper_id if had_own_id else oldest.profile.fingerprint[:ID_LENGTH]
        other = bench.new_group(wanted, oldest.id)
        bench.move(members, other)
        other.recombine()
        # Ids that had been merged into the parted paper follow it.
        older_ids = {member.first_paper_id for member in members} - {other.id, group.id}
        bench.load(older_ids)
        for older in (bench.groups[id] for id in older_ids):
            older.merged_into = None if older.members else other
        others.append(other)
    group.recombine()
    return others
