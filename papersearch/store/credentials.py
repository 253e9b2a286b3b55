"""What proves who someone is: a password, a login or a bearer token."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import timedelta
from functools import cache

from sqlalchemy import Connection, or_, select
from werkzeug.security import check_password_hash, generate_password_hash

from papersearch.errors import NotFound, TooManyAttempts, Unauthorized
from papersearch.store import clock, schema
from papersearch.store.database import Store
from papersearch.store.members import Member, find, login_key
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


def check_password(store: Store, name: str, password: str, address: str) -> Member:
    """The attempt is counted before it is checked, so guesses sent at once count too."""
    attempts, key = login_attempts.c, login_key(name)
    with store.writing() as connection:
        connection.execute(select(schema.members.c.id).filter_by(id=1).with_for_update())
        connection.execute(login_attempts.delete().where(attempts.at < clock.now(-ATTEMPT_WINDOW)))
        related = or_(attempts.name_key == key, attempts.address == address)
        recent = connection.execute(
            select(attempts.name_key, attempts.address).where(related)
        ).all()
        if (
            len(recent) >= MAX_ATTEMPTS_WIDELY
            or list(map(tuple, recent)).count((key, address)) >= MAX_ATTEMPTS
        ):
            raise TooManyAttempts("Too many failed logins. Wait a quarter of an hour.")
        connection.execute(
            login_attempts.insert().values(name_key=key, address=address, at=clock.now())
        )
        member = find(connection, schema.members.c.name_key == key)
        stored = connection.scalar(select(schema.members.c.password_hash).filter_by(name_key=key))
    # An unknown name takes as long as a wrong password.
    if not check_password_hash(stored or _decoy(), password) or not member or member.is_disabled:
        raise Unauthorized("The name or the password is wrong.")
    with store.writing() as connection:
        connection.execute(login_attempts.delete().filter_by(name_key=key, address=address))
    return member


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
        raise NotFound(f"{member.name} has no token {token_id}.")
    connection.execute(tokens.delete().filter_by(id=token_id))


def end_login(connection: Connection, secret: str) -> None:
    connection.execute(tokens.delete().filter_by(digest=digest(secret)))


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@cache
def _decoy() -> str:
    return generate_password_hash(secrets.token_hex())
