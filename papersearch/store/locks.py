"""Locks that last for one transaction."""

import zlib

from sqlalchemy import Connection, func, select


def hold(connection: Connection, name: str) -> None:
    """Make all who hold `name` take turns. On SQLite, all writers do so already."""
    if connection.dialect.name == "postgresql":
        key = zlib.crc32(f"papersearch.{name}".encode())
        connection.execute(select(func.pg_advisory_xact_lock(key)))
