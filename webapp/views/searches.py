"""Saved searches and their feeds."""

from collections.abc import Iterator

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from papersearch.team import feeds, saved_searches
from webapp import atom, new_secrets
from webapp.access import Level, current_member, open_to
from webapp.forms import removing, reporting
from webapp.i18n import _
from webapp.presenting import search_url
from webapp.redirects import go_back
from webapp.services import acting, requested_search, services
from webapp.views import MenuItem

blueprint = Blueprint("searches", __name__)


def menu() -> Iterator[MenuItem]:
    yield MenuItem(20, "searches.every", _("Saved searches"))


@blueprint.get("/searches")
def every() -> str:
    searches = [
        (saved, saved_searches.count_news(services().searcher, current_member(), saved))
        for saved in saved_searches.of_member(*acting())
    ]
    return render_template("searches.html", searches=searches)


@blueprint.post("/searches")
def save() -> ResponseReturnValue:
    """Saves the search in the address."""
    search, seen = requested_search(), saved_searches.newest_position(services().searcher)
    with reporting(_("The search is saved.")):
        saved_searches.save(*acting(), request.form.get("name", ""), search, seen)
    return go_back(url_for(".every"))


@blueprint.post("/searches/<search_id>/look")
def look(search_id: str) -> ResponseReturnValue:
    seen = request.form.get("seen", type=int)
    news = saved_searches.look(services().searcher, current_member(), search_id, seen)
    return redirect(search_url(news))


@blueprint.post("/searches/<search_id>/delete")
def delete(search_id: str) -> ResponseReturnValue:
    with removing(_("The saved search is deleted.")):
        saved_searches.delete(*acting(), search_id)
    return redirect(url_for(".every"))


@blueprint.route("/searches/<search_id>/feed", methods=["GET", "POST"])
def open_feed(search_id: str) -> ResponseReturnValue:
    if request.method == "POST":
        new_secrets.keep(f"feed {search_id}", feeds.open_feed(*acting(), search_id, anew=False))
    saved, token = saved_searches.get(*acting(), search_id), new_secrets.recall(f"feed {search_id}")
    if not saved.feed_digest:
        return redirect(url_for(".every"))
    address = token and url_for(".feed", token=token, _external=True)
    return render_template("feed.html", saved=saved, address=address)


@blueprint.post("/searches/<search_id>/feed/revoke")
def close_feed(search_id: str) -> ResponseReturnValue:
    new_secrets.forget()
    with removing(_("The feed is revoked.")):
        feeds.close_feed(*acting(), search_id)
    return redirect(url_for(".every"))


@blueprint.get("/feeds/<token>.atom")
@open_to(Level.ANYONE)
def feed(token: str) -> Response:
    saved, owner = feeds.by_token(services().store, token)
    document = atom.feed(saved, feeds.entries(services().searcher, owner, saved))
    return Response(document, mimetype="application/atom+xml")
