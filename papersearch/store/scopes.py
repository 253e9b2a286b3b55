"""Narrows a search by the team's own data."""

import re
from collections.abc import Mapping
from dataclasses import replace

from sqlalchemy import Connection

from papersearch.errors import BadParameter, Forbidden
from papersearch.search.parameters import Restriction, Search
from papersearch.store import lists, marks
from papersearch.store.members import Member

_VALUES = {
    "list": ("[0-9]+", "a list's number"),
    "assigned": ("me", "me"),
    "status": ("unread|keep|skip", "unread, keep or skip"),
    "since": ("[0-9]{1,9}", "a whole number of at most nine digits"),
}


def narrowed(connection: Connection, search: Search, member: Member | None) -> Search:
    """`search` with the restriction that its scope comes to."""
    scope = search.scope
    if not scope:
        return search
    if member is None:
        raise Forbidden(f"Only members may filter by {' or '.join(scope)}.")
    for name, value in scope.items():
        pattern, expected = _VALUES[name]
        if not re.fullmatch(pattern, value):
            raise BadParameter(f"{name} must be {expected}.")
    only, without = _listed(connection, scope, member), frozenset[str]()
    if wanted := scope.get("status"):
        read = marks.verdicts(connection)
        if only is None and wanted == marks.UNREAD:
            without = frozenset(read)
        else:
            among = read if only is None else only
            only = frozenset(p for p in among if marks.status(read.get(p, {}).values()) == wanted)
    since = int(scope["since"]) if "since" in scope else None
    return replace(search, restriction=Restriction(only, without, since))


def _listed(
    connection: Connection, scope: Mapping[str, str], member: Member
) -> frozenset[str] | None:
    if "list" in scope:
        chosen = [lists.assignees(connection, lists.get(connection, scope["list"]).id)]
    elif "assigned" in scope:
        chosen = list(lists.assignees_by_list(connection).values())
    else:
        return None
    return frozenset(
        paper
        for entries in chosen
        for paper, assignee in entries.items()
        if "assigned" not in scope or assignee == member.id
    )
