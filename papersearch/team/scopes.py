"""Narrows a search by the team's own data."""

import re
from collections.abc import Mapping
from dataclasses import replace

from sqlalchemy import Connection

from papersearch.errors import BadParameter, Forbidden
from papersearch.search import engine
from papersearch.search.parameters import SCOPES, Restriction, Search
from papersearch.search.searcher import Searcher
from papersearch.store import arrivals, assignments, changes, lists, marks, notes, tags
from papersearch.store.lists import Assignees
from papersearch.store.members import Member
from papersearch.team.marks import status
from papersearch.team.tags import names_in
from papersearch.team.training import taught
from papersearch.team.transactions import reads


@reads
def moment(connection: Connection) -> str:
    """The present, as a value for `asof`."""
    return str(changes.latest(connection))


@reads
def narrowed(connection: Connection, member: Member | None, search: Search) -> Search:
    """`search` with the restriction that its scope comes to, and the verdicts that sort it."""
    scope = search.scope
    if not scope:
        return taught.within(connection, member, search)
    if member is None:
        raise Forbidden("Only members may filter by lists, verdicts, tags, notes or what is new.")
    for name, value in scope.items():
        if not re.fullmatch(SCOPES[name].pattern, value):
            raise BadParameter("{name} must be {what}.", name=name, what=SCOPES[name].expected)
    since = int(scope["since"]) if "since" in scope else None
    listed = _listed(connection, scope, since)
    whole = frozenset[str]().union(*listed.values()) if "list" in scope and not since else None
    search = taught.within(connection, member, search, whole)
    only, without = _by_reading(connection, member, scope, since, listed)
    if "note" in scope:
        noted = notes.matching(connection, scope["note"])
        only = noted if only is None else only & noted
    if since is not None:
        without |= arrivals.backfill_after(connection, since)
    tagged = None
    if "tag" in scope:
        by_tag = tags.papers_by_tag(connection, names_in(scope["tag"]))
        tagged = frozenset[str]().union(*by_tag.values())
    return replace(search, restriction=Restriction(only, without, since, tagged))


def in_notes(searcher: Searcher, member: Member, search: Search) -> tuple[Search, int] | None:
    """The search for the same words in the team's notes, and its total, if it finds any."""
    if not search.q or "note" in search.scope or not notes.any_exist(searcher.store):
        return None
    moved = replace(search, q="", rewrite="", page=1, scope={**search.scope, "note": search.q})
    moved = narrowed(searcher.store, member, moved)
    total = moved.restriction.only_ids and engine.count(searcher.cluster, searcher.matching(moved))
    return (moved, total) if total else None


def _listed(
    connection: Connection, scope: Mapping[str, str], since: int | None
) -> dict[int, Assignees]:
    if "list" in scope:
        list_id = lists.get(connection, scope["list"]).id
        return {list_id: lists.assignees(connection, list_id, since)}
    return lists.assignees_by_list(connection, since) if "assigned" in scope else {}


def _by_reading(
    connection: Connection,
    member: Member,
    scope: Mapping[str, str],
    since: int | None,
    listed: dict[int, Assignees],
) -> tuple[frozenset[str] | None, frozenset[str]]:
    """The papers that lists and verdicts allow, unless they allow all, and those they rule out."""
    reader = member.id if "by" in scope else None
    read = marks.verdicts(connection, None, reader, since) if "status" in scope else {}
    # Read last, so that it covers every change that the lines above can have seen.
    later = changes.since(connection, int(scope["asof"])) if "asof" in scope else ()
    changes.take_back_verdicts(read, later, reader)
    for change in later:
        if change.list_id in listed:
            listed[change.list_id][change.paper] = change.member_id
    only = None
    if "list" in scope or "assigned" in scope:
        given = assignments.every(connection, member.id) if "list" not in scope else []
        only = frozenset(
            paper
            for entries in listed.values()
            for paper, assignee in entries.items()
            if "assigned" not in scope or assignee == member.id
        ).union(one.paper_id for one in given)
    if not (wanted := scope.get("status")):
        return only, frozenset()
    among = read if only is None else only
    fitting = frozenset(p for p in among if status(read.get(p, {}).values()) == wanted)
    if only is None and wanted == marks.UNREAD:
        return None, frozenset(read) - fitting
    return fitting, frozenset()
