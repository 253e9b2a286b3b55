"""A saved search as a feed, at an address that needs no login."""

import secrets
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import Connection

from papersearch import scopes
from papersearch.accounts import members
from papersearch.accounts import tables as account_tables
from papersearch.accounts.logins import digest
from papersearch.accounts.members import Member
from papersearch.arrivals import tables
from papersearch.arrivals.tables import SavedSearch
from papersearch.db import clock, transactions
from papersearch.db.transactions import reads, writes
from papersearch.errors import BadParameter, NotFound
from papersearch.inbox import matching, saved_searches
from papersearch.papers import library, records
from papersearch.papers.paper import Paper
from papersearch.search.searcher import Searcher

#: A feed holds the `LATEST` matches, and up to `MOST` of those that arrived within `RECENT`.
LATEST, MOST, RECENT = 100, 1000, timedelta(days=7)


@writes
def open_feed(
    connection: Connection, member: Member, search_id: str, *, anew: bool = True
) -> str | None:
    """Returns the feed's token, of which only the digest is stored. Without `anew`, a feed that
    is open keeps its token, and None is returned."""
    transactions.hold(connection, "saved searches")
    saved = saved_searches.get.within(connection, member, search_id)
    if "note" in saved.search.scope:
        raise BadParameter("A search of the notes has no feed, since a feed needs no login.")
    if saved.feed_digest and not anew:
        return None
    token = secrets.token_urlsafe(24)
    tables.update(connection, saved.id, feed_digest=digest(token))
    return token


@writes
def close_feed(connection: Connection, member: Member, search_id: str) -> None:
    saved = saved_searches.get.within(connection, member, search_id)
    tables.update(connection, saved.id, feed_digest=None)


@reads
def by_token(connection: Connection, token: str) -> tuple[SavedSearch, Member]:
    for row in tables.find(connection, feed_digest=digest(token)):
        owner = members.find(connection, account_tables.members.c.id == row.member_id)
        if owner and not owner.is_disabled:
            return row, owner
    raise NotFound("No feed has this address.")


def entries(searcher: Searcher, member: Member, saved: SavedSearch) -> list[tuple[Paper, str]]:
    """Its arrivals with their times, newest first. Earlier matches fill a short feed."""
    search = scopes.narrowed(searcher.store, member, replace(saved.search, sort="added"))
    matching.catch_up(searcher, [(member, saved)])
    with searcher.store.reading() as connection:
        arrived = tables.latest(connection, saved.id, MOST)
    ids = searcher.first_ids(replace(search, restriction=search.restriction.within(arrived)), MOST)
    earlier, recent = searcher.first_ids(search, MOST), clock.now(-RECENT)
    with searcher.store.reading() as connection:
        old = records.backfill_among(connection, earlier)
        times = records.first_imported(connection, earlier) | arrived
        ids.sort(key=arrived.__getitem__, reverse=True)
        ids += [id for id in earlier if id in times and id not in arrived and id not in old]
        ids = [id for at, id in enumerate(ids[:MOST]) if at < LATEST or times[id] >= recent]
        rows = library.load(connection, ids)
    return [(paper, times[id]) for id in ids if id in rows and (paper := rows[id].paper)]
