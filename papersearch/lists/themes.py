"""A list's themes. They are found anew each time, until a member renames one or moves a paper."""

from collections.abc import Sequence
from dataclasses import replace

import orjson
from sqlalchemy import Connection, select

from papersearch import validation
from papersearch.accounts.members import Member
from papersearch.db.rows import insert_rows, replace_rows
from papersearch.db.transactions import reads, writes
from papersearch.errors import BadParameter, Forbidden
from papersearch.lists import tables
from papersearch.lists.tables import list_themes, themed_papers
from papersearch.papers import library
from papersearch.papers.redirects import belongs_to, resolved
from papersearch.search.parameters import Search
from papersearch.search.searcher import Searcher
from papersearch.search.themes import service, stored
from papersearch.search.themes.service import Group, Space, Theme


def editable_in(search: Search) -> int | None:
    """The list whose own themes a search has. Those within a theme are found anew."""
    return None if search.theme_keys else search.list_id


def of_search(searcher: Searcher, search: Search) -> list[Theme]:
    """The themes of any search. One in a list has those of the list's that it finds papers in."""
    ids, list_id = service.matches(searcher, search), editable_in(search)
    if not (list_id and (own := fixed(searcher.store, list_id))):
        space = service.space_of(searcher, ids)
        return service.themes(searcher, search, space, space.groups)
    space, found = _space(searcher, list_id, ids), set(ids)
    groups = [
        replace(one, paper_ids=tuple(filter(found.__contains__, one.paper_ids)))
        for one in space.around(own)
    ]
    return service.themes(searcher, search, space, groups)


@reads
def fixed(connection: Connection, list_id: int) -> list[Group]:
    """Of two papers that a merge made one, the surviving paper's theme counts."""
    query = resolved(themed_papers).where(themed_papers.c.list_id == list_id)
    rows = connection.execute(
        query.order_by(query.selected_columns.paper == themed_papers.c.paper_id)
    )
    theme_of = {row.paper: row.theme_id for row in rows}
    listed = tables.contents(connection, list_id).positions if theme_of else {}
    if theme_of.keys().isdisjoint(listed):  # With none of their papers left, they are found anew.
        return []
    own = select(list_themes).filter_by(list_id=list_id).order_by(list_themes.c.place)
    return [
        Group(
            row.label,
            tuple(orjson.loads(row.phrases)),
            tuple(paper for paper, id in theme_of.items() if id == row.id),
            row.id,
        )
        for row in connection.execute(own)
    ]


def change(
    searcher: Searcher,
    list_id: str | int,
    shown: Sequence[str],
    theme_id: str,
    label: str | None = None,
    paper_ids: Sequence[str] = (),
) -> None:
    """Rename a theme, or move papers to it. `shown` are the ids of the themes that the member saw,
    which become the list's if it has none. Every paper then keeps the theme that it has now."""
    store, label = searcher.store, None if label is None else validation.label(label)
    with store.reading() as connection:
        number = tables.get(connection, list_id).id
        moved = [library.get(connection, id).id for id in paper_ids]
    if not (before := fixed(store, number)):
        seen = {key: stored.get(store, key) for key in shown[:12]}
        before = [Group(t.label, tuple(t.phrases), tuple(t.paper_ids), k) for k, t in seen.items()]
    groups = _space(searcher, number, moved).around(before)
    with store.writing() as connection:
        tables.get(connection, number, lock=True)
        if not (own := fixed.within(connection, number)):
            _forget(connection, number)
        ids = [one.id for one in own or groups]
        if theme_id not in filter(None, ids) or ids != [one.id for one in groups]:
            raise BadParameter("The list’s themes have changed meanwhile. Try again.")
        for place, one in enumerate(groups):
            phrases = orjson.dumps(one.phrases).decode()
            insert_rows(connection, list_themes, [(number, one.id, place, one.label, phrases)])
            insert_rows(connection, themed_papers, [(number, id, one.id) for id in one.paper_ids])
        if label:
            renamed = list_themes.update().filter_by(list_id=number, id=theme_id)
            connection.execute(renamed.values(label=label))
        old = themed_papers.delete().filter_by(list_id=number)
        connection.execute(old.where(belongs_to(themed_papers, moved)))
        replace_rows(connection, themed_papers, [(number, id, theme_id) for id in moved])


@writes
def reset(connection: Connection, member: Member, list_id: str | int) -> None:
    found = tables.get(connection, list_id, lock=True)
    if not found.may_be_deleted_by(member):
        raise Forbidden("Only the member who made the list, or an admin, may undo this.")
    _forget(connection, found.id)


def _forget(connection: Connection, list_id: int) -> None:
    for table in (themed_papers, list_themes):
        connection.execute(table.delete().filter_by(list_id=list_id))


def _space(searcher: Searcher, list_id: int, ids: Sequence[str]) -> Space:
    """Of these papers and the rest of the list, so that no filter changes a paper's theme."""
    with searcher.store.reading() as connection:
        listed = list(tables.contents(connection, list_id).positions)
    return service.space_of(searcher, list({*ids, *listed[: service.MAX_PAPERS]}))
