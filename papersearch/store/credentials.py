"""Logins, bearer tokens and failed attempts to log in."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, or_, select

from papersearch.errors import NotFound
from papersearch.store import clock
from papersearch.store.database import Store
from papersearch.store.members import Member
from papersearch.store.schema import login_attempts, tokens

LOGIN_LASTS = timedelta(days=30)
ATTEMPT_WINDOW = timedelta(minutes=15)
#: Failed logins within the window: for one name from one address, and for either alone.
MAX_ATTEMPTS, MAX_ATTEMPTS_WIDELY = 5, 30


@dataclass(frozen=True)
class Token:
    id: int
    label: str
    created_at: str


def recent_attempts(connection: Connection, name_key: str, address: str) -> list[tuple[str, str]]:
    """The name and the address of each attempt that has either of these."""
    attempts = login_attempts.c
    connection.execute(login_attempts.delete().where(attempts.at < clock.now(-ATTEMPT_WINDOW)))
    related = or_(attempts.name_key == name_key, attempts.address == address)
    rows = connection.execute(select(attempts.name_key, attempts.address).where(related))
    return [(row.name_key, row.address) for row in rows]


def add_attempt(connection: Connection, name_key: str, address: str) -> None:
    attempt = {"name_key": name_key, "address": address, "at": clock.now()}
    connection.execute(login_attempts.insert().values(attempt))


def forget_attempts(connection: Connection, name_key: str, address: str | None = None) -> None:
    theirs = login_attempts.delete().filter_by(name_key=name_key)
    connection.execute(theirs if address is None else theirs.filter_by(address=address))


def issue(connection: Connection, member: Member, label: str = "", *, login: bool = False) -> str:
    """The secret is returned once, and only its digest is stored."""
    secret = f"ps_{secrets.token_urlsafe(32)}"
    connection.execute(tokens.delete().where(tokens.c.expires_at < clock.now()))
    connection.execute(
        tokens.insert().values(
            member_id=member.id,
            digest=digest(secret),
            label="".join(filter(str.isprintable, label))[:100],
            created_at=clock.now(),
            expires_at=clock.now(LOGIN_LASTS) if login else None,
        )
    )
    return secret


def holder(store: Store, secret: str) -> Member | None:
    found = store.lookup(
        "SELECT members.id, name, is_admin FROM members JOIN tokens ON member_id = members.id "
        "WHERE digest = ? AND (expires_at IS NULL OR expires_at > ?) AND NOT is_disabled",
        digest(secret),
        clock.now(),
    )
    return next((Member(id, name, bool(is_admin)) for id, name, is_admin in found), None)


def bearer_tokens(connection: Connection, member: Member) -> list[Token]:
    query = select(tokens.c.id, tokens.c.label, tokens.c.created_at).order_by(tokens.c.id)
    rows = connection.execute(query.filter_by(member_id=member.id, expires_at=None))
    return [Token(*row) for row in rows]


def revoke(connection: Connection, member: Member, token_id: int) -> None:
    if token_id not in (token.id for token in bearer_tokens(connection, member)):
        raise NotFound("{name} has no token {number}.", name=member.name, number=token_id)
    connection.execute(tokens.delete().filter_by(id=token_id))


def delete_tokens(connection: Connection, member: Member, *, logins: bool) -> None:
    """All of the member's logins, or all of their bearer tokens."""
    kind = tokens.c.expires_at.is_not(None) if logins else tokens.c.expires_at.is_(None)
    connection.execute(tokens.delete().filter_by(member_id=member.id).where(kind))


def cookie_key(store: Store) -> str:
    ((key,),) = store.lookup("SELECT secret FROM identity")
    return str(key)


def end_login(connection: Connection, secret: str) -> None:
    connection.execute(tokens.delete().filter_by(digest=digest(secret)))


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
