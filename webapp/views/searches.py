"""Saved searches and their feeds."""

from collections.abc import Iterator
from dataclasses import replace

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from papersearch.store import saved_searches, scopes
from webapp import atom, following
from webapp.access import Level, current_member, open_to
from webapp.forms import reporting
from webapp.language import _
from webapp.presenting import search_url
from webapp.returning import go_back
from webapp.services import requested_search, services
from webapp.views import MenuItem

blueprint = Blueprint("searches", __name__)


def menu() -> Iterator[MenuItem]:
    yield MenuItem(20, "searches.every", _("Saved searches"))


@blueprint.get("/searches")
def every() -> str:
    return render_template("searches.html", searches=following.with_news())


@blueprint.post("/searches")
def save() -> ResponseReturnValue:
    """Saves the search in the address."""
    search = requested_search()
    with reporting(_("The search is saved.")):
        following.save(request.form.get("name", ""), search)
    return go_back(url_for(".every"))


@blueprint.post("/searches/<search_id>/look")
def look(search_id: str) -> ResponseReturnValue:
    return redirect(search_url(following.look(search_id)))


@blueprint.post("/searches/<search_id>/delete")
def delete(search_id: str) -> ResponseReturnValue:
    with reporting(_("The saved search is deleted.")), services().store.writing() as connection:
        saved_searches.delete(connection, current_member(), search_id)
    return redirect(url_for(".every"))


@blueprint.post("/searches/<search_id>/feed")
def open_feed(search_id: str) -> ResponseReturnValue:
    with services().store.writing() as connection:
        token = saved_searches.open_feed(connection, current_member(), search_id)
        saved = saved_searches.get(connection, current_member(), search_id)
    address = url_for(".feed", token=token, _external=True)
    return render_template("feed.html", saved=saved, address=address), {"Cache-Control": "no-store"}


@blueprint.post("/searches/<search_id>/feed/revoke")
def close_feed(search_id: str) -> ResponseReturnValue:
    with reporting(_("The feed is revoked.")), services().store.writing() as connection:
        saved_searches.close_feed(connection, current_member(), search_id)
    return redirect(url_for(".every"))


@blueprint.get("/feeds/<token>.atom")
@open_to(Level.ANYONE)
def feed(token: str) -> Response:
    with services().store.reading() as connection:
        saved, owner = saved_searches.by_feed_token(connection, token)
        search = scopes.narrowed(connection, saved.search, owner)
    hits = services().searcher.search(replace(search, sort="added", size=atom.ENTRIES)).hits
    with services().store.reading() as connection:
        arrivals = saved_searches.arrivals(connection, [hit.paper.id for hit in hits])
    document = atom.feed(saved, [hit.paper for hit in hits], arrivals)
    return Response(document, mimetype="application/atom+xml")
