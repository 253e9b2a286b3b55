"""Stored sentence vectors, and how many are still to be computed."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from sqlalchemy import Connection, or_, select

from papersearch.store.database import Store
from papersearch.store.rows import marks, replace_rows
from papersearch.store.schema import embedding, papers, vectors


@dataclass(frozen=True)
class VectorRow:
    paper_id: str
    model: str
    revision: int
    text_hash: int
    vector: bytes | None


@dataclass(frozen=True)
class EmbeddingState:
    model: str
    done: int = 0
    total: int = 0
    trouble: str | None = None


def load(store: Store, model: str, paper_ids: Sequence[str]) -> dict[str, bytes]:
    made = "SELECT paper_id, vector FROM vectors WHERE model = ? AND vector IS NOT NULL"
    return dict(store.lookup(f"{made} AND paper_id IN {marks(paper_ids)}", model, *paper_ids))


def rows(connection: Connection, paper_ids: Sequence[str]) -> dict[str, VectorRow]:
    found = connection.execute(select(vectors).where(vectors.c.paper_id.in_(paper_ids)))
    return {row.paper_id: VectorRow(*row) for row in found}


def save(connection: Connection, new: Sequence[VectorRow]) -> None:
    replace_rows(connection, vectors, [astuple(row) for row in new])


def missing(connection: Connection, model: str) -> list[str]:
    """The papers that have changed since their vector was made, or have none; oldest first."""
    stale = or_(vectors.c.model.is_distinct_from(model), vectors.c.revision < papers.c.revision)
    query = select(papers.c.id).outerjoin(vectors).where(papers.c.data.is_not(None), stale)
    return list(connection.scalars(query.order_by(papers.c.position)))


def state(store: Store, model: str) -> EmbeddingState:
    found = store.lookup("SELECT done, total, trouble FROM embedding WHERE model = ?", model)
    return EmbeddingState(model, *(found[0] if found else ()))


def set_state(connection: Connection, new: EmbeddingState) -> None:
    replace_rows(connection, embedding, [astuple(new)])
