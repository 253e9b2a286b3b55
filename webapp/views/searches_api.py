"""The JSON API for saved searches."""

from typing import Any

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue

from papersearch.store import saved_searches
from papersearch.store.saved_searches import SavedSearch
from webapp import bodies, following
from webapp.access import current_member
from webapp.services import services

blueprint = Blueprint("searches_api", __name__, url_prefix="/api/searches")


@blueprint.get("")
def every() -> dict[str, Any]:
    return {"searches": [_json(saved, new) for saved, new in following.with_news()]}


@blueprint.post("")
def save() -> ResponseReturnValue:
    saved = following.save(bodies.text("name"), bodies.search())
    return _json(saved, following.count_news(saved)), 201


@blueprint.delete("/<search_id>")
def delete(search_id: str) -> ResponseReturnValue:
    with services().store.writing() as connection:
        saved_searches.delete(connection, current_member(), search_id)
    return "", 204


@blueprint.post("/<search_id>/look")
def look(search_id: str) -> dict[str, Any]:
    return {"search": following.look(search_id).query_string()}


@blueprint.post("/<search_id>/feed")
def open_feed(search_id: str) -> ResponseReturnValue:
    with services().store.writing() as connection:
        token = saved_searches.open_feed(connection, current_member(), search_id)
    return {"url": url_for("searches.feed", token=token, _external=True)}, 201


@blueprint.delete("/<search_id>/feed")
def close_feed(search_id: str) -> ResponseReturnValue:
    with services().store.writing() as connection:
        saved_searches.close_feed(connection, current_member(), search_id)
    return "", 204


def _json(saved: SavedSearch, new: int | None) -> dict[str, Any]:
    return {
        "id": saved.id,
        "name": saved.name,
        "search": saved.query,
        "seen": saved.seen,
        "new": new,
        "has_feed": saved.feed_digest is not None,
    }
