"""The team's accounts."""

import unicodedata
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, select
from werkzeug.security import generate_password_hash

from papersearch.errors import BadParameter, NotFound
from papersearch.store.database import Store
from papersearch.store.schema import members, tokens

MIN_PASSWORD = 8
MAX_NAME = 64
#: The one person who uses a site that has no account yet.
SOLO_ID = 1

_MEMBERS = select(members.c.id, members.c.name, members.c.is_admin, members.c.is_disabled)
_FIRST_NAME = select(members.c.name).where(members.c.id == SOLO_ID)


@dataclass(frozen=True)
class Member:
    id: int
    name: str | None
    is_admin: bool
    is_disabled: bool = False


SOLO = Member(SOLO_ID, None, is_admin=True)


def login_key(name: str) -> str:
    """Names are the same across case and width."""
    bare = "".join(filter(str.isprintable, name))
    return " ".join(unicodedata.normalize("NFKC", bare).casefold().split())[: MAX_NAME + 1]


def any_account(store: Store) -> bool:
    return bool(store.lookup("SELECT 1 FROM members WHERE id = ? AND name IS NOT NULL", SOLO_ID))


def everyone(connection: Connection) -> list[Member]:
    return [Member(*row) for row in connection.execute(_MEMBERS.order_by(members.c.id))]


def find(connection: Connection, condition: ColumnElement[bool]) -> Member | None:
    row = connection.execute(_MEMBERS.where(condition)).first()
    return Member(*row) if row else None


def named(connection: Connection, name: str) -> Member:
    if member := find(connection, members.c.name_key == login_key(name)):
        return member
    raise NotFound(f"There is no member called {name!r}.")


def add(connection: Connection, name: str, password: str | None, *, admin: bool) -> Member:
    """A member with no password can come in only through the proxy, or with a token."""
    name = " ".join(name.split())
    if not 0 < len(login_key(name)) <= MAX_NAME or len(name) > MAX_NAME or not name.isprintable():
        raise BadParameter(f"A name has 1 to {MAX_NAME} printable characters.")
    hashed = None if password is None else _hashed(password)
    # Locking the first row makes two who add at once take turns.
    is_first = connection.scalar(_FIRST_NAME.with_for_update()) is None
    if find(connection, members.c.name_key == login_key(name)):
        raise BadParameter(f"There is already a member called {name!r}.")
    write = members.update().where(members.c.id == SOLO_ID) if is_first else members.insert()
    connection.execute(
        write.values(
            name=name,
            name_key=login_key(name),
            password_hash=hashed,
            is_admin=admin,
            is_disabled=False,
        )
    )
    return named(connection, name)


def set_password(connection: Connection, member: Member, password: str) -> None:
    """Also ends the member's logins. Their bearer tokens stay."""
    connection.execute(
        members.update().filter_by(id=member.id).values(password_hash=_hashed(password))
    )
    logins = (tokens.c.member_id == member.id, tokens.c.expires_at.is_not(None))
    connection.execute(tokens.delete().where(*logins))


def set_standing(connection: Connection, member: Member, *, admin: bool, disabled: bool) -> None:
    connection.execute(_FIRST_NAME.with_for_update())
    admins = [one.id for one in everyone(connection) if one.is_admin and not one.is_disabled]
    if admins == [member.id] and (disabled or not admin):
        raise BadParameter("The team needs at least one admin.")
    standing = {"is_admin": admin, "is_disabled": disabled}
    connection.execute(members.update().filter_by(id=member.id).values(standing))
    if disabled:
        connection.execute(tokens.delete().filter_by(member_id=member.id))


def _hashed(password: str) -> str:
    if not MIN_PASSWORD <= len(password) <= 1000:
        raise BadParameter(f"A password has {MIN_PASSWORD} to 1000 characters.")
    return generate_password_hash(password)
