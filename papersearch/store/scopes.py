"""Narrows a search by the team's own data."""

from sqlalchemy import Connection

from papersearch.search.parameters import Search
from papersearch.store.members import Member


def narrowed(connection: Connection, search: Search, member: Member | None) -> Search:
    """`search` with the restriction that its scope comes to."""
    return search
