"""Papers that the engine refused. They are set aside until they change, or the index is rebuilt."""

from dataclasses import astuple, dataclass

from sqlalchemy import Connection, select

from papersearch.store.rows import replace_rows
from papersearch.store.schema.library import papers, refusals


@dataclass(frozen=True)
class Refusal:
    paper_id: str
    revision: int
    #: In the engine's words.
    reason: str


def save(connection: Connection, refusal: Refusal) -> None:
    replace_rows(connection, refusals, [astuple(refusal)])


def current(connection: Connection) -> list[Refusal]:
    same = (papers.c.id == refusals.c.paper_id) & (papers.c.revision == refusals.c.revision)
    return [Refusal(*row) for row in connection.execute(select(refusals).join(papers, same))]


def clear(connection: Connection) -> None:
    connection.execute(refusals.delete())
