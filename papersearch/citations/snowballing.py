"""The papers that a list lacks: those that its keepers cite most, and those that cite several."""

import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from papersearch.citations import service
from papersearch.citations.semantic_scholar import DIRECTIONS, Work
from papersearch.citations.service import Link
from papersearch.citations.tables import State
from papersearch.db import Store
from papersearch.http import Client
from papersearch.lists import tables as list_tables
from papersearch.lists.tables import PaperList
from papersearch.marks import service as marks
from papersearch.papers import library
from papersearch.papers.paper import Paper

#: The latest keepers that are asked about, and the papers that are shown in each direction.
KEEPERS, SHOWN = 200, 50
#: In each direction, how many keepers a paper must be linked to.
LEAST = {"references": 1, "citations": 2}


@dataclass(frozen=True)
class Lead:
    link: Link
    keepers: list[Paper]

    def to_json(self) -> dict[str, Any]:
        return self.link.to_json() | {"keepers": [one.id for one in self.keepers]}


@dataclass
class Snowball:
    of: PaperList
    keepers: int
    #: By direction.
    leads: dict[str, list[Lead]] = field(default_factory=dict)
    #: The keepers that the service has yet to answer for, and those that it has no list for.
    waiting: set[str] = field(default_factory=set)
    missing: set[str] = field(default_factory=set)
    trouble: str | None = None
    #: The time of the oldest answer.
    fetched_at: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {name: [one.to_json() for one in leads] for name, leads in self.leads.items()} | {
            "keepers": self.keepers,
            "waiting": len(self.waiting),
            "missing": len(self.missing),
            "notice": self.trouble and str(self.trouble),
        }


def snowball(store: Store, client: Client, list_id: str | int, seconds: float) -> Snowball:
    """Asks the service for about so long, and no more once it fails. A later call goes on."""
    until = time.monotonic() + seconds
    with store.reading() as connection:
        found = list_tables.get(connection, list_id)
        listed = list_tables.contents(connection, found.id).positions
        ids = [id for id in marks.kept.within(connection, found.id) if id in listed][-KEEPERS:]
        rows = library.load(connection, ids)
    keepers = {id: paper for id in ids if (paper := rows[id].paper)}
    made = Snowball(found, len(keepers))
    seen: dict[str, dict[str, tuple[Work, set[str]]]] = {name: {} for name in DIRECTIONS}
    for paper, direction in ((one, name) for one in keepers.values() for name in DIRECTIONS):
        got = service.listing(store, client, paper, direction, until)
        if got.is_down:
            made.trouble, until = got.trouble, 0
        if got.is_unfinished:
            (made.missing if got.trouble and not got.is_down else made.waiting).add(paper.id)
        if answer := got.answer:
            made.fetched_at = min(made.fetched_at or answer.fetched_at, answer.fetched_at)
            if answer.state in (State.UNKNOWN, State.WITHHELD):
                made.missing.add(paper.id)
            for work in answer.works:
                seen[direction].setdefault(work.key, (work, set()))[1].add(paper.id)
    for direction, works in seen.items():
        counts = Counter({key: len(by) for key, (_, by) in works.items()})
        best = [
            works[key][0]
            for key, n in counts.most_common(len(listed) + 2 * SHOWN)
            if n >= LEAST[direction]
        ]
        leads: dict[str, Lead] = {}
        for link in service.linked(store, best):
            if not (link.paper and link.paper.id in listed):
                by = [one for id, one in keepers.items() if id in works[link.work.key][1]]
                leads.setdefault(link.paper.id if link.paper else link.work.key, Lead(link, by))
        made.leads[direction] = sorted(leads.values(), key=lambda one: -len(one.keepers))[:SHOWN]
    return made
