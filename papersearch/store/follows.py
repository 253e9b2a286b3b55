"""The arXiv categories and conferences that the team follows."""

from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, select

from papersearch import messages
from papersearch.store import clock
from papersearch.store.rows import insert_rows
from papersearch.store.schema.following import follows


@dataclass(frozen=True)
class Follow:
    name: str
    created_at: str
    from_day: str
    due_at: str
    succeeded_at: str | None
    added: int
    total: int
    trouble: str | None


def add(connection: Connection, name: str, from_day: str) -> None:
    """Due at once. One that is followed already stays as it is."""
    now = clock.now()
    insert_rows(connection, follows, [(name, now, from_day, now, None, 0, 0, None)])


def find(connection: Connection, **having: str) -> list[Follow]:
    rows = connection.execute(select(follows).filter_by(**having).order_by(follows.c.name))
    found = (Follow(*row) for row in rows)
    return [replace(one, trouble=one.trouble and messages.loads(one.trouble)) for one in found]


def update(connection: Connection, name: str, **values: Any) -> None:
    if values.get("trouble"):
        values["trouble"] = messages.dumps(values["trouble"])
    connection.execute(follows.update().filter_by(name=name).values(values))


def postpone(connection: Connection, follow: Follow, due_at: str) -> bool:
    """False if another worker has done so since `follow` was read."""
    unchanged = follows.update().filter_by(name=follow.name, due_at=follow.due_at)
    return bool(connection.execute(unchanged.values(due_at=due_at)).rowcount)


def delete(connection: Connection, name: str) -> bool:
    return bool(connection.execute(follows.delete().filter_by(name=name)).rowcount)
