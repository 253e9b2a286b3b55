"""Saved searches, each private to its member. "New" goes by the order in which papers arrived."""

from dataclasses import dataclass, replace
from urllib.parse import parse_qsl

from sqlalchemy import Connection

from papersearch.errors import NotFound
from papersearch.search import engine
from papersearch.search.parameters import SORTS, Search
from papersearch.search.searcher import Searcher
from papersearch.store import locks, searches
from papersearch.store.members import Member
from papersearch.store.rows import row_id
from papersearch.store.searches import SearchRow
from papersearch.team import scopes, validation
from papersearch.team.transactions import reads, writes


@dataclass(frozen=True)
class SavedSearch(SearchRow):
    @property
    def search(self) -> Search:
        return Search.from_pairs(parse_qsl(self.query))

    @property
    def news(self) -> Search:
        """Its matches that arrived after the member last looked."""
        return replace(self.search, scope={**self.search.scope, "since": str(self.seen)})


@reads
def of_member(connection: Connection, member: Member) -> list[SavedSearch]:
    return [SavedSearch(**vars(row)) for row in searches.find(connection, member_id=member.id)]


@reads
def get(connection: Connection, member: Member, search_id: str | int) -> SavedSearch:
    for row in searches.find(connection, member_id=member.id, id=row_id(search_id)):
        return SavedSearch(**vars(row))
    raise NotFound("You have no such saved search. It may have been deleted.")


@writes
def save(
    connection: Connection, member: Member, name: str, search: Search, seen: int
) -> SavedSearch:
    """Saving the same search again renames it, and leaves what is new in it new."""
    scope = {key: value for key, value in search.scope.items() if key not in ("since", "asof")}
    query, name = replace(search, page=1, scope=scope).query_string(), validation.label(name)
    locks.hold(connection, "saved searches")
    for same in searches.find(connection, member_id=member.id, query=query):
        searches.update(connection, same.id, name=name)
        return get.within(connection, member, same.id)
    made = searches.insert(connection, member_id=member.id, name=name, query=query, seen=seen)
    return get.within(connection, member, made)


@writes
def delete(connection: Connection, member: Member, search_id: str) -> None:
    searches.delete(connection, get.within(connection, member, search_id).id)


def count_news(searcher: Searcher, member: Member, saved: SavedSearch) -> int | None:
    """None if the list that it searches has been deleted."""
    try:
        news = scopes.narrowed(searcher.store, member, saved.news)
    except NotFound:
        return None
    return engine.count(searcher.cluster, searcher.matching(news))


def look(searcher: Searcher, member: Member, search_id: str, seen: int | None = None) -> Search:
    """Note that the member has looked, and return the search for what was new until now.

    `seen` is what their page knew, so that a second click finds the same papers as the first.
    """
    position = newest_position(searcher)
    with searcher.store.writing() as connection:
        saved = get.within(connection, member, search_id)
        searches.mark_seen(connection, saved, position)
    return replace((saved if seen is None else replace(saved, seen=seen)).news, sort="added")


def newest_position(searcher: Searcher) -> int:
    """By the index: a paper that is stored but not yet searchable cannot have been seen."""
    bare = {"sort": SORTS["added"], "stored_fields": "_none_", "track_total_hits": False}
    return max((hit["sort"][0] for hit in engine.hits(searcher.cluster, size=1, **bare)), default=0)
