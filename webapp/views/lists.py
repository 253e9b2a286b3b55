"""The team's lists: filling one, splitting it, and watching the progress."""

from collections.abc import Iterator

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from papersearch.store import lists, members, shares
from webapp.access import current_member
from webapp.forms import reporting
from webapp.language import _, ngettext
from webapp.returning import go_back
from webapp.services import requested_search, services
from webapp.views import MenuItem

blueprint = Blueprint("lists", __name__, url_prefix="/lists")


def menu() -> Iterator[MenuItem]:
    yield MenuItem(10, "lists.every", _("Lists"))


@blueprint.get("")
def every() -> str:
    with services().store.reading() as connection:
        return render_template("lists.html", lists=shares.progress_of_all(connection))


@blueprint.post("")
def create() -> ResponseReturnValue:
    with reporting(), services().store.writing() as connection:
        return _to(lists.create(connection, current_member(), request.form.get("name", "")).id)
    return redirect(url_for(".every"))


@blueprint.post("/matches")
def add_matches() -> ResponseReturnValue:
    """Every match of the search in the address goes into the list that the form names."""
    form, paper_ids = request.form, services().searcher.all_ids(requested_search())
    with reporting(), services().store.writing() as connection:
        if "add" in form:
            chosen = lists.get(connection, form["add"])
        else:
            chosen = lists.create(connection, current_member(), form.get("name", ""), reuse=True)
        count = lists.add(connection, chosen.id, paper_ids)
        added = ngettext("%(count)s paper is added.", "%(count)s papers are added.", count)
        flash(added % {"count": f"{count:,}"})
        return _to(chosen.id)
    return go_back(url_for(".every"))


@blueprint.get("/<list_id>")
def one(list_id: str) -> str:
    with services().store.reading() as connection:
        progress = shares.progress(connection, list_id)
        team = [member for member in members.everyone(connection) if not member.is_disabled]
    return render_template("list.html", progress=progress, team=team)


@blueprint.post("/<list_id>/split")
def split(list_id: str) -> ResponseReturnValue:
    with (
        reporting(_("The unread papers are shared out.")),
        services().store.writing() as connection,
    ):
        among = [members.named(connection, name) for name in request.form.getlist("member")]
        shares.split(connection, list_id, among)
    return _to(list_id)


@blueprint.post("/<list_id>/rename")
def rename(list_id: str) -> ResponseReturnValue:
    with reporting(_("Saved.")), services().store.writing() as connection:
        lists.rename(connection, list_id, request.form.get("name", ""))
    return _to(list_id)


@blueprint.post("/<list_id>/delete")
def delete(list_id: str) -> ResponseReturnValue:
    with reporting(_("The list is deleted.")), services().store.writing() as connection:
        lists.delete(connection, current_member(), list_id)
    return redirect(url_for(".every"))


def _to(list_id: str | int) -> ResponseReturnValue:
    return redirect(url_for(".one", list_id=list_id))
