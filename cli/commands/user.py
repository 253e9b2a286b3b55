import sys

import click

from cli.workspace import workspace
from papersearch.store import credentials, members

_FROM_STDIN = click.option(
    "--password-stdin", is_flag=True, help="Read the password from standard input."
)


@click.group()
def user() -> None:
    """The team's accounts. Once one exists, everyone logs in."""


@user.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="May manage members.")
@_FROM_STDIN
def add(name: str, admin: bool, password_stdin: bool) -> None:
    """Add a member."""
    secret = _password(password_stdin)
    with workspace() as here, here.store.writing() as connection:
        member = members.add(connection, name, secret, admin=admin)
    click.echo(f"Added {member.name}.")


@user.command("list")
def list_members() -> None:
    """List the members and their tokens."""
    with workspace() as here, here.store.reading() as connection:
        for member in (one for one in members.everyone(connection) if one.name):
            click.echo(
                f"{member.name}{' (admin)' * member.is_admin}{' (disabled)' * member.is_disabled}"
            )
            for issued in credentials.bearer_tokens(connection, member):
                click.echo(f"  token {issued.id}  {issued.created_at}  {issued.label}")


@user.command()
@click.argument("name")
@_FROM_STDIN
def password(name: str, password_stdin: bool) -> None:
    """Set a member's password, and end their logins."""
    secret = _password(password_stdin)
    with workspace() as here, here.store.writing() as connection:
        members.set_password(connection, members.named(connection, name), secret)
    click.echo("The password is changed.")


@user.command()
@click.argument("name")
@click.option("--label", default="", help="What the token is for.")
def token(name: str, label: str) -> None:
    """Print a new bearer token. It is not shown again."""
    with workspace() as here, here.store.writing() as connection:
        member = members.named(connection, name)
        if member.is_disabled:
            raise click.ClickException(f"{member.name} is disabled.")
        secret = credentials.issue(connection, member, label)
    click.echo(secret)


@user.command()
@click.argument("name")
@click.argument("token_id", metavar="TOKEN", type=int)
def revoke(name: str, token_id: int) -> None:
    """Revoke a token, by the number that `user list` gives it."""
    with workspace() as here, here.store.writing() as connection:
        credentials.revoke(connection, members.named(connection, name), token_id)
    click.echo("The token is revoked.")


def _password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
