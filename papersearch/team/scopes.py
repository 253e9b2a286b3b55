"""Narrows a search by the team's own data."""

import re
from collections.abc import Mapping
from dataclasses import replace

from sqlalchemy import Connection

from papersearch.errors import BadParameter, Forbidden
from papersearch.search.parameters import SCOPES, Restriction, Search
from papersearch.store import arrivals, changes, lists, marks
from papersearch.store.lists import Assignees
from papersearch.store.members import Member
from papersearch.team.marks import status
from papersearch.team.transactions import reads


@reads
def moment(connection: Connection) -> str:
    """The present, as a value for `asof`."""
    return str(changes.latest(connection))


@reads
def narrowed(connection: Connection, member: Member | None, search: Search) -> Search:
    """`search` with the restriction that its scope comes to."""
    scope = search.scope
    if not scope:
        return search
    if member is None:
        raise Forbidden("Only members may filter by lists, verdicts or what is new.")
    for name, value in scope.items():
        if not re.fullmatch(SCOPES[name].pattern, value):
            raise BadParameter("{name} must be {what}.", name=name, what=SCOPES[name].expected)
    listed = _lists(connection, scope)
    read = marks.verdicts(connection) if "status" in scope else {}
    # Read last, so that it covers every change that the lines above can have seen.
    for change in changes.since(connection, int(scope["asof"])) if "asof" in scope else ():
        if change.list_id is None:
            read.setdefault(change.paper, {})[change.member_id] = change.verdict
        elif listed and change.list_id in listed:
            listed[change.list_id][change.paper] = change.member_id
    only, without = None, frozenset[str]()
    if listed is not None:
        only = frozenset(
            paper
            for entries in listed.values()
            for paper, assignee in entries.items()
            if "assigned" not in scope or assignee == member.id
        )
    if wanted := scope.get("status"):
        among = read if only is None else only
        fitting = frozenset(p for p in among if status(read.get(p, {}).values()) == wanted)
        if only is None and wanted == marks.UNREAD:
            without = frozenset(read) - fitting
        else:
            only = fitting
    since = int(scope["since"]) if "since" in scope else None
    if since is not None:
        without |= arrivals.backfill_after(connection, since)
    return replace(search, restriction=Restriction(only, without, since))


def _lists(connection: Connection, scope: Mapping[str, str]) -> dict[int, Assignees] | None:
    if "list" in scope:
        list_id = lists.get(connection, scope["list"]).id
        return {list_id: lists.assignees(connection, list_id)}
    return lists.assignees_by_list(connection) if "assigned" in scope else None
