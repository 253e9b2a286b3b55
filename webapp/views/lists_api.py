"""The JSON API for lists."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint
from flask.typing import ResponseReturnValue

from papersearch.errors import BadParameter
from papersearch.store import lists, members, papers, shares
from papersearch.store.shares import Progress
from webapp import bodies
from webapp.access import current_member
from webapp.services import services

blueprint = Blueprint("lists_api", __name__, url_prefix="/api/lists")


@blueprint.get("")
def every() -> dict[str, Any]:
    with services().store.reading() as connection:
        return {"lists": list(map(_json, shares.progress_of_all(connection)))}


@blueprint.post("")
def create() -> ResponseReturnValue:
    name = bodies.text("name")
    with services().store.writing() as connection:
        made = lists.create(connection, current_member(), name)
    return one(str(made.id)), 201


@blueprint.get("/<list_id>")
def one(list_id: str) -> dict[str, Any]:
    with services().store.reading() as connection:
        return _json(shares.progress(connection, list_id))


@blueprint.patch("/<list_id>")
def rename(list_id: str) -> dict[str, Any]:
    name = bodies.text("name")
    with services().store.writing() as connection:
        lists.rename(connection, list_id, name)
    return one(list_id)


@blueprint.delete("/<list_id>")
def delete(list_id: str) -> ResponseReturnValue:
    with services().store.writing() as connection:
        lists.delete(connection, current_member(), list_id)
    return "", 204


@blueprint.post("/<list_id>/papers")
def add(list_id: str) -> dict[str, Any]:
    if ("search" in bodies.fields()) == ("papers" in bodies.fields()):
        raise BadParameter("Give either papers or search.")
    if "search" in bodies.fields():
        paper_ids = services().searcher.all_ids(bodies.search())
    else:
        with services().store.reading() as connection:
            paper_ids = [papers.get(connection, id).id for id in bodies.texts("papers")]
    with services().store.writing() as connection:
        return {"added": lists.add(connection, list_id, paper_ids)}


@blueprint.delete("/<list_id>/papers/<paper_id>")
def remove(list_id: str, paper_id: str) -> ResponseReturnValue:
    with services().store.writing() as connection:
        lists.remove(connection, list_id, papers.get(connection, paper_id).id)
    return "", 204


@blueprint.post("/<list_id>/split")
def split(list_id: str) -> dict[str, Any]:
    names = bodies.texts("members")
    with services().store.writing() as connection:
        shares.split(connection, list_id, [members.named(connection, name) for name in names])
    return one(list_id)


def _json(progress: Progress) -> dict[str, Any]:
    assigned = ((member, tally) for member, tally in progress.shares.items() if member)
    return {
        "id": progress.of.id,
        "name": progress.of.name,
        "created_at": progress.of.created_at,
        "total": progress.tally.total,
        **asdict(progress.tally),
        "unassigned": progress.shares.get(None, shares.Tally()).total,
        "shares": [{"member": member.name, **asdict(tally)} for member, tally in assigned],
    }
