"""Papers as the store has them, which can be read while the engine is down."""

from sqlalchemy import Connection

from papersearch.paper import Paper
from papersearch.store import papers, records, refusals, vectors
from papersearch.store.members import Member
from papersearch.store.records import Origin
from papersearch.store.refusals import Refusal
from papersearch.team.transactions import reads


@reads
def paper(connection: Connection, paper_id: str) -> Paper:
    """The paper that the id stands for now. Visitors of a public site may read it too."""
    return papers.get(connection, paper_id)


@reads
def origins(connection: Connection, member: Member, paper_id: str) -> list[Origin]:
    return records.origins(connection, papers.get(connection, paper_id))


@reads
def set_aside(connection: Connection) -> list[Refusal]:
    """The papers that the engine refused, and that no search therefore finds as they now are."""
    return refusals.current(connection)


@reads
def count(connection: Connection) -> int:
    return papers.count(connection)


@reads
def awaiting_vectors(connection: Connection, model: str) -> int:
    return len(vectors.missing(connection, model))
