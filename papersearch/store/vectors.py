"""Stored sentence vectors, and how many are still to be computed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, bindparam, or_, select

from papersearch.store.database import replace_rows
from papersearch.store.schema import embedding, papers, vectors

_OF_PAPERS = select(vectors.c.paper_id, vectors.c.vector).where(
    vectors.c.paper_id.in_(bindparam("ids", expanding=True)),
    vectors.c.model == bindparam("model"),
    vectors.c.vector.is_not(None),
)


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


def load(connection: Connection, model: str, paper_ids: Sequence[str]) -> dict[str, bytes]:
    return dict(connection.execute(_OF_PAPERS, {"ids": paper_ids, "model": model}).all())


def rows(connection: Connection, paper_ids: Sequence[str]) -> dict[str, VectorRow]:
    found = connection.execute(select(vectors).where(vectors.c.paper_id.in_(paper_ids)))
    return {row.paper_id: VectorRow(*row) for row in found}


def save(connection: Connection, new: Sequence[VectorRow]) -> None:
    replace_rows(connection, vectors, [asdict(row) for row in new])


def missing(connection: Connection, model: str) -> list[str]:
    """The papers that have changed since their vector was made, or have none; oldest first."""
    stale = or_(vectors.c.model.is_distinct_from(model), vectors.c.revision < papers.c.revision)
    query = select(papers.c.id).outerjoin(vectors).where(papers.c.data.is_not(None), stale)
    return list(connection.scalars(query.order_by(papers.c.position)))


def state(connection: Connection, model: str) -> EmbeddingState:
    row = connection.execute(select(embedding).where(embedding.c.model == model)).first()
    return EmbeddingState(*row) if row else EmbeddingState(model)


def set_state(connection: Connection, new: EmbeddingState) -> None:
    replace_rows(connection, embedding, [asdict(new)])
