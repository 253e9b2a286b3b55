"""Released functions of a connection whose work is now the team layer's. They act as an admin."""

from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import Connection

from papersearch.search.parameters import Search
from papersearch.store import lists, members
from papersearch.store.lists import PaperList
from papersearch.store.members import SOLO, Member
from papersearch.team import accounts, glossary, scopes, shares, validation
from papersearch.team import lists as team_lists
from papersearch.team.transactions import Action


def _as_admin(action: Action[..., Any]) -> Callable[..., Any]:
    return lambda connection, *args, **named: action.within(connection, SOLO, *args, **named)


add_member = _as_admin(accounts.add)
add_term, remove_term = _as_admin(glossary.add), _as_admin(glossary.remove)
progress, progress_of_all = _as_admin(shares.progress), _as_admin(shares.progress_of_all)
rename = _as_admin(team_lists.rename)


def assignees_by_list(connection: Connection) -> dict[int, lists.Assignees]:
    found = {one.id: lists.assignees(connection, one.id) for one in lists.every(connection)}
    return {list_id: entries for list_id, entries in found.items() if entries}


def create(connection: Connection, member: Member, name: str, *, reuse: bool = False) -> PaperList:
    namesake = lists.named(connection, validation.label(name)) if reuse else None
    return namesake or team_lists.create.within(connection, member, name, reuse=reuse)


def narrowed(connection: Connection, search: Search, member: Member | None) -> Search:
    return scopes.narrowed.within(connection, member, search)


def set_password(connection: Connection, member: Member, password: str) -> None:
    accounts.change.within(connection, SOLO, _name(connection, member), password=password)


def set_standing(connection: Connection, member: Member, *, admin: bool, disabled: bool) -> None:
    name = _name(connection, member)
    accounts.change.within(connection, SOLO, name, admin=admin, disabled=disabled)


def split(connection: Connection, list_id: str, among: Sequence[Member]) -> None:
    shares.share_out(connection, list_id, among)


def _name(connection: Connection, member: Member) -> str:
    return next(one.name or "" for one in members.everyone(connection) if one.id == member.id)
