"""Searches that a member follows. Each is private, and so is its feed."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl

from sqlalchemy import Connection, func, select

from papersearch.errors import NotFound
from papersearch.search.parameters import Search
from papersearch.store import clock, members, schema, typed
from papersearch.store.credentials import digest
from papersearch.store.members import Member
from papersearch.store.schema import imports, records, sightings
from papersearch.store.schema.triage import saved_searches as saved


@dataclass(frozen=True)
class SavedSearch:
    id: int
    member_id: int
    name: str
    query: str
    seen: int
    feed_digest: str | None
    created_at: str

    @property
    def search(self) -> Search:
        return Search.from_pairs(parse_qsl(self.query))

    @property
    def news(self) -> Search:
        """Its matches that arrived after the member last looked."""
        return replace(self.search, scope={**self.search.scope, "since": str(self.seen)})


def of_member(connection: Connection, member: Member) -> list[SavedSearch]:
    query = select(saved).filter_by(member_id=member.id).order_by(saved.c.id.desc())
    return [SavedSearch(*row) for row in connection.execute(query)]


def get(connection: Connection, member: Member, search_id: str | int) -> SavedSearch:
    query = select(saved).filter_by(member_id=member.id, id=typed.row_id(search_id))
    if row := connection.execute(query).first():
        return SavedSearch(*row)
    raise NotFound(f"You have no saved search {search_id!r}.")


def save(
    connection: Connection, member: Member, name: str, search: Search, seen: int
) -> SavedSearch:
    """Saving the same search again renames it, and leaves what is new in it new."""
    scope = {key: value for key, value in search.scope.items() if key != "since"}
    query, name = replace(search, page=1, scope=scope).query_string(), typed.label(name)
    same = saved.update().filter_by(member_id=member.id, query=query).values(name=name)
    new = saved.insert().values(
        member_id=member.id, name=name, query=query, seen=seen, created_at=clock.now()
    )
    row = connection.execute(same.returning(saved)).first()
    return get(connection, member, (row or connection.execute(new.returning(saved)).one()).id)


def mark_seen(connection: Connection, found: SavedSearch, position: int) -> None:
    behind = saved.update().where(saved.c.id == found.id, saved.c.seen < position)
    connection.execute(behind.values(seen=position))


def delete(connection: Connection, member: Member, search_id: str) -> None:
    connection.execute(saved.delete().filter_by(id=get(connection, member, search_id).id))


def open_feed(connection: Connection, member: Member, search_id: str) -> str:
    """Returns the feed's token, in place of any earlier one. Only its digest is stored."""
    token = secrets.token_urlsafe(24)
    _set_feed(connection, get(connection, member, search_id), digest(token))
    return token


def close_feed(connection: Connection, member: Member, search_id: str) -> None:
    _set_feed(connection, get(connection, member, search_id), None)


def by_feed_token(connection: Connection, token: str) -> tuple[SavedSearch, Member]:
    row = connection.execute(select(saved).filter_by(feed_digest=digest(token))).first()
    owner = members.find(connection, schema.members.c.id == row.member_id) if row else None
    if not row or not owner or owner.is_disabled:
        raise NotFound("No feed has this address.")
    return SavedSearch(*row), owner


def arrivals(connection: Connection, paper_ids: Sequence[str]) -> dict[str, str]:
    """When each paper was first imported."""
    query = select(records.c.paper_id, func.min(imports.c.started_at))
    query = query.select_from(records.join(sightings).join(imports)).group_by(records.c.paper_id)
    return dict(connection.execute(query.where(records.c.paper_id.in_(paper_ids))).all())


def _set_feed(connection: Connection, found: SavedSearch, feed_digest: str | None) -> None:
    connection.execute(saved.update().filter_by(id=found.id).values(feed_digest=feed_digest))
