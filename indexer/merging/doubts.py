"""The pairs of papers that may be one, for a person to join or dismiss."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select

from indexer.merging.profile import Profile
from indexer.merging.verdicts import complementary
from papersearch.paper import Paper
from papersearch.store import papers
from papersearch.store.records import PairState
from papersearch.store.schema import pairs, records


@dataclass(frozen=True)
class Doubt:
    first: Paper
    second: Paper
    #: What they share: "identifier", "title", "abstract" or "authors".
    reason: str

    def to_json(self) -> dict[str, Any]:
        return {"reason": self.reason, "papers": [self.first.to_json(), self.second.to_json()]}


def open_doubts(connection: Connection) -> list[Doubt]:
    """Latest first. Pairs are kept by record and sifted here, so an undo brings a doubt back."""
    one, other = records.alias(), records.alias()
    query = (
        select(one.c.paper_id, other.c.paper_id, pairs.c.state, pairs.c.reason)
        .select_from(pairs)
        .join(one, one.c.id == pairs.c.earlier)
        .join(other, other.c.id == pairs.c.later)
        .where(one.c.paper_id != other.c.paper_id)
        .order_by(pairs.c.later.desc(), pairs.c.earlier)
    )
    rows = connection.execute(query).all()
    settled = {frozenset(row[:2]) for row in rows if row.state != PairState.DOUBTFUL}
    stored = papers.load(connection, list({id for row in rows for id in row[:2]}))
    doubts = []
    for first_id, second_id, _, reason in rows:
        first, second = stored[first_id].paper, stored[second_id].paper
        if not first or not second or frozenset((first_id, second_id)) in settled:
            continue
        if reason != "authors" or complementary(Profile(first.record), Profile(second.record)):
            settled.add(frozenset((first_id, second_id)))
            doubts.append(Doubt(first, second, reason))
    return doubts
