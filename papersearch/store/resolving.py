"""Reads rows that hang on a paper id as belonging to the paper that the id stands for now."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import BindParameter, ColumnElement, Select, Table, bindparam, func, select

from papersearch.store.schema import papers

_THEN, _NOW = papers.alias("made_on"), papers.alias("stands_for")
#: Stands for the ids in a query that every page runs, and that is therefore built only once.
IDS: BindParameter[Any] = bindparam("ids", expanding=True)


def resolved(table: Table) -> Select[Any]:
    """`table` with the present id as `paper`. Rows whose paper is gone are left out."""
    return (
        select(table, _NOW.c.id.label("paper"), _NOW.c.position)
        .select_from(table)
        .join(_THEN, _THEN.c.id == table.c.paper_id)
        .join(_NOW, _NOW.c.id == func.coalesce(_THEN.c.merged_into, _THEN.c.id))
        .where(_NOW.c.data.is_not(None))
    )


def belongs_to(table: Table, paper_ids: Sequence[str] | BindParameter[Any]) -> ColumnElement[bool]:
    """Whether a row was made on one of these papers, or on one since merged into them."""
    related = papers.c.id.in_(paper_ids) | papers.c.merged_into.in_(paper_ids)
    return table.c.paper_id.in_(select(papers.c.id).where(related))
