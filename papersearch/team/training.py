"""The verdicts that `sort=likely` learns from."""

from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import Connection

from papersearch.errors import Forbidden
from papersearch.search.parameters import Search, Training
from papersearch.store import changes, lists, marks
from papersearch.store.members import Member
from papersearch.team.marks import status
from papersearch.team.transactions import reads


@reads
def taught(connection: Connection, member: Member | None, search: Search) -> Search:
    """`search` with everyone's verdicts on its list, or else with the member's own."""
    if search.sort != "likely":
        return search
    if member is None:
        raise Forbidden("Only members may sort by their verdicts.")
    scope, among = search.scope, None
    if "list" in scope:
        among = frozenset(lists.assignees(connection, lists.get(connection, scope["list"]).id))
    read = marks.verdicts(connection, member_id=member.id if among is None else None)
    if "asof" in scope:
        changes.take_back_verdicts(read, changes.since(connection, int(scope["asof"])))
    if among is None:
        verdicts = {paper: given.get(member.id) for paper, given in read.items()}
    else:
        verdicts = {p: status(given.values()) for p, given in read.items() if p in among}
    kept, skipped = (
        tuple(paper for paper, verdict in verdicts.items() if verdict == wanted)
        for wanted in (marks.KEEP, marks.SKIP)
    )
    return replace(search, training=Training(kept, skipped, among))


def passing(search: Search, paper_ids: Collection[str]) -> Search:
    """`search` with those of the papers that it still finds unread put last."""
    rule = search.restriction
    unread = frozenset(paper_ids) - rule.not_ids
    unread = unread if rule.only_ids is None else unread & rule.only_ids
    return replace(search, training=replace(search.training, passed=unread))
