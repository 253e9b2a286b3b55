"""The team's shared lists of papers."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, select

from papersearch.errors import BadParameter, Forbidden, NotFound
from papersearch.store import clock, typed
from papersearch.store.members import SOLO_ID, Member
from papersearch.store.resolving import IDS, belongs_to, resolved
from papersearch.store.rows import in_chunks, insert_rows
from papersearch.store.schema import members, papers
from papersearch.store.schema.triage import list_entries, lists

_LISTS = select(lists.c.id, lists.c.name, lists.c.maker_id, lists.c.created_at)
_HELD = resolved(list_entries).where(belongs_to(list_entries, IDS)).subquery()
_HOLDING = (
    _LISTS.add_columns(_HELD.c.paper, members.c.id, members.c.name, members.c.is_admin)
    .select_from(lists)
    .outerjoin(_HELD, _HELD.c.list_id == lists.c.id)
    .outerjoin(members, members.c.id == _HELD.c.assignee_id)
    .order_by(lists.c.id.desc(), _HELD.c.paper_id != _HELD.c.paper, _HELD.c.paper_id)
)


@dataclass(frozen=True)
class PaperList:
    id: int
    name: str
    maker_id: int
    created_at: str

    def may_be_deleted_by(self, member: Member) -> bool:
        return member.is_admin or member.id == self.maker_id


#: For each paper in a list, the id of the member who is to read it, if anyone is.
Assignees = dict[str, int | None]


def every(connection: Connection) -> list[PaperList]:
    return [PaperList(*row) for row in connection.execute(_LISTS.order_by(lists.c.id.desc()))]


def get(connection: Connection, list_id: str | int, *, lock: bool = False) -> PaperList:
    """Whoever changes a list locks it, so that two who do so at once take turns."""
    query = _LISTS.filter_by(id=typed.row_id(list_id))
    if row := connection.execute(query.with_for_update() if lock else query).first():
        return PaperList(*row)
    raise NotFound(f"There is no list {list_id!r}.")


def create(connection: Connection, member: Member, name: str, *, reuse: bool = False) -> PaperList:
    """With `reuse`, a list that already has this name is returned in place of an error."""
    namesake = _namesake(connection, name)
    if namesake and reuse:
        return get(connection, namesake, lock=True)
    insert = lists.insert().values(maker_id=member.id, created_at=clock.now())
    insert = insert.values(_naming(name, taken=namesake is not None))
    return get(connection, connection.execute(insert.returning(lists.c.id)).scalar_one())


def rename(connection: Connection, list_id: str, name: str) -> PaperList:
    found = get(connection, list_id)
    naming = _naming(name, taken=_namesake(connection, name) not in (None, found.id))
    connection.execute(lists.update().filter_by(id=found.id).values(naming))
    return get(connection, list_id)


def delete(connection: Connection, member: Member, list_id: str) -> None:
    """Verdicts and notes stay with the papers."""
    found = get(connection, list_id, lock=True)
    if not found.may_be_deleted_by(member):
        raise Forbidden("Only the member who made a list, or an admin, may delete it.")
    connection.execute(list_entries.delete().filter_by(list_id=found.id))
    connection.execute(lists.delete().filter_by(id=found.id))


def add(connection: Connection, list_id: str | int, paper_ids: Sequence[str]) -> int:
    """Returns how many were not in the list yet. Ids that stand for no paper are passed over."""
    found = get(connection, list_id, lock=True)
    before = assignees(connection, found.id)
    for chunk in in_chunks([id for id in paper_ids if id not in before]):
        known = connection.scalars(select(papers.c.id).where(papers.c.id.in_(chunk)))
        insert_rows(connection, list_entries, [(found.id, id, None) for id in known])
    return len(assignees(connection, found.id).keys() - before.keys())


def remove(connection: Connection, list_id: str, paper_id: str) -> None:
    found = get(connection, list_id, lock=True)
    entries = list_entries.delete().filter_by(list_id=found.id)
    connection.execute(entries.where(belongs_to(list_entries, [paper_id])))


def assignees(connection: Connection, list_id: int) -> Assignees:
    """The list's papers in order of arrival."""
    return _entries(connection, list_entries.c.list_id == list_id).get(list_id, {})


def assignees_by_list(connection: Connection) -> dict[int, Assignees]:
    return _entries(connection)


def holding(
    connection: Connection, paper_ids: Sequence[str]
) -> dict[PaperList, dict[str, Member | None]]:
    """Every list, newest first, with those of these papers that it holds and their assignees."""
    found: dict[PaperList, dict[str, Member | None]] = {}
    for row in connection.execute(_HOLDING, {"ids": paper_ids}):
        entries, paper = found.setdefault(PaperList(*row[:4]), {}), row[4]
        if paper and not entries.get(paper):
            entries[paper] = Member(*row[5:]) if row[5] else None
    return found


def _entries(connection: Connection, *conditions: ColumnElement[bool]) -> dict[int, Assignees]:
    """Of two entries that a merge made one, the surviving paper's assignee comes first."""
    query = resolved(list_entries).where(*conditions)
    columns = query.selected_columns
    query = query.order_by(columns.position, columns.paper_id != columns.paper, columns.paper_id)
    found: dict[int, Assignees] = {}
    for row in connection.execute(query):
        entries = found.setdefault(row.list_id, {})
        entries[row.paper] = entries.get(row.paper) or row.assignee_id
    return found


def _namesake(connection: Connection, name: str) -> int | None:
    # Locking the first member's row makes two who name a list at once take turns.
    connection.execute(select(members.c.id).filter_by(id=SOLO_ID).with_for_update(key_share=True))
    row = connection.execute(_LISTS.filter_by(name_key=typed.label(name).casefold())).first()
    return PaperList(*row).id if row else None


def _naming(name: str, *, taken: bool) -> dict[str, str]:
    name = typed.label(name)
    if taken:
        raise BadParameter(f"There is already a list called {name!r}.")
    return {"name": name, "name_key": name.casefold()}
