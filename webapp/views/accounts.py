"""Logging in, one's own account, and the admins' list of members."""

import re
from collections.abc import Iterator

from flask import Blueprint, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from papersearch.errors import NotFound, TooManyAttempts
from papersearch.store import credentials, members
from papersearch.store.members import Member
from webapp.access import Level, current_member, open_to
from webapp.forms import reporting
from webapp.language import _
from webapp.services import services
from webapp.views import MenuItem

blueprint = Blueprint("accounts", __name__)


def menu() -> Iterator[MenuItem]:
    if current_member().is_admin:
        yield MenuItem(80, "accounts.members_page", _("Members"))
    if name := current_member().name:
        yield MenuItem(90, "accounts.account", name)


@blueprint.route("/login", methods=["GET", "POST"])
@open_to(Level.ANYONE)
def login() -> ResponseReturnValue:
    wanted = request.args.get("next", "")
    # Only our own paths: "//host" and "/\host" lead elsewhere.
    onward = request.script_root + (wanted if re.fullmatch(r"/(?![/\\])[^\0- ]*", wanted) else "/")
    status = 200
    if request.method == "POST":
        with reporting():
            _log_in(_checked(request.form.get("name", ""), request.form.get("password", "")))
            return redirect(onward)
        status = 429 if isinstance(g.failure, TooManyAttempts) else 401
    elif g.member:
        return redirect(onward)
    return render_template("login.html"), status


@blueprint.post("/logout")
def logout() -> ResponseReturnValue:
    with services().store.writing() as connection:
        credentials.end_login(connection, session.get("login", ""))
    session.clear()
    return redirect(url_for(".login"))


@blueprint.get("/account")
def account(new_token: str | None = None) -> str:
    with services().store.reading() as connection:
        tokens = credentials.bearer_tokens(connection, _account_holder())
    return render_template("account.html", tokens=tokens, new_token=new_token)


@blueprint.post("/account/password")
def change_password() -> ResponseReturnValue:
    with reporting(_("Your password is changed.")):
        member = _checked(_account_holder().name or "", request.form.get("old", ""))
        with services().store.writing() as connection:
            members.set_password(connection, member, request.form.get("password", ""))
        _log_in(member)
    return redirect(url_for(".account"))


@blueprint.post("/account/tokens")
def add_token() -> ResponseReturnValue:
    with services().store.writing() as connection:
        secret = credentials.issue(connection, _account_holder(), request.form.get("label", ""))
    return account(secret), {"Cache-Control": "no-store"}


@blueprint.post("/account/tokens/<int:token_id>/revoke")
def revoke_token(token_id: int) -> ResponseReturnValue:
    with reporting(_("The token is revoked.")), services().store.writing() as connection:
        credentials.revoke(connection, _account_holder(), token_id)
    return redirect(url_for(".account"))


@blueprint.get("/members")
@open_to(Level.ADMIN)
def members_page() -> str:
    with services().store.reading() as connection:
        team = [member for member in members.everyone(connection) if member.name]
    return render_template("members.html", team=team)


@blueprint.post("/members")
@open_to(Level.ADMIN)
def add_member() -> ResponseReturnValue:
    form, is_first = request.form, current_member().name is None
    with reporting(_("The member is added.")):
        with services().store.writing() as connection:
            admin = is_first or "admin" in form
            member = members.add(
                connection, form.get("name", ""), form.get("password", ""), admin=admin
            )
        if is_first:
            _log_in(member)
    return redirect(url_for(".members_page"))


@blueprint.post("/members/change")
@open_to(Level.ADMIN)
def change_member() -> ResponseReturnValue:
    form = request.form
    with reporting(_("Saved.")), services().store.writing() as connection:
        member = members.named(connection, form.get("name", ""))
        members.set_standing(connection, member, admin="admin" in form, disabled="disabled" in form)
        if form.get("password"):
            members.set_password(connection, member, form["password"])
    return redirect(url_for(".members_page"))


def _account_holder() -> Member:
    if current_member().name is None:
        raise NotFound("This site has no accounts yet.")
    return current_member()


def _checked(name: str, password: str) -> Member:
    return credentials.check_password(services().store, name, password, request.remote_addr or "")


def _log_in(member: Member) -> None:
    with services().store.writing() as connection:
        secret = credentials.issue(connection, member, login=True)
    session.clear()
    session["login"], session.permanent = secret, True
