"""The papers that wait to be translated. Those that someone is looking at go first."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Connection, select

from papersearch.store import clock, locks
from papersearch.store.database import Store
from papersearch.store.rows import in_chunks, replace_rows, select_among
from papersearch.store.schema.assistance import translation_queue as queue

MOST_ATTEMPTS = 3
#: A paper that was given up is asked for again if it is shown after this long.
_FORGOTTEN = timedelta(days=1)


def attempts(connection: Connection, paper_ids: Sequence[str]) -> dict[str, int]:
    """How often each of these papers has failed, if it is in the queue."""
    found = select_among(
        connection,
        "SELECT paper_id, attempts, due_at FROM translation_queue WHERE paper_id IN",
        paper_ids,
    )
    forgotten = clock.now(-_FORGOTTEN)
    return {id: count for id, count, due in found if count < MOST_ATTEMPTS or due > forgotten}


def add(connection: Connection, paper_ids: Sequence[str]) -> None:
    now = clock.now()
    replace_rows(connection, queue, [(id, "", at, 0, now) for at, id in enumerate(paper_ids)])


def hasten(connection: Connection, paper_ids: Sequence[str]) -> None:
    for chunk in in_chunks(paper_ids):
        shown = queue.update().where(queue.c.paper_id.in_(chunk))
        connection.execute(shown.values(shown_at=clock.instant()))


def has_due(store: Store) -> bool:
    query = "SELECT 1 FROM translation_queue WHERE attempts < ? AND due_at <= ? LIMIT 1"
    return bool(store.lookup(query, MOST_ATTEMPTS, clock.now()))


def take(connection: Connection, lease: timedelta) -> str | None:
    """The next paper, which no one else is given until `lease` has passed."""
    locks.hold(connection, "translation queue")
    due = select(queue.c.paper_id).where(
        queue.c.attempts < MOST_ATTEMPTS, queue.c.due_at <= clock.now()
    )
    first = due.order_by(queue.c.shown_at.desc(), queue.c.attempts, queue.c.place).limit(1)
    if paper_id := connection.scalar(first):
        taken = queue.update().filter_by(paper_id=paper_id)
        connection.execute(taken.values(due_at=clock.now(lease)))
    return str(paper_id) if paper_id else None


def put_off(connection: Connection, paper_id: str, wait: timedelta) -> None:
    failed = queue.update().filter_by(paper_id=paper_id)
    connection.execute(failed.values(attempts=queue.c.attempts + 1, due_at=clock.now(wait)))


def remove(connection: Connection, paper_id: str) -> None:
    connection.execute(queue.delete().filter_by(paper_id=paper_id))
