"""Keepers found against papers read, by which a group can see when to stop reading a list."""

from dataclasses import dataclass

from sqlalchemy import Connection

from papersearch.store import lists, tallies
from papersearch.store.members import Member
from papersearch.team.transactions import reads


@dataclass(frozen=True)
class Curve:
    total: int
    read: int
    #: For each keeper, how many papers had been read once it was.
    found_at: tuple[int, ...]

    @property
    def since_last(self) -> int:
        return self.read - max(self.found_at, default=0)


@reads
def curve(connection: Connection, member: Member, list_id: str | int) -> Curve:
    """A paper takes its place from its first verdict."""
    return Curve(*tallies.keepers_found(connection, lists.get(connection, list_id).id))
