"""What proves who someone is: a password, a login or a bearer token."""

import secrets
from functools import cache

from sqlalchemy import Connection
from werkzeug.security import check_password_hash, generate_password_hash

from papersearch.errors import BadParameter, NotFound, TooManyAttempts, Unauthorized
from papersearch.store import Store, credentials, locks, members
from papersearch.store.credentials import MAX_ATTEMPTS, MAX_ATTEMPTS_WIDELY, Token
from papersearch.store.members import SOLO, Member, login_key
from papersearch.team import accounts
from papersearch.team.transactions import reads, writes


def check_password(store: Store, name: str, password: str, address: str) -> Member:
    """The attempt is counted before it is checked, so guesses sent at once count too."""
    key = login_key(name)
    with store.writing() as connection:
        locks.hold(connection, "login attempts")
        recent = credentials.recent_attempts(connection, key, address)
        if len(recent) >= MAX_ATTEMPTS_WIDELY or recent.count((key, address)) >= MAX_ATTEMPTS:
            raise TooManyAttempts("Too many failed logins. Wait a quarter of an hour.")
        credentials.add_attempt(connection, key, address)
        member, stored = members.called(connection, name), members.password_hash(connection, name)
    # An unknown name takes as long as a wrong password.
    if not check_password_hash(stored or _decoy(), password) or not member or member.is_disabled:
        raise Unauthorized("The name or the password is wrong.")
    with store.writing() as connection:
        credentials.forget_attempts(connection, key, address)
    return member


def vouched_for(store: Store, name: str) -> Member | None:
    """Someone whom the proxy has signed in becomes a member at their first visit."""
    try:
        member = accounts.named(store, SOLO, name)
    except NotFound:
        member = accounts.add(store, SOLO, name, None, admin=False)
    return None if member.is_disabled else member


@writes
def log_in(connection: Connection, member: Member) -> str:
    """Returns the secret for the member's cookie."""
    return credentials.issue(connection, member, login=True)


@writes
def log_out(connection: Connection, secret: str) -> None:
    credentials.end_login(connection, secret)


@reads
def tokens(connection: Connection, member: Member) -> list[Token]:
    return credentials.bearer_tokens(connection, _account_holder(member))


@writes
def make_token(
    connection: Connection, member: Member, label: str, *, newest_seen: int | None = None
) -> str | None:
    """Returns the secret. If a token with this label is newer than `newest_seen`, the request is
    a repeat: nothing is made, and None is returned."""
    if member.is_disabled:
        raise BadParameter("{name} is disabled.", name=member.name)
    label = "".join(filter(str.isprintable, label))[:100]
    locks.hold(connection, "tokens")
    made = [token.id for token in tokens.within(connection, member) if token.label == label]
    if newest_seen is not None and max(made, default=0) > newest_seen:
        return None
    return credentials.issue(connection, member, label)


@writes
def revoke_token(connection: Connection, member: Member, token_id: int) -> None:
    credentials.revoke(connection, _account_holder(member), token_id)


def _account_holder(member: Member) -> Member:
    if member.name is None:
        raise NotFound("This site has no accounts yet.")
    return member


@cache
def _decoy() -> str:
    return generate_password_hash(secrets.token_hex())
