"""Papers' titles and summaries in Chinese, which are kept apart from what sources said."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from papersearch.store import clock
from papersearch.store.actors import name_of
from papersearch.store.database import Change, Store
from papersearch.store.resolving import IDS, belongs_to, resolved
from papersearch.store.rows import in_chunks, replace_rows
from papersearch.store.schema import papers, vectors
from papersearch.store.schema.assistance import translations

_OF_PAPERS = (
    resolved(translations)
    .add_columns(name_of(translations.c.member_id).label("name"))
    .where(belongs_to(translations, IDS))
    .order_by(translations.c.is_corrected, translations.c.made_at)
)


@dataclass(frozen=True, slots=True)
class Translation:
    title: str
    summary: str
    text_hash: int
    is_corrected: bool = False
    #: Who corrected it. None before the first account.
    corrector: str | None = None


def exist(store: Store) -> bool:
    return bool(store.lookup("SELECT 1 FROM translations LIMIT 1"))


def of_papers(connection: Connection, paper_ids: Sequence[str]) -> dict[str, Translation]:
    """For each paper and those merged into it: the last correction, or else the model's last."""
    return {
        row.paper: Translation(row.title, row.summary, row.text_hash, row.is_corrected, row.name)
        for chunk in in_chunks(paper_ids)
        for row in connection.execute(_OF_PAPERS, {"ids": chunk})
    }


def save(change: Change, paper_id: str, made: Translation, member_id: int | None = None) -> None:
    row = (paper_id, made.is_corrected, made.title, made.summary, made.text_hash)
    replace_rows(change.connection, translations, [(*row, clock.instant(), member_id)])
    _mark_for_indexing(change, [paper_id])


def delete_corrections(change: Change, paper_id: str) -> None:
    corrections = translations.delete().filter_by(is_corrected=True)
    change.connection.execute(corrections.where(belongs_to(translations, [paper_id])))
    _mark_for_indexing(change, [paper_id])


def follow_merges(change: Change, paper_ids: Sequence[str]) -> None:
    """A paper that another has joined or left may be unchanged itself, and still have gained or
    lost a translation."""
    if paper_ids and change.connection.execute(select(translations).limit(1)).first():
        for chunk in in_chunks(paper_ids):
            _mark_for_indexing(change, chunk)


def _mark_for_indexing(change: Change, paper_ids: Sequence[str]) -> None:
    # A vector that was up to date still is.
    before = select(papers.c.revision).where(papers.c.id == vectors.c.paper_id).scalar_subquery()
    for update in (
        vectors.update().where(vectors.c.paper_id.in_(paper_ids), vectors.c.revision >= before),
        papers.update().where(papers.c.id.in_(paper_ids)),
    ):
        change.connection.execute(update.values(revision=change.revision))
