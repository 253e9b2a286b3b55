"""The pairs of papers that may be one, and those that someone has said are not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from indexer.merging.profile import Profile
from indexer.merging.verdicts import complementary
from papersearch.paper import Paper
from papersearch.store import papers, records
from papersearch.store.actors import Actor
from papersearch.store.records import PairState, PaperPair


@dataclass(frozen=True)
class Doubt:
    first: Paper
    second: Paper
    #: What they share: "identifier", "title", "abstract" or "authors".
    reason: str

    def to_json(self) -> dict[str, Any]:
        return {"reason": self.reason, "papers": [self.first.to_json(), self.second.to_json()]}


@dataclass(frozen=True)
class Separation:
    """Two papers that were kept apart or split. Who did it, and when, may be unknown."""

    first: Paper
    second: Paper
    decider: Actor | None
    decided_at: str | None


def open_doubts(connection: Connection) -> list[Doubt]:
    """Latest first. Pairs are kept by record and sifted here, so an undo brings a doubt back."""
    found = records.between_papers(connection)
    settled = {frozenset(pair.ids) for pair in found if pair.state is not PairState.DOUBTFUL}
    doubtful = [pair for pair in found if frozenset(pair.ids) not in settled]
    doubts = []
    for pair, first, second in _with_papers(connection, doubtful):
        if frozenset(pair.ids) in settled:
            continue
        if pair.reason != "authors" or complementary(Profile(first.record), Profile(second.record)):
            settled.add(frozenset(pair.ids))
            doubts.append(Doubt(first, second, pair.reason))
    return doubts


def separations(connection: Connection) -> list[Separation]:
    """The latest ruling first."""
    apart = (pair for pair in records.between_papers(connection) if pair.state is PairState.APART)
    by_time = sorted(apart, key=lambda pair: pair.decided_at or "")
    latest = {frozenset(pair.ids): pair for pair in by_time}.values()
    ordered = sorted(latest, key=lambda pair: pair.decided_at or "", reverse=True)
    return [
        Separation(first, second, pair.decider, pair.decided_at)
        for pair, first, second in _with_papers(connection, ordered)
    ]


def _with_papers(
    connection: Connection, found: Sequence[PaperPair]
) -> Iterator[tuple[PaperPair, Paper, Paper]]:
    """Without the pairs of which a paper is gone or hidden."""
    stored = papers.load(connection, list({id for pair in found for id in pair.ids}))
    for pair in found:
        first, second = (stored[id].paper for id in pair.ids)
        if first and second:
            yield pair, first, second
