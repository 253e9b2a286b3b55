"""Counts the calls to the language model that each member causes."""

from datetime import timedelta

from sqlalchemy import Connection, select

from papersearch.store import clock, locks
from papersearch.store.rows import replace_rows
from papersearch.store.schema.assistance import model_calls


def take(
    connection: Connection, member_id: int, purpose: str, wanted: int, most: int, period: timedelta
) -> int:
    """Count as many of `wanted` calls as still fit in the period, and return that number."""
    locks.hold(connection, "model calls")
    mine = select(model_calls.c.since, model_calls.c.calls).filter_by(
        member_id=member_id, purpose=purpose
    )
    current = connection.execute(mine.where(model_calls.c.since > clock.now(-period))).first()
    since, used = current or (clock.now(), 0)
    granted = max(0, min(wanted, most - int(used)))
    replace_rows(connection, model_calls, [(member_id, purpose, since, used + granted)])
    return granted
